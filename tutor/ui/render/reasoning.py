"""How a model labelled a text: drawn for the app, and as figures for plain mode."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tutor.engine.model.figures import Bar, Bars, Figure, Lines
from tutor.engine.model.reasoning import Pull, Reasoning
from tutor.ui.render.figures import draw
from tutor.ui.render.figures.parts import arm_style, bar_text, number
from tutor.ui.render.text import (
    Line,
    Span,
    Style,
    at_most,
    cells,
    clip,
    clip_line,
    pad,
    paragraph,
    shown,
    wrap,
)
from tutor.wording import counted

TALL, WITH_WEIGHTS = 22, 50
"""The height from which there is room for blank lines, and the width for a column of weights."""
NUMBER, LONGEST_NAME, LONGEST_SIDE = 6, 20, 14
PLAIN_PULLS = 12
NO_WEIGHTS = "This model has no weights."
VOTERS = "The nearest training documents vote."
METHODS = {
    "weights": "Each pull is the cell times its weight.",
    "likelihoods": "This model has no weights. A pull is the log of how much likelier the cell is "
    "in one class than in the other.",
    "trees": "This model has no weights. A pull is how far the questions about a column moved the "
    "trees' vote.",
    "unknown": "This model has no weights to add up, so only the row is shown.",
}


class _Term(NamedTuple):
    name: str
    pull: float | None
    cell: float | None = None
    weight: float | None = None


def _terms(found: Reasoning, most: int) -> list[_Term]:
    """The rows of the sum. No more than `most` of them are about the cells that are not zero."""
    listed: Sequence[Pull] = found.pulls
    if found.used > min(most, len(listed)):
        listed = listed[: max(0, most - 1)]
    ordered = sorted(listed, key=lambda each: -(each.pull or 0))
    terms = [_Term(each.name, each.pull, each.cell, each.weight) for each in ordered]
    if hidden := found.used - len(listed):
        rest = found.rest + sum(each.pull or 0 for each in found.pulls[len(listed) :])
        terms.append(_Term(f"{hidden:,} more", None if found.total is None else rest))
    return terms + _closing_terms(found)


def _closing_terms(found: Reasoning) -> list[_Term]:
    if found.total is None:
        return []
    zeros = [_Term("zero cells", found.zeros)] if found.zeros else []
    return [*zeros, _Term("start", found.start), _Term("sum", found.total)]


def _amount(value: float, sign: str = "") -> str:
    if abs(value) >= 100:
        return f"{value:{sign}.0f}" if abs(value) < 1e5 else f"{value:{sign}.0e}"
    return number(value, 2, signed=bool(sign))


def _cell(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e5 else _amount(value)


def _chances(found: Reasoning) -> str:
    if found.label not in found.probabilities:
        return ""
    names = [found.label, *(n for n in (found.towards, found.against) if n != found.label)]
    return ", ".join(f"{name} {_percent(found.probabilities[name])}" for name in names)


def _percent(chance: float) -> str:
    """Rounding must not make a model look certain."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def row_text(found: Reasoning) -> str:
    return f"{found.used:,} of {counted(found.columns, 'column')} used"


def method_text(found: Reasoning) -> str:
    if found.ruled_out and found.total is None:
        return f"A probability of zero rules out {', '.join(found.ruled_out)}, so there is no sum."
    return METHODS[found.method]


def _token_spans(found: Reasoning) -> Line:
    line: Line = []
    for token in found.tokens:
        is_marked = token in found.without_column
        word = Span(f"({shown(token)})", "mark") if is_marked else Span(shown(token))
        line += [Span(" "), word]
    return line[1:] or [Span("no tokens", "faint")]


def reach(found: Iterable[Reasoning]) -> float:
    """The longest pull or sum. Arms with the same model share it as the scale of their bars."""
    terms = (term for each in found for term in _terms(each, len(each.pulls)))
    return max((abs(term.pull or 0) for term in terms), default=0)


