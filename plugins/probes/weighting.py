"""TF-IDF, with the sums written out."""

from typing import Any, Literal

import numpy as np

from tutor import (
    ArmView,
    Lines,
    Probe,
    Table,
    TutorError,
    Value,
    decimal,
    excerpt,
    hookimpl,
    number,
)

Statistic = Literal["count", "df", "classes", "idf", "total weight"]
SHOWN_TERMS = 6


def row_length(arm: ArmView, document: int | str) -> Value:
    """The square root of the sum of a row's squares."""
    return number(np.linalg.norm(arm.row(document)).round(12))


def column_total(arm: ArmView, name: str) -> Value:
    """The sum of a column."""
    return decimal(arm.matrix[:, [arm.column(name)]].sum())


def _statistic(arm: ArmView, name: Statistic, term: str) -> Value:
    if name == "total weight":
        return column_total(arm, term)
    probes = {"count": "occurrences", "df": "df", "classes": "classes_with", "idf": "idf"}
    return arm.ask(probes[name], term)


def term_table(
    arm: ArmView, terms: tuple[str, ...], show: tuple[Statistic, ...] = ("df", "idf")
) -> Table:
    """Some terms side by side, with their count, df, classes, idf or total weight."""
    rows = tuple((term, *(_statistic(arm, name, term).text for name in show)) for term in terms)
    return Table(("", *show), rows, title=f"{arm.title}: {len(arm.documents):,} documents")


def _weighing_part(arm: ArmView, term: str) -> ArmView:
    """The part of a union that computes TF-IDF: if there are several, the first with the term."""
    parts = [part for part in arm.parts if part.fitted("sublinear_tf")]
    for part in parts:
        if term in (part.terms or []):
            return part
    return parts[0] if parts else arm


def worked_cell(arm: ArmView, document: int, term: str) -> Lines:
    """One TF-IDF cell, from the word's count to the value in the matrix."""
    arm = _weighing_part(arm, term)
    if (weighting := arm.fitted("sublinear_tf")) is None:
        raise TutorError(f"{arm.pipeline} computes no TF-IDF.")
    counts, terms = arm.counts(document), arm.terms or []
    if term not in terms:
        raise TutorError(f"'{term}' has no column in {arm.pipeline} on {arm.documents.name}.")
    column = terms.index(term)
    row, tf_sum = _tf(weighting, counts.astype(float), column)
    lines = [("tf", tf_sum)]
    if weighting.use_idf:
        tf, weight = number(row[column]).text, arm.ask("idf", term).text
        frequency = arm.ask("df", term).value
        row = row * weighting.idf_
        lines += [
            ("idf", f"{_idf_sum(weighting, len(arm.documents), frequency)} = {weight}"),
            ("tf x idf", f"{tf} x {weight} = {row[column]:.3f}"),
        ]
    if weighting.norm and row.any():
        lines += _normalised(weighting.norm, row, column)
    text = excerpt(arm.documents.texts[document - 1], 40)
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
    power = "^2" if squared else ""
    parts = [f"{cell:.3f}{power}" for cell in cells[:SHOWN_TERMS]]
    if len(cells) > SHOWN_TERMS:
        parts.append("...")
    total = " + ".join(parts)
    formula = f"sqrt({total})" if squared else total
    size = np.linalg.norm(cells, 2 if squared else 1)
    return [
        ("norm", f"{formula} = {size:.3f}"),
        ("cell", f"{row[column]:.3f} / {size:.3f} = {row[column] / size:.3f}"),
    ]


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(row_length, "features", seed=False),
        Probe(column_total, "features", seed=False),
        Probe(term_table, "features"),
        Probe(worked_cell, "features"),
    ]
