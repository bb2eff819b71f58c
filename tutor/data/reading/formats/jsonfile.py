"""JSON and JSON Lines, in the shapes that datasets come in."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec

from tutor.data.reading.cells import fold
from tutor.data.reading.formats.unpack import as_text, encoding_note
from tutor.data.reading.grid import read_grid, unique_names
from tutor.data.reading.names import names_split
from tutor.data.reading.profile import is_known_name, profile
from tutor.data.reading.table import (
    RawTable,
    Request,
    WhichTableError,
    check_columns,
    check_documents,
    check_no_table,
    find_table,
)
from tutor.errors import TutorError
from tutor.wording import quoted

_BLOCK = 1 << 22
_COUNT_FIRST = 1 << 26
"""The records of a list larger than this many bytes are counted before they are read."""
_NEAR = 80
"""How far from the first line's end a second value is looked for, in bytes."""
_NEXT_VALUE = re.compile(rb'[}\]"]\s*\n\s*[\[{"]')
_BETWEEN = re.compile(r"(?:\s+|,|//.*|```.*)*+")


def _strict(raw: bytes) -> list[Any]:
    """The values of well-formed UTF-8 JSON, straight from the bytes."""
    # A fraction stays as it is written, as in a CSV file: the labels 1.10 and 1.1 differ.
    decoder = msgspec.json.Decoder(float_hook=str)
    first_end = raw.find(b"\n")
    if not _NEXT_VALUE.search(raw, max(first_end - _NEAR, 0), first_end + _NEAR):
        # Counting first keeps a great many tiny records from filling the memory.
        if len(raw) > _COUNT_FIRST and re.match(rb"\s*\[", raw):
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


def _lenient(text: str) -> list[Any]:
    """The values of JSON as Python, Windows and people write it: NaN, other encodings, comments."""
    import json

    # Half of an emoji, as where a post was cut short, is not a character that can be stored.
    text = re.sub(
        r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w",
        lambda found: found[1] or "\ufffd",
        text,
        flags=re.IGNORECASE,
    )
    decoder = json.JSONDecoder(strict=False, parse_float=str)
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


def add_columns(columns: dict[str, list[Any]], more: dict[str, list[Any]]) -> None:
    """A key `user.name` and a nested `name` under `user` are two columns. The later is numbered."""
    for name, cells in more.items():
        while name in columns:
            name = f"{name}_{len(columns) + 1}"
        columns[name] = cells


def columns_of(records: Sequence[dict[str, Any]], prefix: str = "") -> dict[str, list[Any]]:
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
                add_columns(columns, {prefix + other: [record.get(other) for record in records]})
            else:
                cells = [r.get(other, cell) for r, cell in zip(records, cells, strict=True)]
        if set(map(type, cells)) - {type(None)} == {dict}:
            add_columns(columns, columns_of([cell or {} for cell in cells], f"{prefix}{name}."))
        else:
            add_columns(columns, {prefix + name: cells})
        check_columns(len(columns))
    return columns


def table_of_columns(columns: dict[str, list[Any]], *notes: str) -> RawTable:
    if not columns:
        raise TutorError("it holds no documents.")
    count = len(next(iter(columns.values())))
    check_documents(count)
    names = unique_names(list(columns))
    return RawTable(names, list(columns.values()), range(1, count + 1), "record", notes)


def _from_list(items: list[Any], wanted: Collection[str], *notes: str) -> RawTable:
    check_documents(len(items))
    kinds = set(map(type, items)) - {type(None)}
    if kinds <= {dict}:
        return table_of_columns(columns_of([item or {} for item in items]), *notes)
    if kinds == {list}:
        return read_grid([item or [] for item in items], wanted, "record", *notes)
    if not kinds & {dict, list}:
        return table_of_columns({"text": items}, *notes)
    odd = next(i for i, item in enumerate(items, 1) if type(item) is not type(items[0]))
    raise TutorError(f"record {odd} is not of the same kind as record 1. Make each an object.")


def _keys(whole: dict[str, Any]) -> list[str]:
    """The keys that could hold documents."""
    return [key for key, value in whole.items() if value and isinstance(value, list | dict)]


def _under_key(whole: dict[str, Any], asked: str, wanted: Collection[str]) -> RawTable:
    keys = _keys(whole)
    if not keys:
        check_no_table(Request(table=asked))
    is_wrapper = len(keys) == 1 and isinstance(whole[keys[0]], dict)
    if is_wrapper and fold(asked) != fold(keys[0]):
        return _under_key(whole[keys[0]], asked, wanted)
    key = find_table(asked, keys, "key")
    read = _from_object if isinstance(whole[key], dict) else _from_list
    return read(whole[key], wanted).noting(f"Read what is under {quoted(key)}.", choices=keys)


def _from_object(whole: dict[str, Any], wanted: Collection[str]) -> RawTable:
    keys = _keys(whole)
    if len(keys) > 1 and any(fold(key).startswith("train") for key in filter(names_split, keys)):
        raise WhichTableError("it holds several lists of records", keys)
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    if "columns" in lists and "data" in lists and isinstance(lists["data"][0], list):
        return _from_list([lists["columns"], *lists["data"]], [*map(str, lists["columns"])])
    nested = [key for key, items in lists.items() if isinstance(items[0], dict | list)]
    is_columns = len(lists) > 1 and len({len(items) for items in lists.values()}) == 1
    if is_columns and any(is_known_name(key) or key in wanted for key in lists):
        return table_of_columns(lists)
    if len(nested) > 1:
        raise WhichTableError("it holds several lists of records", nested)
    if nested or (len(lists) == 1 and not any(map(is_known_name, whole.keys() - lists))):
        key = (nested or list(lists))[0]
        return _from_list(lists[key], wanted, f"Read the list under {quoted(key)}.")
    if len(lists) == len(whole) > 1:
        if is_columns and any(c.repeats or c.numeric for c in map(profile, lists.values())):
            return table_of_columns(lists)
        labels = [key for key, items in lists.items() for _ in items]
        return table_of_columns(
            {"text": [*chain(*lists.values())], "label": labels}, "Each key is a class."
        )
    if whole and all(isinstance(value, dict) for value in whole.values()):
        if len(whole) == 1:
            return _from_object(next(iter(whole.values())), wanted)
        rows = dict.fromkeys(chain.from_iterable(whole.values()))
        # pandas writes {column: {row: cell}}; others write {id: record}.
        if all(map(str.isdigit, rows)) or any(map(is_known_name, whole)):
            return table_of_columns({key: [*map(cells.get, rows)] for key, cells in whole.items()})
        return _from_list(list(whole.values()), wanted)
    return _from_list([whole], wanted)


def _from_values(values: list[Any], request: Request) -> RawTable:
    wanted = request.names
    if len(values) == 1 and isinstance(values[0], dict):
        if request.table:
            return _under_key(values[0], request.table, wanted)
        return _from_object(values[0], wanted)
    check_no_table(request)
    if all(isinstance(v, list) and v and isinstance(v[0], dict) for v in values):
        return _from_list([*chain(*values)], wanted)
    is_array = len(values) == 1 and isinstance(values[0], list)
    return _from_list(values[0] if is_array else values, wanted)


def read_json(raw: bytes, request: Request) -> RawTable:
    try:
        if request.encoding is None:
            # The standard says that JSON is UTF-8, and then the parser needs no text.
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                return _from_values(_strict(raw), request)
        text = as_text(raw, request.encoding)
        notes = encoding_note(raw, text, request.encoding)
        return _from_values(_lenient(text.read()), request).noting(*notes)
    except RecursionError:
        raise TutorError("it is nested too deeply to be a list of documents.") from None
