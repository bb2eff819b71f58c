"""Search results and history entries, in the words that the app and plain mode share."""

import time
from contextlib import suppress

from msgspec.structs import replace

from tutor.course.format.setup import data_name, describe
from tutor.engine.model.experiment import arm_labels
from tutor.engine.model.figures import Lines
from tutor.errors import TutorError
from tutor.lab.history import HistoryEntry, differences
from tutor.lab.run import TITLES
from tutor.lab.search import Found
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, shown
from tutor.wording import counted


def table_lines(found: Found, vocabulary: bool, width: int) -> list[Line]:
    """A header, and a line for each row."""
    if vocabulary:
        rows = [("feature", "documents", "total"), *((shown(r[1]), *r[2:]) for r in found.rows)]
        names = min(width - 24, max(24, *(cells(row[0]) for row in rows)))
        texts = [f"{pad(name, names)}{use:>11}{total:>13}" for name, use, total in rows]
    else:
        rows = [("", "label", "text"), *((f"{r[0]:,}", *map(shown, r[1:])) for r in found.rows)]
        numbers = max(len(row[0]) for row in rows)
        labels = min(width // 4, max(cells(row[1]) for row in rows))
        labels *= any(row[1] for row in found.rows)
        texts = [f"{n:>{numbers}}  {pad(label, labels)}  {text}" for n, label, text in rows]
    return [clip_line([Span(text, "" if n else "faint")], width) for n, text in enumerate(texts)]


def count_text(found: Found, vocabulary: bool) -> str:
    return f"{found.found:,} of {counted(found.total, 'feature' if vocabulary else 'document')}"


def title_of(entry: HistoryEntry) -> str:
    experiment = entry.experiment
    what = experiment.arms[0].pipeline
    if entry.kind == "compare" and len(experiment.arms) > 1:
        with suppress(TutorError):
            what = " vs ".join(arm_labels(experiment))
    elif entry.kind == "sweep":
        what = f"sweep of {entry.over}"
    else:
        what = f"{TITLES[entry.kind].lower()} of {what}"
    when = time.strftime("%d %b %H:%M", time.localtime(entry.at))
    return f"{when}  {data_name(experiment.data)}: {what}"


def account_of(entry: HistoryEntry) -> Lines:
    experiment = entry.experiment
    arms = experiment.arms[:1] if entry.kind == "ablate" else experiment.arms
    described = describe(replace(experiment, arms=arms), scored=entry.scored)
    *setup, (label, last) = described.lines
    lines = [*setup, (label, f"{last}, seed {experiment.seed}" if entry.scored else last)]
    if entry.over:
        lines.append(("Sweep", f"{entry.over}: {', '.join(entry.values)}"))
    lines += [("Found", text) for text in entry.findings]
    return Lines((*lines, *(("You", text) for text in entry.predictions)), described.arms)


def warning_of(first: HistoryEntry, second: HistoryEntry) -> str:
    different = differences(first, second)
    return f"other {', '.join(different)}" if different else ""
