"""What a column looks like, judged by its name and a bounded sample of its cells."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct

from tutor.data.reading.cells import is_missing_number, is_number, label_key, texts_of

T = TypeVar("T")

SAMPLE = 500
NAME_WORDS = 3
"""The most words that a column's name, or a label, usually has."""
_LONGEST_NAME = 80
_LABEL_LENGTH = 60
"""The mean length of a column of labels is at most this."""
_LOOKED_AT = 200
"""How many characters of a long cell are looked at."""
_MOST = 0.7
"""A column is of numbers, or of dates, if more than this share of its cells are."""
_ROWS_PER_CLASS = 4
"""Very many values are still classes if each has more than this many rows on average."""
_TEXT_WORDS = re.compile(
    "(text|review|message|body|content|sentence|tweet|comment|document|description|sms|post"
    "|question|phrase|abstract|article|feedback|utterance|headline|email)s?"
)
_LABEL_WORDS = re.compile(
    "(label|class|target|category|sentiment|polarity|topic|intent|outcome)(e?s)?"
)
_ID_WORDS = re.compile("id|idx|index|uuid|url|link|unnamed|date|time|timestamp")
_DATE_OR_LINK = re.compile(
    r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})"
    r"([ T]\d\d?:\d\d.{0,20})?|\d\d?:\d\d(:\d\d)?|https?://\S+"
    r"|[A-Za-z]{3} [A-Za-z]{3} \d\d \d\d:\d\d:\d\d \S+ \d{4}"
)


def sample(items: Sequence[T], size: int = SAMPLE) -> Sequence[T]:
    """A fixed sample from the whole list. The start would not do: files are often sorted."""
    if len(items) <= size:
        return items
    return [items[i] for i in sorted(random.Random(0).sample(range(len(items)), size))]


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _says(name: str, known: re.Pattern[str]) -> bool:
    # The last word says what a column is: review_text is a text, and review_date is not.
    words = words_of(name[:_LONGEST_NAME])
    return 0 < len(words) <= NAME_WORDS and bool(known.fullmatch(words[-1]))


def names_text(name: str) -> bool:
    return _says(name, _TEXT_WORDS)


def names_label(name: str) -> bool:
    return _says(re.sub(r"(?i)[ _](id|index|name|code)$", "", name), _LABEL_WORDS)


def names_id(name: str) -> bool:
    return _says(name, _ID_WORDS)


def is_known_name(text: str) -> bool:
    """Whether the cell is, on its own, enough to make its row a header."""
    return " " not in text.strip() and (names_text(text) or names_label(text) or names_id(text))


class Profile(Struct, frozen=True):
    filled: int
    """How many of the sampled cells hold anything."""
    sparse: bool
    numeric: bool
    dates: bool
    """Dates, times or links: neither texts nor labels."""
    length: float
    words: float
    values: Counter[str]
    """The cells as labels, long ones cut short."""
    repeats: bool
    """Whether most cells are short and share their value with others, as labels do."""


def value_of(text: str) -> str:
    return label_key(text) if len(text) <= _LONGEST_NAME else text[:_LOOKED_AT]


def profile(cells: Sequence[Any]) -> Profile:
    sampled = texts_of(sample(cells))
    texts = [text for text in sampled if text and not text.isspace()]
    counts = Counter(texts)
    values: Counter[str] = Counter()
    numbers = missing = dates = 0
    for text, count in counts.items():
        values[value_of(text)] += count
        if len(text) <= _LOOKED_AT:
            if is_number(text):
                numbers += count
            if is_missing_number(text):
                missing += count
            if _DATE_OR_LINK.fullmatch(text.strip()):
                dates += count
    filled = len(texts)
    length = sum(map(len, texts)) / max(filled, 1)
    is_short = length <= _LABEL_LENGTH
    repeats = is_short and sum(count for count in values.values() if count > 1) > filled / 2
    mostly_words = filled > SAMPLE / 2 and numbers < SAMPLE / 2
    if is_short and mostly_words and not repeats and len(cells) > SAMPLE:
        # A sample shows few repeats when there are a thousand classes.
        repeats = len(set(texts_of(cells))) < len(cells) / _ROWS_PER_CLASS
    return Profile(
        filled=filled,
        sparse=filled < len(sampled) / 2,
        numeric=numbers > (filled - missing) * _MOST,
        dates=dates > filled * _MOST,
        length=length,
        words=sum(len(text[:_LOOKED_AT].split()) for text in texts) / max(filled, 1),
        values=values,
        repeats=repeats,
    )
