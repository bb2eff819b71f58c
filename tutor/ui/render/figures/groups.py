"""Words under heads, in columns: `be <- is was are were`."""

import math
from itertools import accumulate

from tutor.engine.model.figures import Group, Groups
from tutor.ui.render.figures.parts import NONE, more
from tutor.ui.render.text import Line, Span, cells, clip, line_cells, pad, pad_line, shown, wrap

GAP = 3
COLUMN = 36
"""Wide enough for a head and a handful of members."""


def draw(figure: Groups, width: int, height: int) -> list[Line]:
    groups, total = figure.groups, max(figure.total, len(figure.groups))
    if not total:
        return [] if figure.note else NONE
    if not groups:
        return [[more(total, shown(figure.noun))]]
    height = max(height, 2)
    if len(groups) <= 3 and len(groups) <= _rows_left(height, groups, total):
        across = 1
    else:
        longest = max(cells(" ".join((g.head, figure.link, *g.members))) + 4 for g in groups)
        across = max(1, (width + GAP) // (min(COLUMN, longest) + GAP))
        if len(groups) < height < 100 and longest > (width + GAP) // across - GAP:
            across = 1
    room = (width + GAP) // across - GAP
    if total > len(groups) or len(groups) > across * height:
        groups = groups[: across * height - 1]
    depth = max(1, _rows_left(height, groups, total) // len(groups)) if across == 1 else 1
    entries: list[Line] = []
    for index, group in enumerate(groups):
        heads = min(room // 2, max(cells(shown(g.head)) for g in groups[index % across :: across]))
        lead = [Span(pad(shown(group.head), heads), "strong")]
        if group.members:
            lead.append(Span(f" {shown(figure.link)} " if figure.link else "  ", "faint"))
        entries += _members(group, room, depth, lead if heads else [])
    if total > len(groups):
        entries.append([more(total - len(groups), shown(figure.noun))])
    return [
        [
            span
            for entry in entries[row * across : (row + 1) * across]
            for span in (Span(" " * GAP), *pad_line(entry, room))
        ][1:]
        for row in range(math.ceil(len(entries) / across))
    ]


def _rows_left(height: int, groups: tuple[Group, ...], total: int) -> int:
    """The count of those that are not shown takes a row."""
    return height - 1 if total > len(groups) else height


def _members(group: Group, width: int, depth: int, lead: Line) -> list[Line]:
    """As many whole members as fit in `depth` lines, and a count of the rest."""
    room = width - line_cells(lead)
    words = [shown(member) for member in group.members[: depth * room // 2]]
    separator = ", " if any(" " in word for word in words) else " "
    # Wrapping is slow, so the words that could never fit go first.
    ends = accumulate(map(cells, words))
    words = words[: 1 + sum(end <= depth * room for end in ends)]
    while True:
        rest = group.size - len(words)
        tail = f" +{rest:,}" if rest > 0 else ""
        text = clip(words[0], room - len(tail)) if len(words) == 1 else separator.join(words)
        lines = wrap([Span(text), Span(tail, "faint")], width, lead)
        if len(lines) <= depth or len(words) <= 1:
            return lines[:depth]
        words.pop()
