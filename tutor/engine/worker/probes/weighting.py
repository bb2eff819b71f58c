"""TF-IDF, with the sums written out."""

from typing import Any, Literal

import numpy as np

from tutor.engine.model.figures import Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.worker.probes import probe
from tutor.engine.worker.probes._columns import dense, required, row_index, word_counts
from tutor.engine.worker.probes._values import decimal, excerpt, number
from tutor.engine.worker.probes.matrices import document_row
from tutor.engine.worker.probes.words import classes_with, df, idf, occurrences
from tutor.engine.worker.run import ArmRun
from tutor.errors import TutorError, UnknownNameError

Statistic = Literal["count", "df", "classes", "idf", "total weight"]
SHOWN_TERMS = 6


@probe
def row_length(arm: ArmRun, document: int | str) -> Value:
    """The square root of the sum of a row's squares."""
    return number(np.linalg.norm(document_row(arm, document)).round(12))


@probe
def column_total(arm: ArmRun, name: str) -> Value:
    """The sum of a column."""
    return decimal(arm.features.matrix[:, [required(arm, arm.features.names, name)]].sum())


@probe
def term_table(
    arm: ArmRun, terms: tuple[str, ...], show: tuple[Statistic, ...] = ("df", "idf")
) -> Table:
    """Some terms side by side, with their count, df, classes, idf or total weight."""
    measures = {
        "count": occurrences,
        "df": df,
        "classes": classes_with,
        "idf": idf,
        "total weight": column_total,
    }
    for name in set(show) - measures.keys():
        raise UnknownNameError("statistic", name, measures)
    rows = tuple((term, *(measures[name](arm, term).text for name in show)) for term in terms)
    return Table(("", *show), rows, title=f"{arm.title}: {len(arm.whole):,} documents")


@probe
def worked_cell(arm: ArmRun, document: int, term: str) -> Lines:
    """One TF-IDF cell, from the word's count to the value in the matrix."""
    if (weighting := arm.features.find("sublinear_tf")) is None:
        raise TutorError(f"{arm.recipe} computes no TF-IDF.")
    counts, terms = word_counts(arm)
    index, column = row_index(arm, document), required(arm, terms, term)
    row, tf_sum = _tf(weighting, dense(counts[[index]])[0].astype(float), column)
    lines = [("tf", tf_sum)]
    if weighting.use_idf:
        tf, weight = number(row[column]).text, idf(arm, term).text
        row = row * weighting.idf_
        lines += [
            ("idf", f"{_idf_sum(weighting, len(arm.whole), df(arm, term).value)} = {weight}"),
            ("tf x idf", f"{tf} x {weight} = {row[column]:.3f}"),
        ]
    if weighting.norm and row.any():
        lines += _normalised(weighting.norm, row, column)
    text = excerpt(arm.whole.texts[index], 40)
    whose = f"{arm.title}, " if len(arm.run.arms) > 1 else ""
    return Lines(tuple(lines), title=f"{whose}'{term}' in document {document}: {text}")


def _tf(weighting: Any, counts: Any, column: int) -> tuple[Any, str]:
    """The whole row's tf, and how one cell of it comes about."""
    count = f"{counts[column]:,.0f}"
    if getattr(weighting, "tf", "raw") == "length" and counts.any():
        row = counts / counts.sum()
        return row, f"count / tokens = {count} / {counts.sum():,.0f} = {row[column]:.3f}"
    if weighting.sublinear_tf:
        row = np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0)
        return row, f"1 + ln(count) = 1 + ln({count}) = {row[column]:.3f}" if row[column] else "0"
    return counts, f"count = {count}"


def _idf_sum(weighting: Any, documents: int, frequency: int) -> str:
    # Only scikit-learn's formula has that option, and it adds 1 at the end even without it.
    if not hasattr(weighting, "smooth_idf"):
        return f"ln(N / df) = ln({documents:,} / {frequency:,})"
    if weighting.smooth_idf:
        return f"ln((1 + N) / (1 + df)) + 1 = ln({documents + 1:,} / {frequency + 1:,}) + 1"
    return f"ln(N / df) + 1 = ln({documents:,} / {frequency:,}) + 1"


def _normalised(norm: str, row: Any, column: int) -> list[tuple[str, str]]:
    cells, squared = row[row != 0], norm == "l2"
    parts = [f"{cell:.3f}{'^2' * squared}" for cell in cells[:SHOWN_TERMS]]
    total = " + ".join(parts + ["..."] * (len(cells) > SHOWN_TERMS))
    size = np.linalg.norm(cells, 2 if squared else 1)
    return [
        ("norm", f"{f'sqrt({total})' if squared else total} = {size:.3f}"),
        ("cell", f"{row[column]:.3f} / {size:.3f} = {row[column] / size:.3f}"),
    ]
