"""Raw cells as text, labels and numbers, the same whichever format they came from."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import normalize

_ERRORS = {"#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
_NO_NUMBER = _ERRORS | {"", "na", "n/a", "nan", "null", "none", "?", "-", "."}
# Programs write the label 1 as 1.0 or 1.000e+00. But 3.10 is not 3.1: it may be a version.
_AS_FLOAT = re.compile(r"[-+]?\d+(\.0+|(\.\d+)?[eE][-+]\d+)")
_PLUS = re.compile(r"\A\+(?=\d+([.,]\d+)?\Z)")
_LONGEST_NUMBER = 40
_POINT = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?([eE][-+]?\d+)?")
_COMMA = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][-+]?\d+)?")


def text_of(cell: Any) -> str:
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float():
            return "" if math.isnan(cell) else repr(cell).removesuffix(".0")
        case list():
            try:
                return "; ".join(cell)
            except TypeError:
                return "; ".join(filter(None, map(text_of, cell)))
        case dict():
            return text_of(list(cell.values()))
    return str(cell)


def texts_of(cells: Sequence[Any]) -> list[str]:
    return [cell if type(cell) is str else text_of(cell) for cell in cells]


def fold(text: str) -> str:
    """What is left of a name or a label when case and spacing do not count."""
    return " ".join(normalize("NFKC", text).casefold().split())


def _spelling(text: str) -> str:
    text = " ".join(normalize("NFC", text).split())
    if _AS_FLOAT.fullmatch(text):
        return text_of(float(text))
    lower = text.lower()
    return "" if lower in _ERRORS else lower if lower in ("true", "false") else text


def label_key(text: str) -> str:
    """What the spellings of one label have in common."""
    key = fold(_spelling(text)).replace("\N{MINUS SIGN}", "-")
    return _PLUS.sub("", key.rstrip(".") or key)


def labels_of(cells: Sequence[Any]) -> tuple[list[str], dict[str, str]]:
    """The labels, each in its commonest spelling or "" if missing, and the spellings replaced."""
    texts = texts_of(cells)
    counts = Counter(texts)
    spellings: Counter[str] = Counter()
    for text, count in counts.items():
        spellings[_spelling(text)] += count
    usual: dict[str, str] = {}
    # On a tie the plainest wins, so that the order of the rows does not matter.
    for text in sorted(spellings, key=lambda s: (-spellings[s], len(s), s != fold(s), s)):
        usual.setdefault(label_key(text), text)
    label = {text: usual[label_key(text)] for text in counts}
    replaced = {text: usual[label_key(text)] for text in spellings}
    return [label[text] for text in texts], {a: b for a, b in replaced.items() if a != b}


def is_missing_number(text: str) -> bool:
    return text.strip().lower() in _NO_NUMBER


def number_of(text: str, *, comma: bool = False) -> float | None:
    """The number, written with a decimal point or else a decimal comma, and maybe grouped."""
    if len(text) > _LONGEST_NUMBER:
        return None
    text = normalize("NFKC", text).strip().replace("\N{MINUS SIGN}", "-")
    if not (_COMMA if comma else _POINT).fullmatch(text):
        return None
    try:
        number = float(re.sub("[. ']" if comma else "[, ']", "", text).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def is_number(text: str) -> bool:
    return number_of(text) is not None or number_of(text, comma=True) is not None


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether some numbers need a decimal comma to make sense, and none needs a point."""
    ways = {(number_of(text) is None, number_of(text, comma=True) is None) for text in texts}
    only_comma, only_point = (True, False), (False, True)
    return only_comma in ways and only_point not in ways


def numbers_of(cells: Sequence[Any], *, comma_elsewhere: bool) -> tuple[list[float], str | None]:
    """The cells as numbers, NaN where there is none, and a cell that could be read two ways.

    `comma_elsewhere` says that the table uses a decimal comma, so that 3,400 is 3.4.
    """
    try:
        numbers = list(map(float, cells))
        if math.isfinite(sum(numbers)) and not comma_elsewhere:
            return numbers, None
    except (TypeError, ValueError, OverflowError):
        pass
    texts = texts_of(cells)
    point = {text: number_of(text) for text in dict.fromkeys(texts)}
    comma = {text: number_of(text, comma=True) for text in point}
    misses = [sum(number is None for number in way.values()) for way in (point, comma)]
    two_ways = [t for t in point if None not in (point[t], comma[t]) and point[t] != comma[t]]
    is_tie = misses[0] == misses[1]
    follows_table = is_tie and comma_elsewhere and any("," in text for text in two_ways)
    chosen, other = (comma, point) if follows_table or misses[1] < misses[0] else (point, comma)
    # A cell that only makes sense the other way, such as 4.5 among 1,5 and 2,5, is read that way.
    read = {text: other[text] if number is None else number for text, number in chosen.items()}
    values = {text: math.nan if number is None else number for text, number in read.items()}
    doubtful = two_ways[0] if two_ways and is_tie else None
    return [values[text] for text in texts], doubtful