def reasoning_lines(
    found: Reasoning, arm: int, longest: float, width: int, height: int
) -> list[Line]:
    """The label, the tokens, and the sum as a table with bars, in at most `height` rows."""
    label = [Span("Says "), Span(f" {shown(found.label)} ", "selected")]
    head = [clip_line([*label, Span(f"  {shown(_chances(found))}", "faint")], width)]
    gap: list[Line] = [[]] if height >= TALL else []
    # The tokens keep their rows, so that the table does not jump while the learner types.
    rows = 3 if gap else 2
    tokens = at_most(wrap(_token_spans(found), width), rows, width)
    head += [*gap, *tokens, *([] for _ in range(rows - len(tokens)))]
    head += [clip_line([Span(f"Row: {row_text(found)}", "faint")], width), *gap]
    if found.voters:
        votes = draw(Lines(found.voters, note=VOTERS), width, height - len(head))
        return head + [clip_line(line, width) for line in votes]
    note = []
    if gap or found.total is None:
        note = gap + paragraph(method_text(found), width, "faint")
    elif found.method != "weights":
        note = paragraph(NO_WEIGHTS, width, "faint")
    room = height - len(head) - len(note) - len(_closing_terms(found)) - 1
    terms = _terms(found, max(1, room))
    return head + _table(found, terms, longest, arm_style(arm), width) + note


def _table(
    found: Reasoning, terms: list[_Term], longest: float, colour: Style, width: int
) -> list[Line]:
    has_weights = found.method == "weights" and width >= WITH_WEIGHTS
    heads = ["cell", "weight"] if has_weights else ["cell"]
    spare = width - (NUMBER + 1) * (len(heads) + 1) + 1
    names = min(LONGEST_NAME, max(6, spare // 2))
    side = min(LONGEST_SIDE, max(1, (spare - names - 2) // 2))
    longest = max([0.01, longest, *(abs(term.pull or 0) for term in terms)])

    def row(name: str, numbers: list[str], style: Style) -> Span:
        first, *others = numbers
        texts = [first.rjust(NUMBER), *(text.rjust(NUMBER + 1) for text in others)]
        return Span(pad(shown(name), names) + "".join(texts) + " ", style)

    header = [row("column", heads, "faint")]
    if found.total is not None:
        against, towards = (clip(shown(name), side) for name in (found.against, found.towards))
        sides = " " * (side - cells(against)) + f"{against}│{pad(towards, side)}"
        header.append(Span(sides + "pull".rjust(NUMBER + 1), "faint"))
    lines = [header]
    for term in terms:
        is_sum = found.total is not None and term is terms[-1]
        style: Style = "strong" if is_sum else "faint" if term.cell is None else ""
        numbers = ["" if term.cell is None else _cell(term.cell)]
        if has_weights:
            numbers.append("" if term.weight is None else _amount(term.weight, "+"))
        line = [row(term.name, numbers, style)]
        if term.pull is not None:
            bar = bar_text(max(-1, min(round(term.pull, 2) / longest, 1)) * side)
            left, right = (bar, "") if term.pull < 0 else ("", bar)
            line += [Span(left.rjust(side), colour), Span("│", "faint")]
            line += [Span(right.ljust(side), colour)]
            line += [Span(_amount(term.pull, "+").rjust(NUMBER + 1), style)]
        lines.append(line)
    return [clip_line(line, width) for line in lines]


def reasoning_figures(found: Reasoning, arm: int, letter: str) -> list[Figure]:
    """The same, as figures that plain mode can draw or say."""
    lines = [("Model", f"{found.model}, trained on {found.trained_on}")]
    lines.append(("Tokens", " ".join(found.tokens) or "none"))
    if found.without_column:
        lines.append(("No column", " ".join(found.without_column)))
    lines.append(("Row", row_text(found)))
    if chances := _chances(found):
        lines.append(("Chances", chances))
    summary = Lines(tuple(lines), title=f"{letter} says {found.label}")
    if found.voters:
        return [summary, Lines(found.voters, note=VOTERS)]
    terms = _terms(found, PLAIN_PULLS)
    if found.total is None:
        row = tuple((term.name, "" if term.cell is None else _cell(term.cell)) for term in terms)
        return [summary, Lines(row, note=method_text(found))]
    bars = tuple(
        Bar(term.name, term.pull or 0, _amount(term.pull or 0, "+"), _working(term), arm)
        for term in terms
    )
    title = f"Pulls towards {found.towards} (+) and {found.against} (-)"
    return [summary, Bars(bars, title=title, note=method_text(found))]


def _working(term: _Term) -> str:
    if term.cell is None:
        return ""
    weight = "" if term.weight is None else f", weight {_amount(term.weight, '+')}"
    return f"cell {_cell(term.cell)}{weight}"
