"""A bar for each arm's mean score; for a pair, the gap's interval and the verdict in words."""

from statistics import fmean

from tutor.engine.model.figures import Splits
from tutor.engine.model.values import change, change_range
from tutor.ui.render.figures.parts import NONE, CellRow, Scale, apart, arm_style, bar_text, number
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, shown, wrap

LONGEST_BAR, SHORTEST_BAR = 60, 9
ROOMY = 84
"""In a narrower window, rows are too scarce to spend one above the gap."""
LEAST_REACH = 0.02
"""The gap's axis goes at least this far from zero, so that a tiny gap is not drawn large."""
GAP, VERDICT = "B minus A", "Verdict"
VERDICTS = {
    "a": ("A wins.", "The interval is below 0."),
    "b": ("B wins.", "The interval is above 0."),
    "too_close": ("Too close to call.", "The interval includes 0."),
}


def draw(figure: Splits, width: int, height: int) -> list[Line]:
    series = [one for one in figure.series if one.values]
    if not series:
        return NONE
    labels = max(cells(shown(one.label)) for one in series)
    ends, gap_text = "", "+0.000"
    if figure.interval:
        labels = max(labels, len(GAP))
        ends = f"  ({change_range(*figure.interval)})"
        gap_text = f"{change(figure.gap).text:>6}"
    labels = min(labels, width // 3)
    size = min(LONGEST_BAR, max(SHORTEST_BAR, width - labels - len(f"    {gap_text}{ends}")))

    def label(text: str) -> str:
        return pad(shown(text), labels) + "  "

    lines: list[Line] = []
    for one in series:
        score, style = one.mean, arm_style(one.arm or 0)
        bar = bar_text(min(max(score, 0), 1) * size)
        track = Span("·" * (size - len(bar)), "faint")
        value = Span(f"  {number(score):>6}", "strong")
        lines.append([Span(label(one.label), style), Span(bar, style), track, value])
    if figure.interval and series == list(figure.series):
        gap, value = figure.gap, Span(f"  {gap_text}", "strong")
        lines.append([Span(label(GAP)), *_axis(gap, figure.interval, size), value, Span(ends)])
        verdict, reason = VERDICTS[figure.verdict]
        lead, said = [Span(label(VERDICT))], [Span(verdict, "strong"), Span(f" {reason}")]
        together = wrap([*said, Span(f" {tally(figure)}")], width, lead)
        if len(together) == 1 or not tally(figure):
            lines += together
        else:
            lines += wrap(said, width, lead) + wrap([Span(tally(figure))], width, [Span(label(""))])
    if len(series) == 2:
        if figure.interval and width >= ROOMY and height >= len(lines) + 2:
            lines.insert(2, [])
        lines[:2] = apart(lines[:2], height > len(lines))
    return [clip_line(line, width) for line in lines[: max(height, len(series))]]


def tally(figure: Splits) -> str:
    """On how many splits the arm with the higher mean is ahead. Empty for a single test."""
    gaps = figure.differences
    if len(gaps) < 2:
        return ""
    if not any(gaps):
        return f"They tie on all {len(gaps)} splits."
    if fmean(gaps) < 0:
        return f"A leads on {sum(gap < 0 for gap in gaps)} of {len(gaps)} splits."
    return f"B leads on {sum(gap > 0 for gap in gaps)} of {len(gaps)} splits."


def _axis(gap: float, interval: tuple[float, float], size: int) -> Line:
    """Zero is in the middle. A's side is on the left, and B's on the right."""
    reach = max(LEAST_REACH, abs(gap), *map(abs, interval))
    # An odd number of cells, so that one of them is the middle.
    scale = Scale((-reach, reach), size if size % 2 else size - 1)
    start, end, zero = scale(interval[0]), scale(interval[1]), scale(0)
    # Rounding to cells must not put an interval on the zero that it clears.
    if interval[0] > 0:
        start, end = max(start, zero + 1), max(end, zero + 1)
    elif interval[1] < 0:
        start, end = min(start, zero - 1), min(end, zero - 1)
    else:
        start, end = min(start, zero - 1), max(end, zero + 1)
    row = CellRow(size)
    for at in range(start, end + 1):
        row.put(at, "─", "c")
    row.put(start, "├", "c")
    row.put(end, "┤", "c")
    row.put(min(max(scale(gap), start), end), "●", "c")
    row.put(zero, "0", "strong")
    return row.line()
