"""Numeric columns that only tell rows apart. In a file sorted by label, they leak the label."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tutor.data.reading.profile import words_of

_ROWS_TO_JUDGE = 10
"""In fewer rows than this, a measurement may count up by chance."""
_ROWS_TO_JUDGE_ORDER = 20
"""A shorter table is often sorted by a measurement in which no value happens to repeat."""
_ID = re.compile("id|ids|uid|uuid|guid|identifier")
"""A name that starts or ends with such a word is enough."""
_COUNTER = re.compile(r"\w*id|idx|index|key|row|rownum|no|nr|num|number|serial|unnamed|line")
"""Such a word also names measurements, as in `price index`, so the values must agree."""


def _follows_the_rows(values: Sequence[float]) -> bool:
    """Whether the numbers only rise or only fall, as tickets and times do. They tell the row."""
    known = [value for value in values if not math.isnan(value)]
    if len(known) < _ROWS_TO_JUDGE_ORDER:
        return False
    return all(a < b for a, b in pairwise(known)) or all(a > b for a, b in pairwise(known))


def _is_identifier(name: str, values: Sequence[float], has_header: bool) -> bool:
    words = words_of(name)
    if words and (_ID.fullmatch(words[0]) or _ID.fullmatch(words[-1])):
        return True
    if _follows_the_rows(values):
        return True
    if len(set(values)) < len(values) or any(value % 1 for value in values):
        return False
    if len(values) >= _ROWS_TO_JUDGE and max(values) - min(values) == len(values) - 1:
        return True
    # pandas writes its index as a first column with no name, and calls it so in Parquet.
    if (name == "1" and has_header) or name == "#" or name.startswith("__index_level_"):
        return True
    return bool(words and _COUNTER.fullmatch(words[-1]))


def identifiers(columns: Mapping[str, Sequence[float]]) -> list[str]:
    has_header = not all(map(str.isdigit, columns))
    return [name for name, values in columns.items() if _is_identifier(name, values, has_header)]
