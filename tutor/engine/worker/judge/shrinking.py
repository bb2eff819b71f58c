"""Makes a failing input smaller, one cut at a time, without changing what sort of input it is."""

import re
import time
from collections.abc import Callable, Iterator
from typing import Any

Input = dict[str, Any]
_MOST_SECONDS = 0.5
"""Of the processor's time. A small function is shrunk fully in a hundredth of this."""


def shrink(given: Input, still_fails: Callable[[Input], bool]) -> Input:
    until = time.process_time() + _MOST_SECONDS
    tried = set()
    while True:
        for smaller in _smaller_inputs(given):
            if time.process_time() > until:
                return given
            if repr(smaller) not in tried:
                tried.add(repr(smaller))
                if still_fails(smaller):
                    given = smaller
                    break
        else:
            return given


def _smaller_inputs(given: Input) -> Iterator[Input]:
    # Lists of one length, such as texts and their labels, lose the same items.
    lengths = {name: len(value) for name, value in given.items() if isinstance(value, list)}
    for length in dict.fromkeys(lengths.values()):
        together = [name for name in lengths if lengths[name] == length]
        for start, stop in _cuts(length):
            yield given | {name: given[name][:start] + given[name][stop:] for name in together}
    for name, value in given.items():
        yield from (given | {name: smaller} for smaller in _smaller_inside(value))


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """Stretches to take out, the longest first. Something is always left."""
    size = length // 2
    while size:
        yield from ((start, start + size) for start in range(0, length, size))
        size //= 2


def _smaller_inside(value: Any) -> Iterator[Any]:
    if isinstance(value, str):
        yield from _shorter_texts(value)
    elif isinstance(value, dict):
        items = list(value.items())
        yield from (dict(items[:start] + items[stop:]) for start, stop in _cuts(len(items)))
    elif isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        yield from _shorter_rows(value)
    elif isinstance(value, list):
        # Single words in a list are tokens or labels, and stay whole.
        for index, item in enumerate(value):
            if isinstance(item, str) and len(item.split()) > 1:
                for text in _fewer_words(item):
                    yield [*value[:index], text, *value[index + 1 :]]


def _shorter_rows(rows: list[list[Any]]) -> Iterator[list[list[Any]]]:
    if all(isinstance(cell, int | float) for row in rows for cell in row):
        for start, stop in _cuts(min(map(len, rows))):
            narrower = [row[:start] + row[stop:] for row in rows]
            if all(map(any, narrower)):
                yield narrower
        return
    for index, row in enumerate(rows):
        for start, stop in _cuts(len(row)):
            yield [*rows[:index], row[:start] + row[stop:], *rows[index + 1 :]]


def _fewer_words(text: str) -> Iterator[str]:
    words = re.findall(r"\S+\s*", text)
    for start, stop in _cuts(len(words)):
        yield "".join(words[:start] + words[stop:]).rstrip()


def _shorter_texts(text: str) -> Iterator[str]:
    """Words go first, then marks. A run of letters stays whole: a real word is easier to read."""
    yield from _fewer_words(text)
    pieces = re.findall(r"\w+|\W", text)
    for start, stop in _cuts(len(pieces)):
        if (shorter := "".join(pieces[:start] + pieces[stop:])).strip():
            yield shorter
