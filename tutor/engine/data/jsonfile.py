"""JSON and JSON Lines, in the shapes that datasets come in."""

import re
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import msgspec

from tutor.engine.data.cells import fold
from tutor.engine.data.grid import read_grid, unique_names
from tutor.engine.data.profile import is_known_name, profile
from tutor.engine.data.table import (
    Table,
    check_columns,
    check_documents,
    quoted,
    some,
)
from tutor.engine.data.unpack import as_text
from tutor.errors import TutorError

_BLOCK = 1 << 22
_NEXT_VALUE = re.compile(rb'[}\]"]\s*\n\s*[\[{"]')
_BETWEEN = re.compile(r"(?:\s+|,|//.*|```.*)*+")


def _strict(raw: bytes) -> list[Any]:
    """The values of well-formed UTF-8 JSON, straight from the bytes."""
    decoder = msgspec.json.Decoder()
    first_end = raw.find(b"\n")
    if not _NEXT_VALUE.search(raw, max(first_end - 80, 0), first_end + 80):
        # Counting first keeps a great many tiny records from filling the memory.
        if len(raw) > 16 * _BLOCK and re.match(rb"\s*\[", raw):
            check_documents(len(msgspec.json.decode(raw, type=list[msgspec.Raw])))
        return [decoder.decode(raw)]
    values: list[Any] = []
    start = 0
    while start < len(raw):
        end = raw.find(b"\n", start + _BLOCK) + 1 or len(raw)
        values += decoder.decode_lines(memoryview(raw)[start:end])
        check_documents(len(values))
        start = end
    return values


def _lenient(raw: bytes) -> list[Any]:
    """The values of JSON as Python, Windows and people write it: NaN, other encodings, comments."""
    import json

    text = as_text(raw).read()
    # Half of an emoji, as where a post was cut short, is not a character that can be stored.
    text = re.sub(
        r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w",
        lambda found: found[1] or "\ufffd",
        text,
        flags=re.IGNORECASE,
    )
    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    position = 0
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            near = text[max(error.pos - 20, 0) : error.pos + 20]
            raise TutorError(
                f"line {error.lineno} is not valid JSON at column {error.colno}, near "
                f"{quoted(' '.join(near.split()))} ({error.msg}). Correct it there."
            ) from None
        except ValueError:
            raise TutorError("it holds a number with thousands of digits. Quote it.") from None
        values.append(value)
        check_documents(len(values))
    return values


def _columns(records: Sequence[dict[str, Any]], prefix: str = "") -> dict[str, list[Any]]:
    """A column per key, however it is spelt, and per key of a nested object: `user.name`."""
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        spellings.setdefault(fold(key), []).append(key)
    check_columns(len(spellings))
    columns: dict[str, list[Any]] = {}
    for name, *others in spellings.values():
        cells = [record.get(name) for record in records]
        for other in others:
            if any(name in record and other in record for record in records):
                columns[prefix + other] = [record.get(other) for record in records]
            else:
                cells = [r.get(other, cell) for r, cell in zip(records, cells, strict=True)]
        if set(map(type, cells)) - {type(None)} == {dict}:
            columns |= _columns([cell or {} for cell in cells], f"{prefix}{name}.")
        else:
            columns[prefix + name] = cells
        check_columns(len(columns))
    return columns


def _table(columns: dict[str, list[Any]], *notes: str) -> Table:
    if not columns:
        raise TutorError("it holds no documents.")
    count = len(next(iter(columns.values())))
    check_documents(count)
    names = unique_names(list(columns))
    return Table(names, list(columns.values()), range(1, count + 1), "record", notes)


def _from_list(items: list[Any], wanted: Collection[str], *notes: str) -> Table:
    check_documents(len(items))
    kinds = set(map(type, items)) - {type(None)}
    if kinds <= {dict}:
        return _table(_columns([item or {} for item in items]), *notes)
    if kinds == {list}:
        return read_grid([item or [] for item in items], wanted, "record", *notes)
    if not kinds & {dict, list}:
        return _table({"text": items}, *notes)
    odd = next(i for i, item in enumerate(items, 1) if type(item) is not type(items[0]))
    raise TutorError(f"record {odd} is not of the same kind as record 1. Make each an object.")


def _from_object(whole: dict[str, Any], wanted: Collection[str]) -> Table:
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    if "columns" in lists and "data" in lists and isinstance(lists["data"][0], list):
        return _from_list([lists["columns"], *lists["data"]], [*map(str, lists["columns"])])
    nested = [key for key, items in lists.items() if isinstance(items[0], dict | list)]
    is_columns = len(lists) > 1 and len({len(items) for items in lists.values()}) == 1
    if is_columns and any(is_known_name(key) or key in wanted for key in lists):
        return _table(lists)
    if len(nested) > 1:
        raise TutorError(
            f"it holds several lists of records ({some([*map(quoted, nested)])}). "
            "Save the one you want in a file of its own."
        )
    if nested or (len(lists) == 1 and not any(map(is_known_name, whole.keys() - lists))):
        key = (nested or list(lists))[0]
        return _from_list(lists[key], wanted, f"Read the list under {quoted(key)}.")
    if len(lists) == len(whole) > 1:
        if is_columns and any(c.repeats or c.numeric for c in map(profile, lists.values())):
            return _table(lists)
        labels = [key for key, items in lists.items() for _ in items]
        return _table({"text": [*chain(*lists.values())], "label": labels}, "Each key is a class.")
    if whole and all(isinstance(value, dict) for value in whole.values()):
        if len(whole) == 1:
            return _from_object(next(iter(whole.values())), wanted)
        rows = dict.fromkeys(chain.from_iterable(whole.values()))
        # pandas writes {column: {row: cell}}; others write {id: record}.
        if all(map(str.isdigit, rows)) or any(map(is_known_name, whole)):
            return _table({key: [*map(cells.get, rows)] for key, cells in whole.items()})
        return _from_list(list(whole.values()), wanted)
    return _from_list([whole], wanted)


def read_json(raw: bytes, wanted: Collection[str]) -> Table:
    try:
        try:
            values = _strict(raw)
        except (msgspec.DecodeError, UnicodeDecodeError):
            values = _lenient(raw)
        if len(values) == 1 and isinstance(values[0], dict):
            return _from_object(values[0], wanted)
        if all(isinstance(v, list) and v and isinstance(v[0], dict) for v in values):
            return _from_list([*chain(*values)], wanted)
        is_array = len(values) == 1 and isinstance(values[0], list)
        return _from_list(values[0] if is_array else values, wanted)
    except RecursionError:
        raise TutorError("it is nested too deeply to be a list of documents.") from None
