"""Which column is the text and which the label: sure of one, or in doubt between several."""

from collections.abc import Collection, Sequence

from tutor.engine.data.cells import fold, is_number, number_of
from tutor.engine.data.profile import Profile, names_id, names_label, names_text
from tutor.engine.data.table import quoted, some
from tutor.errors import TutorError

NONE = "none"
"""As a column's name: the data has no such column."""


def listed(names: Sequence[str], indices: Sequence[int]) -> str:
    return some([quoted(names[i]) for i in indices], 12)


def _find(names: Sequence[str], asked: str, option: str) -> list[int]:
    folded, key = [fold(name) for name in names], fold(asked)
    if key in folded:
        return [folded.index(key)]
    if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(names):
        return [int(key) - 1]
    if key == NONE:
        return []
    raise TutorError(
        f"it has no column {quoted(asked)}. Give {option} one of "
        f"{listed(names, range(len(names)))}, or a number from 1 to {len(names)}."
    )


def is_continuous(values: Collection[str], rows: int) -> bool:
    """Whether these distinct values of a column are measurements rather than classes."""
    if sum(map(is_number, values)) <= 0.7 * len(values):
        return False
    if any((number_of(value) or 0) % 1 for value in values):
        return len(values) > min(11, max(rows / 2, 2))
    return len(values) > min(200, max(rows / 5, 20))


def _measures(column: Profile) -> bool:
    """Whether the column is numbers of too many values to be guessed as labels."""
    many = len(column.values) > 20 or is_continuous(column.values, column.filled)
    return column.numeric and (many or not column.repeats)


def _texts(names: Sequence[str], profiles: dict[int, Profile], has_label: bool) -> list[int]:
    worded = {i: c for i, c in profiles.items() if c.filled and not c.numeric}
    if exact := [i for i in worded if fold(names[i]) == "text"]:
        return exact
    usable = {i: c for i, c in worded.items() if not c.dates and not names_id(names[i])}
    named = [i for i in usable if names_text(names[i])]
    likely = [
        i
        for i, c in usable.items()
        if i in named or not (c.sparse or names_label(names[i]) or (c.repeats and c.words < 3))
    ]
    filled = [c for c in profiles.values() if c.filled]
    if not likely and len(filled) + has_label > 1 and not any(map(_measures, filled)):
        # Texts can be short and repeat, but a lone column like that is labels without their texts.
        likely = [i for i, c in usable.items() if not names_label(names[i])]
    if not likely:
        # A text column that an export left empty must not turn the file into a table of numbers.
        return [i for i, c in profiles.items() if names_text(names[i]) and not c.filled][:1]
    longest = max(usable[i].length for i in likely)
    if named := [i for i in named if usable[i].length * 3 > longest]:
        likely, longest = named, max(usable[i].length for i in named)
    return [i for i in likely if usable[i].length * 2 > longest]


def _labels(names: Sequence[str], profiles: dict[int, Profile], has_text: bool) -> list[int]:
    filled = {i: c for i, c in profiles.items() if c.filled}
    if exact := [i for i in profiles if fold(names[i]) == "label"]:
        return exact
    if named := [i for i, c in filled.items() if names_label(names[i])]:
        return [i for i in named if not is_continuous(filled[i].values, filled[i].filled)] or named
    usable = {
        i: c
        for i, c in filled.items()
        if not (c.dates or names_id(names[i]) or _counts_rows(c) or (c.sparse and not c.repeats))
        and not (c.sparse and names[i].isdigit())
    }
    classes = [i for i, c in usable.items() if c.repeats and not _measures(c)]
    classes = [i for i in classes if len(usable[i].values) > 1] or classes
    if not has_text:
        # The numbers are then the features, and a few of them may well repeat.
        return [i for i in classes if not usable[i].numeric] or classes
    # Failing those: a few rows cannot show repeats, and a lone measurement may be meant as labels.
    return classes or [i for i, c in usable.items() if c.numeric or (c.filled < 20 and c.words < 3)]


def _counts_rows(column: Profile) -> bool:
    """Whether the column is row numbers or the like: whole, distinct and rising."""
    if not column.numeric or not all(len(v) < 20 and v.isdecimal() for v in column.values):
        return False
    numbers = [int(value) for value in column.values]
    return column.filled == len(numbers) > 2 and numbers == sorted(numbers)


def candidates(
    names: Sequence[str], profiles: Sequence[Profile], text: str | None, label: str | None
) -> tuple[list[int], list[int]]:
    """The columns that could be the text, and the label. One is a choice, and several a doubt."""
    texts = None if text is None else _find(names, text, "--text-column")
    labels = None if label is None else _find(names, label, "--label-column")
    if texts and texts == labels:
        raise TutorError(
            f"column {listed(names, texts)} cannot be both the text and the label. "
            "Give --text-column and --label-column different columns."
        )

    def without(taken: Collection[int]) -> dict[int, Profile]:
        return {i: column for i, column in enumerate(profiles) if i not in taken}

    if texts is None:
        texts = _texts(names, without(labels or ()), bool(labels))
    if labels is None:
        labels = _labels(names, without(texts), bool(texts))
    return texts, labels
