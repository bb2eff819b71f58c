"""A traced sentence, fitted into a number of rows. What a step changed is marked."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tutor.engine.model.records import arm_name
from tutor.lab.tracing import Trace
from tutor.ui.render.figures.parts import arm_style
from tutor.ui.render.text import Line, Span, at_most, cells, pad, paragraph, shown, wrap

LONGEST_LABEL = 20


class _Row(NamedTuple):
    arm: int | None
    """None for a step that all the arms share."""
    step: str
    text: str
    before: str


def _rows(trace: Trace, arm: int) -> list[_Row]:
    if trace.late:
        return [_Row(arm, "", "tracing ...", "tracing ...")]
    return [_Row(arm, step, text, before) for (_, before), (step, text) in pairwise(trace.lines)]


def _layouts(arms: list[list[_Row]]) -> list[list[_Row]]:
    """The longest first: every step of every arm; shared steps shown once; only the last steps."""
    same = takewhile(lambda rows: len({row[1:] for row in rows}) == 1, zip(*arms, strict=False))
    shared = [rows[0]._replace(arm=None) for rows in same][: max(0, min(map(len, arms)) - 1)]
    return [
        [row for rows in arms for row in rows],
        shared + [row for rows in arms for row in rows[len(shared) :]],
        [row for rows in arms for row in rows[-1:]],
    ]


def _words(row: _Row) -> Line:
    # Tokenising only finds the words, so none of them is marked as changed.
    old = set(row.text.split() if row.step == "tokens" else row.before.split())
    line: Line = []
    for word in row.text.split():
        line += [Span(" "), Span(shown(word), "" if word in old else "strong")]
    return line[1:]


def _drawn(rows: list[_Row], width: int, room: int, *, lettered: bool) -> list[Line]:
    labels = min(LONGEST_LABEL, max((cells(shown(row.step)) for row in rows), default=0))
    blocks = []
    for row in rows:
        label = pad(shown(row.step), labels) + "  "
        if lettered:
            label = ("  " if row.arm is None else f"{arm_name(row.arm).upper()} ") + label
        style = "faint" if row.arm is None else arm_style(row.arm)
        blocks.append(wrap(_words(row), width, [Span(label, style)]))
    depth = max(map(len, blocks), default=0)
    while depth > 1 and sum(min(depth, len(block)) for block in blocks) > room:
        depth -= 1
    return [line for block in blocks for line in at_most(block, depth, width)]


def trace_lines(traces: Sequence[Trace], width: int, room: int) -> list[Line]:
    """All the arms together."""
    problem = at_most(paragraph(trace_problem(traces), width, "problem"), room, width)
    room -= len(problem)
    if not any(trace.lines for trace in traces):
        return problem or _not_yet(traces, width)
    layouts = _layouts([_rows(trace, arm) for arm, trace in enumerate(traces) if trace.lines])
    rows = next((each for each in layouts if len(each) <= room), layouts[-1][:room])
    return problem + _drawn(rows, width, room, lettered=True)


def one_trace_lines(trace: Trace, arm: int, width: int, room: int) -> list[Line]:
    """One arm alone, from the text as it was given."""
    if not trace.lines:
        return paragraph(trace.problem, width, "problem") or _not_yet([trace], width)
    text = trace.lines[0][1]
    rows = [_Row(None, "text", text, text), *_rows(trace, arm)]
    return _drawn(rows[-room:], width, room, lettered=False)


def _not_yet(traces: Sequence[Trace], width: int) -> list[Line]:
    if all(trace.current for trace in traces):
        return []
    return paragraph("Tracing the sentence ...", width, "faint")


def trace_problem(traces: Sequence[Trace]) -> str:
    return next((f"{trace.arm.upper()}: {trace.problem}" for trace in traces if trace.problem), "")
