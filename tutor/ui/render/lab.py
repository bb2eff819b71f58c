"""The lab's previews, search results and history, as both the app and plain mode show them."""

import time
from contextlib import suppress

from msgspec.structs import replace

from tutor.course.format.setup import data_name, describe
from tutor.data.reading.read import Preview
from tutor.engine.model.experiment import arm_labels
from tutor.engine.model.figures import Lines
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.search import SearchReport, SearchTrial
from tutor.errors import TutorError
from tutor.lab.history import HistoryEntry, differences
from tutor.lab.run import TITLES
from tutor.lab.search import Found
from tutor.ui.render.figures.mistakes import mistake_table
from tutor.ui.render.figures.parts import more
from tutor.ui.render.text import (
    Line,
    Span,
    Style,
    cells,
    clip,
    clip_line,
    pad,
    paragraph,
    shown,
    wrap,
)
from tutor.wording import counted

NARROWEST = 6


def table_lines(found: Found, vocabulary: bool, width: int) -> list[Line]:
    """A header, and a line for each row."""
    if found.mistakes:
        return mistake_table(found.mistakes.mistakes, width)
    if vocabulary:
        rows = [("feature", "documents", "total"), *((shown(r[1]), *r[2:]) for r in found.rows)]
        names = min(width - 24, max(24, *(cells(row[0]) for row in rows)))
        texts = [f"{pad(name, names)}{use:>11}{total:>13}" for name, use, total in rows]
    else:
        rows = [("", "label", "text"), *((f"{r[0]:,}", *map(shown, r[1:])) for r in found.rows)]
        numbers = max(len(row[0]) for row in rows)
        labels = min(width // 4, max(cells(row[1]) for row in rows))
        if not any(row[1] for row in found.rows):
            labels = 0
        texts = [f"{n:>{numbers}}  {pad(label, labels)}  {text}" for n, label, text in rows]
    return [clip_line([Span(text, "" if n else "faint")], width) for n, text in enumerate(texts)]


def preview_lines(preview: Preview, width: int) -> list[Line]:
    """The chosen columns come first, and the widest gives way."""
    if not preview.columns:
        return []
    roles = dict.fromkeys(preview.text_columns, "text")
    roles |= dict.fromkeys(preview.label_columns, "label")
    order = sorted(range(len(preview.columns)), key=lambda i: preview.columns[i] not in roles)
    order = order[: width // (NARROWEST + 4)]
    sure = {"text": not preview.text_in_doubt, "label": len(preview.label_columns) == 1}
    marks = {
        name: role.upper() if sure[role] else f"{role.upper()}?" for name, role in roles.items()
    }
    grid = [[marks.get(name, "") for name in preview.columns], preview.columns, *preview.rows]
    texts = [[shown(row[i]) for i in order] for row in grid]
    sizes = [max(map(cells, column)) for column in zip(*texts, strict=True)]
    while sum(sizes) + 2 * (len(sizes) - 1) > width and max(sizes) > NARROWEST:
        sizes[sizes.index(max(sizes))] -= 1
    lines = [
        [
            Span(pad(text, size) + "  ", "mark" if n == 0 else "strong" if n == 1 else "")
            for text, size in zip(row, sizes, strict=True)
        ]
        for n, row in enumerate(texts)
    ]
    hidden = len(preview.columns) - len(order)
    lines = [[*line[:-1], line[-1]._replace(text=line[-1].text[:-2])] for line in lines]
    return [*lines, [more(hidden, "columns")]] if hidden else lines


def count_text(found: Found, vocabulary: bool) -> str:
    if found.mistakes:
        return f"{found.found:,} of {counted(found.total, 'mistake')}, the surest first"
    return f"{found.found:,} of {counted(found.total, 'feature' if vocabulary else 'document')}"


def title_of(entry: HistoryEntry) -> str:
    experiment = entry.experiment
    what = experiment.arms[0].pipeline
    if entry.kind == "compare" and len(experiment.arms) > 1:
        with suppress(TutorError):
            what = " vs ".join(arm_labels(experiment))
    elif entry.kind == "rank":
        what = f"ranking of {counted(len(experiment.arms), 'pipeline')}"
    elif entry.kind == "tune":
        what = f"search, won by {experiment.arms[1].pipeline}"
    elif entry.kind == "sweep":
        what = f"sweep of {entry.over}"
    else:
        what = f"{TITLES[entry.kind].lower()} of {what}"
    when = time.strftime("%d %b %H:%M", time.localtime(entry.at))
    return f"{when}  {data_name(experiment.data)}: {what}"


def recent_lines(entries: list[HistoryEntry], width: int, height: int) -> list[Line]:
    """The latest runs, each with the last thing that it found."""
    if not entries:
        return paragraph("Nothing has been run yet. Press r to compare A with B.", width, "faint")
    lines: list[Line] = []
    for entry in entries[: height // 2]:
        found = " ".join(entry.findings[-1:])
        lines.append([Span(clip(shown(title_of(entry)), width))])
        lines.append([Span(clip(f"  {shown(found)}", width), "faint")])
    return lines


def leader_lines(report: SearchReport, width: int, height: int) -> list[Line]:
    """The winner so far, and under it as many of the highest scores as there is room for."""

    def lines_of(trial: SearchTrial, style: Style) -> list[Line]:
        return wrap(
            [Span(shown(trial.pipeline), style)], width, [Span(f"{trial.score:.3f}  ", style)]
        )

    lines = [*lines_of(report.winner, "strong"), []]
    others = [trial for trial in report.scored if trial != report.winner]
    for trial in others[:height]:
        if len(longer := lines + lines_of(trial, "faint")) > height:
            break
        lines = longer
    return lines[:height]


def account_of(entry: HistoryEntry, manifest: Manifest) -> Lines:
    experiment = entry.experiment
    arms = experiment.arms[:1] if entry.kind == "ablate" else experiment.arms
    described = describe(replace(experiment, arms=arms), manifest, scored=entry.scored)
    *setup, (label, last) = described.lines
    lines = [*setup, (label, f"{last}, seed {experiment.seed}" if entry.scored else last)]
    if entry.over:
        lines.append(("Sweep", f"{entry.over}: {', '.join(entry.values)}"))
    lines += [("Found", text) for text in entry.findings]
    return Lines((*lines, *(("Verdict", text) for text in entry.predictions)), described.arms)


def warning_of(first: HistoryEntry, second: HistoryEntry) -> str:
    different = differences(first, second)
    return f"other {', '.join(different)}" if different else ""
