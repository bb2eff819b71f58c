"""Compares results by what they hold, whatever kind of container holds it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from tutor.engine.model.exercises import Order

_LARGEST_DENSE = 50_000
_LONGEST_SHOWN = 600


class _FromArray(list[Any]):
    """The rows of an array. Libraries often give one row or column where a list would do."""


class _Tallies(dict[Any, Any]):
    """A mapping in which a missing key means zero."""


class _Wide(dict[Any, Any]):
    """A large sparse matrix: its shape, and the cells that are not zero."""

    @classmethod
    def of_rows(cls, rows: Any) -> Any:
        if not (isinstance(rows, list | tuple) and rows):
            return rows
        rows = rows if _is_matrix(rows) else [rows]
        cells = {(i, j): cell for i, row in enumerate(rows) for j, cell in enumerate(row) if cell}
        return cls({"shape": (len(rows), len(rows[0]))} | cells)


class _Opaque(str):
    """How any other object is written."""

    def __repr__(self) -> str:
        return str(self)


def plain(value: Any) -> Any:
    """A copy of the value in Python's own types, which later calls cannot change."""
    if hasattr(value, "tocoo") and not isinstance(value, type):
        if math.prod(value.shape) > _LARGEST_DENSE:
            cells = {key: cell for key, cell in value.todok().items() if cell}
            return _Wide(plain({"shape": value.shape} | cells))
        value = value.toarray()
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
        return _FromArray(map(plain, value)) if isinstance(value, list) else value
    if value is None or isinstance(value, str | bytes | int | float):
        return value
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        kind = _Tallies if isinstance(value, Counter | defaultdict) else dict
        return kind({_key(key): plain(item) for key, item in value.items()})
    if isinstance(value, set | frozenset):
        return set(map(_key, value))
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, Iterable) and not isinstance(value, type):
        return list(map(plain, value))
    return _Opaque(repr(value))


def _key(value: Any) -> Any:
    return frozenset(value) if isinstance(value, frozenset) else plain(value)


def is_undefined(value: Any) -> bool:
    if isinstance(value, dict):
        return is_undefined(list(value.values()))
    if isinstance(value, list | tuple):
        return any(map(is_undefined, value))
    return isinstance(value, float) and math.isnan(value)


def are_same(got: Any, expected: Any, tolerance: float, order: Order = "fixed") -> bool:
    """Both are plain values."""
    if isinstance(got, _Wide) or isinstance(expected, _Wide):
        got, expected = _Wide.of_rows(got), _Wide.of_rows(expected)
    if _agree(got, expected, tolerance, order):
        return True
    if isinstance(got, _FromArray) and _depth(got) > _depth(expected):
        return (flat := _flatter(got)) is not got and are_same(flat, expected, tolerance, order)
    if isinstance(expected, _FromArray) and _depth(expected) > _depth(got):
        flat = _flatter(expected)
        return flat is not expected and are_same(got, flat, tolerance, order)
    return False


def _agree(got: Any, expected: Any, tolerance: float, order: Order) -> bool:
    if isinstance(got, int | float) and isinstance(expected, int | float):
        if isinstance(got, int) and isinstance(expected, int):
            return got == expected
        try:
            return math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance)
        except OverflowError:
            return False
    if isinstance(got, dict) and isinstance(expected, dict):
        missing = 0 if _Tallies in (type(got), type(expected)) else _Opaque("missing")
        return all(
            are_same(got.get(key, missing), expected.get(key, missing), tolerance)
            for key in got.keys() | expected.keys()
        )
    if not (isinstance(got, list | tuple | set) and isinstance(expected, list | tuple | set)):
        return bool(got == expected)
    if len(got) != len(expected):
        return False
    if order == "any_columns" and _is_matrix(got) and _is_matrix(expected):
        return _agree([*zip(*got, strict=True)], [*zip(*expected, strict=True)], tolerance, "any")
    if order == "any" or isinstance(expected, set):
        return _pair_off(got, list(expected), tolerance)
    if isinstance(got, set):
        return False
    return all(are_same(*pair, tolerance) for pair in zip(got, expected, strict=True))


def _pair_off(got: Iterable[Any], left: list[Any], tolerance: float) -> bool:
    for item in got:
        partners = (index for index, each in enumerate(left) if are_same(item, each, tolerance))
        if (partner := next(partners, None)) is None:
            return False
        del left[partner]
    return True


def _is_matrix(rows: Iterable[Any]) -> bool:
    return all(isinstance(row, list | tuple) for row in rows) and len(set(map(len, rows))) == 1


def _depth(value: Any) -> int:
    if not isinstance(value, list | tuple):
        return 0
    return 1 + _depth(value[0]) if value else 1


def _flatter(rows: _FromArray) -> Any:
    """The only row or column. If there are more, it is `rows` itself."""
    if len(rows) == 1:
        return _FromArray(rows[0]) if isinstance(rows[0], list) else rows[0]
    if _is_matrix(rows) and len(rows[0]) == 1:
        return _FromArray(row[0] for row in rows)
    return rows


def shown(value: Any) -> str:
    text = _written(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def _written(value: Any) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.7g}"))
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a huge number"
    if isinstance(value, dict):
        pairs = (f"{_written(key)}: {_written(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, set) and value:
        return f"{{{', '.join(sorted(map(_written, value)))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value[:_LONGEST_SHOWN]))}]"
    if isinstance(value, tuple) and len(value) > 1:
        return f"({', '.join(map(_written, value[:_LONGEST_SHOWN]))})"
    return repr(value)


def difference(got: Any, expected: Any, tolerance: float) -> str:
    """One sentence on how the results differ."""
    if got is None:
        return "The result is None. A function gives its result with return: print only shows it."
    if _kind(got) != _kind(expected):
        return f"The result is {_kind(got)}, but it should be {_kind(expected)}."
    if isinstance(got, list | tuple) and are_same(got, expected, tolerance, "any"):
        return "The result has the right items, but in another order."
    return "The result is not the expected one."


def _kind(value: Any) -> str:
    kinds = {
        "an object of another kind": _Opaque,
        "a string": str,
        "True or False": bool,
        "a number": int | float,
        "a very large matrix": _Wide,
        "a dictionary": dict,
        "a set": set,
        "a list": list | tuple,
    }
    found = (name for name, kind in kinds.items() if isinstance(value, kind))
    return next(found, repr(value))
