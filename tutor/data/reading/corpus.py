"""A table with its columns chosen becomes a corpus, with a note for whatever was left out."""

import math
from collections.abc import Sequence
from itertools import compress
from operator import ne

from tutor.api import Corpus
from tutor.data.reading.cells import fold, labels_of, numbers_of, texts_of, uses_decimal_comma
from tutor.data.reading.columns import listed
from tutor.data.reading.identifiers import identifiers
from tutor.data.reading.labels import checked_labels
from tutor.data.reading.profile import Profile
from tutor.data.reading.table import RawTable
from tutor.decoding import with_joined_accents
from tutor.errors import Setting, TutorError
from tutor.wording import at, counted, quoted


def _texts(table: RawTable, columns: Sequence[int], notes: list[str]) -> list[str]:
    # Spaces stay as they are: words are the same either way, and character n-grams count them.
    parts = [["" if t.isspace() else t for t in texts_of(table.columns[i])] for i in columns]
    raw = (
        parts[0]
        if len(parts) == 1
        else [" ".join(filter(None, row)) for row in zip(*parts, strict=True)]
    )
    texts = list(map(with_joined_accents, raw))
    if changed := sum(map(ne, texts, raw)):
        documents = counted(changed, "document")
        notes.append(f"Wrote the accents and marks of {documents} in one standard form (NFC).")
    return texts


def _described(table: RawTable, columns: Sequence[int]) -> list[str]:
    """Rows without a text, spelt out so that they can be shown and told apart."""
    parts = [[f"{table.names[i]} {t.strip()}" for t in texts_of(table.columns[i])] for i in columns]
    return ["; ".join(row) for row in zip(*parts, strict=True)]


def _numbers(
    table: RawTable, column: int, keep: list[bool], notes: list[str], *, comma: bool
) -> list[float]:
    cells, name = list(compress(table.columns[column], keep)), quoted(table.names[column])
    numbers, doubtful = numbers_of(cells, comma_elsewhere=comma)
    if doubtful:
        number = numbers[texts_of(cells).index(doubtful)]
        notes.append(
            f"In column {name}, read {quoted(doubtful)} as {number:g}. "
            "If that is wrong, write the numbers with a decimal point and no grouping."
        )
    if math.isnan(sum(numbers)):
        places = compress(table.places, keep)
        gaps = [place for place, n in zip(places, numbers, strict=True) if math.isnan(n)]
        notes.append(f"Column {name} has no number in {at(table.unit, gaps)}.")
    return numbers


def _spilt(table: RawTable, profiles: Sequence[Profile], text: int) -> list[str]:
    """A note on text that has run on into columns without names."""
    unnamed = [
        table.columns[i]
        for i, column in enumerate(profiles)
        if i > text and column.sparse and table.names[i] == str(i + 1)
    ]
    rows = zip(table.places, zip(*unnamed, strict=True), strict=False)
    places = [place for place, cells in rows if any(cells)]
    return [f"Ignored cells in unnamed columns ({at(table.unit, places)})."] if places else []


def _groups(table: RawTable, column: int, notes: list[str]) -> list[str]:
    groups, _ = labels_of(table.columns[column])
    if empty := [place for place, group in zip(table.places, groups, strict=True) if not group]:
        where = at(table.unit, empty)
        notes.append(f"The rows with no {quoted(table.names[column])} make one group ({where}).")
    return groups


def corpus_of(
    table: RawTable,
    profiles: Sequence[Profile],
    text: Sequence[int],
    label: int | None,
    group: int | None,
    *,
    every_row: bool,
) -> Corpus:
    notes = list(table.notes)
    others = [
        i for i, column in enumerate(profiles) if column.filled and i not in (*text, label, group)
    ]
    numeric = [i for i in others if profiles[i].numeric]
    if text:
        texts = _texts(table, text, notes)
        notes += _spilt(table, profiles, max(text))
        chosen = f"text from {' and '.join(quoted(table.names[i]) for i in text)}"
    elif numeric:
        texts = _described(table, others)
        chosen = f"no text, numbers from {listed(table.names, numeric)}"
    else:
        raise TutorError(
            "no column looks like text.",
            "Name one with ",
            Setting("text_column"),
            f": {listed(table.names, range(len(table.names)))}.",
        )
    labels = None if label is None else checked_labels(table, label, notes)
    if label is None or labels is None:
        chosen += ", no labels"
    else:
        chosen += f", labels from {quoted(table.names[label])}"
    groups = None
    if group is not None:
        groups = _groups(table, group, notes)
        chosen += f", groups from {quoted(table.names[group])}"

    keep = [True] * len(texts)
    for what, cells in (("text", texts), ("label", labels or ())):
        if every_row or all(cells):
            continue
        empty = [i for i, cell in enumerate(cells) if not cell and keep[i]]
        if empty:
            where = at(table.unit, [table.places[i] for i in empty])
            notes.append(f"Left out {counted(len(empty), 'row')} with no {what} ({where}).")
        for i in empty:
            keep[i] = False
    count = sum(keep)
    if not count:
        raise TutorError(f"it has no row to use, with {chosen}. {' '.join(notes)}")

    columns = {}
    comma = uses_decimal_comma(value for i in numeric for value in profiles[i].values)
    for i in numeric:
        # Exported rows have the keys text and label beside the numbers.
        name = table.names[i]
        if fold(name) in ("text", "label") or (groups and name == "group"):
            while name in table.names:
                name += "_number"
        columns[name] = _numbers(table, i, keep, notes, comma=comma)
    if not text:
        notes += [
            f"Column {quoted(name)} looks like an identifier or a counter of the rows, so it is "
            "a feature only if you name it in columns=."
            for name in identifiers(columns)
        ]
    left_out = f" and left out {len(keep) - count:,}" if count < len(keep) else ""
    return Corpus(
        texts=list(compress(texts, keep)),
        labels=None if labels is None else list(compress(labels, keep)),
        columns=columns,
        groups=groups and list(compress(groups, keep)),
        notes=(f"Read {counted(len(keep), 'row')}{left_out}: {chosen}.", *notes),
    )
