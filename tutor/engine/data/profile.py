"""What a column looks like, judged by its name and a bounded sample of its cells."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct

from tutor.engine.data.cells import is_missing_number, is_number, label_key, texts_of

T = TypeVar("T")

SAMPLE = 500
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
    """Some of the items, from all over, as files are often sorted by label. Always the same."""
    if len(items) <= size:
        return items
    return [items[i] for i in sorted(random.Random(0).sample(range(len(items)), size))]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _says(name: str, known: re.Pattern[str]) -> bool:
    # The last word says what a column is: review_text is a text, and review_date is not.
    words = _words(name[:80])
    return 0 < len(words) <= 3 and bool(known.fullmatch(words[-1]))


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
    return label_key(text) if len(text) <= 80 else text[:200]


def profile(cells: Sequence[Any]) -> Profile:
    sampled = texts_of(sample(cells))
    texts = [text for text in sampled if text and not text.isspace()]
    counts = Counter(texts)
    values: Counter[str] = Counter()
    numbers = missing = dates = 0
    for text, count in counts.items():
        values[value_of(text)] += count
        if len(text) <= 200:
            numbers += count * is_number(text)
            missing += count * is_missing_number(text)
            dates += count * bool(_DATE_OR_LINK.fullmatch(text.strip()))
    filled = len(texts)
    length = sum(map(len, texts)) / max(filled, 1)
    repeats = length <= 60 and sum(count for count in values.values() if count > 1) > filled / 2
    if length <= 60 and not repeats and len(cells) > SAMPLE and filled > SAMPLE / 2 > numbers:
        # A sample shows few repeats when there are a thousand classes.
        repeats = len(set(texts_of(cells))) < len(cells) / 4
    return Profile(
        filled=filled,
        sparse=filled < len(sampled) / 2,
        numeric=numbers > (filled - missing) * 0.7,
        dates=dates > filled * 0.7,
        length=length,
        words=sum(len(text[:200].split()) for text in texts) / max(filled, 1),
        values=values,
        repeats=repeats,
    )
