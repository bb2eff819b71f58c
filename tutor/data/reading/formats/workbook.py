"""Excel and OpenDocument workbooks."""

import io

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from tutor.data.reading.grid import read_grid
from tutor.data.reading.names import names_split
from tutor.data.reading.profile import words_of
from tutor.data.reading.table import RawTable, Request, WhichTableError, find_table
from tutor.errors import Advice, Setting, TutorError
from tutor.wording import quoted, some


def read_workbook(raw: bytes, request: Request) -> RawTable:
    """The sheet that was asked for, or else the visible one with the most rows."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = (
                [find_table(request.table, book.sheet_names, "sheet")] if request.table else shown
            )
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            sheets = [sheet for sheet in sheets if sheet.height]
            if not sheets:
                raise TutorError("it is empty.")
            filled = [sheet.name for sheet in sheets]
            if len(filled) > 1 and any(map(names_split, words_of(" ".join(filled)))):
                raise WhichTableError("it has sheets for training or testing", filled)
            sheet = max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height))
            rows = sheet.to_python(skip_empty_area=False)
    except PasswordError:
        raise TutorError("it is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise TutorError(
            f"it is not a workbook that can be read ({error}). Save it again as xlsx or CSV."
        ) from None
    others = [quoted(other.name) for other in sheets if other is not sheet]
    table = read_grid(rows, request.names, "row")
    note = f"Read the sheet {quoted(sheet.name)}"
    if others:
        return table.noting(
            Advice.naming(
                f"{note}, and not {some(others)}. ", Setting("table"), " chooses another."
            ),
            choices=shown,
        )
    return table.noting(f"{note}.", choices=shown) if request.table else table
