"""A traced sentence in the rows that are to be had. What a step changed is marked."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tutor.lab.tracing import Trace
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, paragraph, shown, wrap

LONGEST_LABEL = 20


class _Row(NamedTuple):
    arm: str
    step: str
    text: str
    before: str


def _rows(trace: Trace) -> list[_Row]:
    if trace.late:
        return [_Row(trace.arm.upper(), "", "tracing ...", "tracing ...")]
    pairs = pairwise(trace.lines)
    return [_Row(trace.arm.upper(), step, text, before) for (_, before), (step, text) in pairs]


def _layouts(traces: Sequence[Trace]) -> list[list[_Row]]:
    """From every step of every arm, by way of shared steps told once, to the last steps alone."""
    arms = [_rows(trace) for trace in traces]
    same = takewhile(lambda rows: len({row[1:] for row in rows}) == 1, zip(*arms, strict=False))
    shared = [rows[0]._replace(arm="") for rows in same][: max(0, min(map(len, arms)) - 1)]
    return [
        [row for rows in arms for row in rows],
        shared + [row for rows in arms for row in rows[len(shared) :]],
        [row for rows in arms for row in rows[-1:]],
    ]


def _words(row: _Row) -> Line:
    # Tokenising changes no word, so much as finds them.
    old = set(row.text.split() if row.step == "tokens" else row.before.split())
    line: Line = []
    for word in row.text.split():
        line += [Span(" " * bool(line)), Span(shown(word), "" if word in old else "strong")]
    return line


def trace_lines(traces: Sequence[Trace], width: int, room: int) -> list[Line]:
    if not any(trace.lines for trace in traces):
        waiting = not all(trace.current for trace in traces)
        return paragraph("Tracing the sentence ..." * waiting, width, "faint")[:room]
    layouts = _layouts([trace for trace in traces if trace.lines])
    rows = next((each for each in layouts if len(each) <= room), layouts[-1][: max(0, room)])
    labels = min(LONGEST_LABEL, max((cells(shown(row.step)) for row in rows), default=0))
    blocks = []
    for row in rows:
        arm = Span(f"{row.arm:2}", "strong")
        step = Span(pad(shown(row.step), labels) + "  ", "faint")
        blocks.append(wrap(_words(row), width, [arm, step]))
    depth = max(map(len, blocks), default=0)
    while depth > 1 and sum(min(depth, len(block)) for block in blocks) > room:
        depth -= 1
    lines: list[Line] = []
    for block in blocks:
        lines += block[:depth]
        if len(block) > depth:
            lines[-1] = clip_line([*lines[-1], Span(" …")], width)
    return lines


def trace_problem(traces: Sequence[Trace]) -> str:
    return next((f"{trace.arm.upper()}: {trace.problem}" for trace in traces if trace.problem), "")


def at_most(lines: list[Line], rows: int, width: int) -> list[Line]:
    if len(lines) <= rows or rows < 1:
        return lines[: max(0, rows)]
    return [*lines[: rows - 1], clip_line([*lines[rows - 1], Span(" …")], width)]
