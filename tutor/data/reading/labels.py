"""A column becomes labels, or is refused because it does not hold one class for each document."""

import re
from collections import Counter
from collections.abc import Collection

from tutor.data.reading.cells import fold, labels_of, text_of
from tutor.data.reading.columns import is_continuous
from tutor.data.reading.table import NONE, RawTable
from tutor.errors import Setting, TutorError
from tutor.wording import counted, quoted, some

_FIX = ("Choose another with ", Setting("label_column"), f" ('{NONE}' for no labels).")
_ROWS_TO_JUDGE = 10
"""In fewer rows than this, every label may well be different."""
_MOST_ALONE = 0.8
"""Labels are no classes if more than this share of the rows have a label of their own."""
_WRITTEN_LIST = re.compile(
    r"""[\[({]\s*('[^']*'|"[^"]*"|\d+)([,\s]+('[^']*'|"[^"]*"|\d+))+\s*[\])}]"""
)
_NO_ANSWER = {"?", "n/a", "na", "nan", "null", "-"}
_HALF_STAR = re.compile(r"\d,[05]")


def _parts(label: str) -> list[str]:
    is_numbers = label.replace(" ", "").isdecimal()
    parts = label.split() if is_numbers else re.split("[,;|]", label)
    return [fold(part) for part in parts if part.strip()]


def _lists_among(classes: Collection[str]) -> set[str]:
    """The labels that are lists of other labels, as `1,2` is. `Austin, TX` is one label."""
    if written := set(filter(_WRITTEN_LIST.fullmatch, classes)):
        return written
    parts = {label: _parts(label) for label in classes}
    compound = {label: found for label, found in parts.items() if len(set(found)) > 1}
    if all(map(_HALF_STAR.fullmatch, compound)):
        return set()  # Ratings with a decimal comma.
    alone = {found[0] for found in parts.values() if len(found) == 1}
    if of_known := {label for label, found in compound.items() if alone.issuperset(found)}:
        return of_known
    # In a list, a label can stand in any place. In `Sport|Tennis`, each part has its own.
    leading = {found[0] for found in parts.values() if found}
    mixed = {label for label, found in compound.items() if leading.intersection(found[1:])}
    return mixed if len(mixed) >= len(compound) / 2 else set()


def _spaced_lists_among(classes: Collection[str]) -> set[str]:
    """The labels that are lists with spaces, as `news sport` is. `very good` is one label.

    A word is taken for a label if it also stands alone, or if it changes places with another.
    """
    words = {label: fold(label).split() for label in classes}
    compound = {label: frozenset(found) for label, found in words.items() if len(set(found)) > 1}
    orders = Counter(tuple(sorted(words[label])) for label in compound)
    known = {found[0] for found in words.values() if len(found) == 1}
    known.update(word for found, count in orders.items() if count > 1 for word in found)
    lists = {label for label, found in compound.items() if found <= known}
    # One such label proves nothing: `science fiction` may stand beside `science` and `fiction`.
    return lists if len(lists) > 1 and len(lists) >= len(compound) / 2 else set()


def _several_labels(table: RawTable, column: int, row: int, *advice: str) -> TutorError:
    return TutorError(
        f"{table.unit} {table.places[row]} has several labels in column "
        f"{quoted(table.names[column])} ({quoted(text_of(table.columns[column][row]))}). This is "
        f"multi-label data, and here a document can have only one label.",
        *_FIX,
        *advice,
    )


def checked_labels(table: RawTable, column: int, notes: list[str]) -> list[str] | None:
    """Each row's label, or "" where it has none. None if no row has one."""
    cells, name = table.columns[column], quoted(table.names[column])
    if list in set(map(type, cells)):
        for row, cell in enumerate(cells):
            if isinstance(cell, list) and len(cell) > 1:
                raise _several_labels(table, column, row)
    labels, replaced = labels_of(cells)
    sizes = Counter(filter(None, labels))
    classes = list(sizes)
    if not classes:
        return None
    if lists := _lists_among(classes):
        first = next(row for row, label in enumerate(labels) if label in lists)
        raise _several_labels(table, column, first)
    if lists := _spaced_lists_among(classes):
        first = next(row for row, label in enumerate(labels) if label in lists)
        raise _several_labels(table, column, first, " If it is one class, join its words with _.")
    if is_continuous(classes, len(labels)):
        raise TutorError(
            f"the label column {name} is continuous: it has {len(classes):,} different numbers "
            f"({some(classes, 3)}), not a few classes. Group them into classes in the file.",
            *_FIX,
        )
    rows, alone = sizes.total(), list(sizes.values()).count(1)
    if rows >= _ROWS_TO_JUDGE and alone > _MOST_ALONE * rows:
        raise TutorError(
            f"the label column {name} has {len(classes):,} different values in {rows:,} rows "
            f"({some([*map(quoted, classes)], 3)}), so they are not classes.",
            *_FIX,
        )
    if replaced:
        pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in replaced.items()]
        notes.append(f"Read labels that differ only in spelling as one: {some(pairs)}.")
    if unsure := [label for label in classes if fold(label) in _NO_ANSWER]:
        shown = [f"{quoted(label)} ({counted(sizes[label], 'row')})" for label in unsure]
        notes.append(
            f"Kept as classes, although they may mean that the label is missing: {some(shown)}. "
            "To leave those rows out, empty their labels in the file."
        )
    return labels
