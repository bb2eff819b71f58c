"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Collection

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from tutor.engine.data.grid import read_grid
from tutor.engine.data.table import Table, quoted, some
from tutor.errors import TutorError


def read_workbook(raw: bytes, wanted: Collection[str]) -> Table:
    """The visible sheet with the most rows: the others tend to be notes and summaries."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
            sheets = [sheet for sheet in sheets if sheet.height]
            if not sheets:
                raise TutorError("it is empty.")
            sheet = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
            rows = sheet.to_python(skip_empty_area=False)
    except PasswordError:
        raise TutorError("it is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise TutorError(
            f"it is not a workbook that can be read ({error}). Save it again as xlsx or CSV."
        ) from None
    others = [quoted(other.name) for other in sheets if other is not sheet]
    notes = [f"Read the sheet {quoted(sheet.name)}, and not {some(others)}."] if others else []
    return read_grid(rows, wanted, "row", *notes)
