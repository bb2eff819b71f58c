"""Parquet files, in which Hugging Face keeps its datasets."""

import io
from typing import Any

import msgspec
from arro3.core import Array, DataType
from arro3.io import read_parquet as open_parquet

from tutor.data.reading.formats.jsonfile import add_columns, columns_of, table_of_columns
from tutor.data.reading.formats.unpack import damaged
from tutor.data.reading.table import RawTable, check_bytes, check_columns, check_documents
from tutor.errors import TutorError
from tutor.wording import quoted, some

MAGIC = b"PAR1"


def _class_names(metadata: dict[str, str]) -> dict[str, dict[int, str]]:
    """Hugging Face stores a label as a number, and the classes' names in the metadata."""
    try:
        features = msgspec.json.decode(metadata["huggingface"])["info"]["features"]
        return {
            column: dict(enumerate(feature["names"]))
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    except (msgspec.DecodeError, LookupError, TypeError, AttributeError):
        return {}


def _cells(array: Array) -> list[Any]:
    if DataType.is_float32(array.type):
        # Made wider directly, 0.1 would become 0.10000000149011612. Its text is still 0.1.
        array = array.cast(DataType.string()).cast(DataType.float64())
    return list(array.to_pylist())


def _contents(raw: bytes) -> tuple[dict[str, list[Any]], dict[str, str]]:
    """The columns and the metadata. The limits are checked before any cell is converted."""
    reader = open_parquet(io.BytesIO(raw))
    schema, batches, rows, size = reader.schema, [], 0, 0
    check_columns(len(schema.names))
    for batch in reader:
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        check_documents(rows)
        check_bytes(size)
    columns = {
        name: [cell for batch in batches for cell in _cells(batch.column(index))]
        for index, name in enumerate(schema.names)
    }
    return columns, schema.metadata_str


def read_parquet(raw: bytes) -> RawTable:
    if not raw.endswith(MAGIC):
        raise damaged(EOFError("it ends too soon"))
    try:
        stored, metadata = _contents(raw)
    except (TutorError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The library reports some damage by a panic, not an Exception.
        raise damaged(error) from None
    columns: dict[str, list[Any]] = {}
    class_names, notes = _class_names(metadata), []
    for name, cells in stored.items():
        if name in class_names:
            # A test set whose labels are secret has -1, which is no class.
            columns[name] = [class_names[name].get(cell) for cell in cells]
            notes.append(f"Took the names of the classes in {quoted(name)} from the file.")
        elif any(isinstance(cell, dict) for cell in cells):
            add_columns(columns, columns_of([cell or {} for cell in cells], f"{name}."))
        else:
            add_columns(columns, {name: cells})
    if binary := [name for name, cells in columns.items() if bytes in map(type, cells)]:
        notes.append(
            f"Left out columns of bytes, which are not text: {some([*map(quoted, binary)])}."
        )
    return table_of_columns({n: cells for n, cells in columns.items() if n not in binary}, *notes)
