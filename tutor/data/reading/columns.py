"""Finds the columns that could hold the text, and those that could hold the labels."""

from collections.abc import Collection, Sequence

from tutor.data.reading.cells import fold, is_number, number_of
from tutor.data.reading.profile import Profile, names_id, names_label, names_text
from tutor.data.reading.table import NONE
from tutor.errors import Setting, TutorError
from tutor.wording import quoted, some

_MOSTLY_NUMBERS = 0.7
_SCALE_STEPS = 11
"""Ratings from 0 to 5 in half stars are classes. More fractions than that are measurements."""
_FEW_CLASSES = 20
"""So many whole numbers can always be classes."""
_MOST_NUMBERED_CLASSES, _ROWS_PER_CLASS = 200, 5
"""More of them can be, up to this many, if each class has so many rows on average."""
_TEXT_WORDS = 3
"""Cells that repeat are taken for labels, unless they have this many words on average."""
_NAMED_TEXT_RATIO, _RIVAL_TEXT_RATIO = 3, 2
"""How many times shorter than the longest a column may be and still be the text, with a name
such as `review` and without one."""
_ROWS_TO_SHOW_REPEATS = 20
_LONGEST_ROW_NUMBER = 19


def listed(names: Sequence[str], indices: Sequence[int]) -> str:
    return some([quoted(names[i]) for i in indices], 12)


def _find(names: Sequence[str], asked: str, option: Setting) -> list[int]:
    folded, key = [fold(name) for name in names], fold(asked)
    if key in folded:
        return [folded.index(key)]
    if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(names):
        return [int(key) - 1]
    if key == NONE:
        return []
    raise TutorError(
        f"it has no column {quoted(asked)}.",
        "Give ",
        option,
        f" one of {listed(names, range(len(names)))}, or a number from 1 to {len(names)}.",
    )


def _find_several(names: Sequence[str], asked: str, option: Setting) -> list[int]:
    """The columns in `title,body`. A name with a comma in it goes first."""
    if fold(asked) in map(fold, names):
        return _find(names, asked, option)
    found = [index for part in asked.split(",") for index in _find(names, part, option)]
    return list(dict.fromkeys(found))


def is_continuous(values: Collection[str], rows: int) -> bool:
    """Whether these distinct values of a column are measurements rather than classes."""
    if sum(map(is_number, values)) <= _MOSTLY_NUMBERS * len(values):
        return False
    numbers = [number for number in map(number_of, values) if number is not None]
    are_versions = len(set(numbers)) < len(numbers)  # Such as 3.1 and 3.10.
    if any(number % 1 for number in numbers) and not are_versions:
        return len(values) > min(_SCALE_STEPS, max(rows / 2, 2))
    return len(values) > min(_MOST_NUMBERED_CLASSES, max(rows / _ROWS_PER_CLASS, _FEW_CLASSES))


def _measures(column: Profile) -> bool:
    """Whether the column is numbers of too many values to be guessed as labels."""
    many = len(column.values) > _FEW_CLASSES or is_continuous(column.values, column.filled)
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
        if i in named
        or not (c.sparse or names_label(names[i]) or (c.repeats and c.words < _TEXT_WORDS))
    ]
    filled = [c for c in profiles.values() if c.filled]
    has_other_column = len(filled) > (0 if has_label else 1)
    if not likely and has_other_column and not any(map(_measures, filled)):
        # Texts can be short and repeat, but a lone column like that is labels without their texts.
        likely = [i for i, c in usable.items() if not names_label(names[i])]
    if not likely:
        # A text column that an export left empty must not turn the file into a table of numbers.
        return [i for i, c in profiles.items() if names_text(names[i]) and not c.filled][:1]
    longest = max(usable[i].length for i in likely)
    if named := [i for i in named if usable[i].length * _NAMED_TEXT_RATIO > longest]:
        likely, longest = named, max(usable[i].length for i in named)
    return [i for i in likely if usable[i].length * _RIVAL_TEXT_RATIO > longest]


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
    return classes or [
        i
        for i, c in usable.items()
        if c.numeric or (c.filled < _ROWS_TO_SHOW_REPEATS and c.words < _TEXT_WORDS)
    ]


def _counts_rows(column: Profile) -> bool:
    """Whether the column is row numbers or the like: whole, distinct and rising."""
    if not column.numeric or not all(
        len(v) <= _LONGEST_ROW_NUMBER and v.isdecimal() for v in column.values
    ):
        return False
    numbers = [int(value) for value in column.values]
    return column.filled == len(numbers) > 2 and numbers == sorted(numbers)


def other_texts(
    names: Sequence[str], profiles: Sequence[Profile], used: Collection[int]
) -> list[int]:
    """The unused columns that hold text too, as a title does beside a body."""
    found = []
    for index, (name, column) in enumerate(zip(names, profiles, strict=True)):
        if index in used or not column.filled or column.numeric or column.dates:
            continue
        if _holds_email_addresses(column):
            continue
        is_spilt = column.sparse and name.isdigit()
        is_category = column.repeats and column.words <= 1 and not names_text(name)
        if not (is_spilt or is_category or names_id(name) or names_label(name)):
            found.append(index)
    return found


def _holds_email_addresses(column: Profile) -> bool:
    addresses = [n for cell, n in column.values.items() if "@" in cell[1:] and " " not in cell]
    return sum(addresses) > column.filled / 2


def group_column(names: Sequence[str], asked: str | None) -> int | None:
    return next(iter(_find(names, asked, Setting("group_column"))), None) if asked else None


def candidates(
    names: Sequence[str],
    profiles: Sequence[Profile],
    text: str | None,
    label: str | None,
    group: int | None,
) -> tuple[list[int], list[int]]:
    """The columns that could be the text, and the label.

    If there are several, the learner must choose. Text columns that the learner named are joined.
    """
    texts = None if text is None else _find_several(names, text, Setting("text_column"))
    labels = None if label is None else _find(names, label, Setting("label_column"))
    if texts and labels and labels[0] in texts:
        raise TutorError(
            f"column {listed(names, labels)} cannot be both the text and the label.",
            "Give ",
            Setting("text_column"),
            " and ",
            Setting("label_column"),
            " different columns.",
        )

    def without(taken: Collection[int]) -> dict[int, Profile]:
        return {i: column for i, column in enumerate(profiles) if i not in (*taken, group)}

    if texts is None:
        texts = _texts(names, without(labels or ()), bool(labels))
    if labels is None:
        labels = _labels(names, without(texts), bool(texts))
    return texts, labels
