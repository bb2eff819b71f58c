"""The matrix itself: its names, rows and cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Value
from tutor.engine.model.values import excerpt, listed, number, whole, word, yes_no
from tutor.engine.worker.probing.columns import (
    column_names,
    column_use,
    dense,
    document_row,
    find_column,
    largest,
    required,
)
from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted

MAX_LISTED_CELLS = 20_000_000
SHOWN_ROWS, SHOWN_COLUMNS = 12, 60


def names(arm: ArmRun) -> Value:
    """The columns' names in order; null where they have none."""
    found = arm.features.names
    return Value(None, "no names") if found is None else listed(found)


def rows(arm: ArmRun) -> Value:
    """Every cell, as a list of rows."""
    matrix = arm.features.matrix
    if matrix.shape[0] * matrix.shape[1] > MAX_LISTED_CELLS:
        raise TutorError(
            f"A {matrix.shape[0]:,} x {matrix.shape[1]:,} matrix is too large to print whole; "
            f"the limit is {MAX_LISTED_CELLS:,} cells. Use fewer features."
        )
    return Value(dense(matrix).tolist(), counted(matrix.shape[0], "row"))


def column(arm: ArmRun, index: int) -> Value:
    """The name of a column, counted from 1, or from the end if negative."""
    known = column_names(arm)
    if not 1 <= abs(index) <= len(known):
        raise TutorError(f"There is no column {index}: they run from 1 to {len(known):,}.")
    return word(known[index - 1 if index > 0 else index])


def has_column(arm: ArmRun, name: str) -> Value:
    """`yes` or `no`."""
    return yes_no(find_column(arm, arm.features.names, name) is not None)


def cell(arm: ArmRun, document: int | str, name: str) -> Value:
    """One cell, for a document's number or a new text; 0 if there is no such column."""
    index = find_column(arm, arm.features.names, name)
    return number(0 if index is None else document_row(arm, document)[index])


def row_total(arm: ArmRun, document: int | str) -> Value:
    """The sum of a row."""
    return number(document_row(arm, document).sum())


def row_nonzeros(arm: ArmRun, document: int | str) -> Value:
    """How many cells of a row are not zero."""
    return whole(np.count_nonzero(document_row(arm, document)))


def same_rows(arm: ArmRun, first: int | str, second: int | str) -> Value:
    """Whether two documents get the same row: `yes` or `no`."""
    return yes_no(np.allclose(document_row(arm, first), document_row(arm, second)))


def matrix(
    arm: ArmRun, mark: tuple[str, ...] = (), new: tuple[str, ...] = (), only: tuple[str, ...] = ()
) -> Table:
    """The labelled matrix, with the columns in `mark` marked, or else those that differ from A's.

    `new` texts get rows too, without being fitted on. `only` picks the columns.
    """
    known, whole_matrix = column_names(arm), arm.features.matrix
    blocks = [whole_matrix[:SHOWN_ROWS], *([arm.transform(new)] if new else [])]
    count = blocks[0].shape[0]
    labels = [f"{row + 1} {excerpt(arm.whole.texts[row], 22)}" for row in range(count)]
    labels += [f"+ {excerpt(text, 22)}" for text in new]
    wanted = [find_column(arm, known, name) for name in mark]
    if only:
        shown = [required(arm, known, name) for name in only]
    else:
        shown = _telling_columns(blocks, wanted)
    values = np.vstack([dense(block[:, shown]) for block in blocks])
    header = [known[index] for index in shown]
    marked = {known[index] for index in wanted if index is not None}
    if not mark:
        marked = _changed(arm, header, values[:count])
    places = 0 if (values == values.round()).all() else 2
    shape = f"{whole_matrix.shape[0]:,} x {whole_matrix.shape[1]:,}"
    cut = count < whole_matrix.shape[0] or len(shown) < len(known)
    return Table(
        ("", *header),
        tuple(
            (label, *(f"{value:.{places}f}" if value else "0" for value in row))
            for label, row in zip(labels, values.tolist(), strict=True)
        ),
        marked_columns=tuple(index + 1 for index, name in enumerate(header) if name in marked),
        shades=tuple(map(tuple, values.astype(float).tolist())),
        title=f"{arm.title}: {shape}",
        note=f"Showing {count:,} of the rows and {len(shown):,} of the columns." if cut else "",
    )


def _telling_columns(blocks: Sequence[Any], wanted: Sequence[int | None]) -> list[int]:
    """All the columns or, of many, those that the rows on show use most."""
    use = np.sum([column_use(block) for block in blocks], axis=0)
    if len(use) <= SHOWN_COLUMNS:
        return list(range(len(use)))
    chosen = {index for index in largest(use, SHOWN_COLUMNS) if use[index]}
    return sorted(chosen | {index for index in wanted if index is not None})


def _changed(arm: ArmRun, header: list[str], values: Any) -> set[str]:
    """The columns that the other arm lacks or holds other numbers in, unless that is all."""
    if len(arm.run.arms) < 2:
        return set()
    other = arm.run.arms[1 if arm.index == 0 else 0]
    if other.whole.key != arm.whole.key or other.features.names is None:
        return set()
    theirs = {name: index for index, name in enumerate(other.features.names)}
    top = other.features.matrix[: len(values)]
    changed = {
        name
        for name, ours in zip(header, values.T, strict=True)
        if name not in theirs or not np.allclose(dense(top[:, [theirs[name]]]).ravel(), ours)
    }
    return changed if len(changed) < len(header) else set()


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(names, "features", seed=False),
        Probe(rows, "features"),
        Probe(column, "features", seed=False),
        Probe(has_column, "features", seed=False),
        Probe(cell, "features", usual="{document}[0, vectorizer.vocabulary_[{name}]]"),
        Probe(row_total, "features", usual="{document}.sum()"),
        Probe(row_nonzeros, "features", unit="count", usual="{document}.count_nonzero()"),
        Probe(same_rows, "features", usual="abs({first} - {second}).max() < 1e-8"),
        Probe(matrix, "features"),
    ]
