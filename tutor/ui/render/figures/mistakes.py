"""A pipeline's mistakes, in the words that all the faces share."""

from collections.abc import Sequence

from tutor.engine.export.documents import Mistake, MistakePage
from tutor.engine.model.figures import Lines
from tutor.engine.model.values import excerpt
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, shown
from tutor.wording import share

EXCERPT = 300


def summary_of(page: MistakePage) -> str:
    if page.problem:
        return page.problem
    text = f"Of the tested documents, {share(page.total, page.tested)} got a wrong label."
    if page.found < page.total:
        text += f" The search found {page.found:,} of them."
    return f"{text} {page.note}".strip()


def _sureness(mistake: Mistake) -> str:
    if mistake.confidence is not None:
        return f", {mistake.sureness} sure"
    return "" if mistake.margin is None else f", by a margin of {mistake.sureness}"


def reason_lines(mistake: Mistake) -> tuple[tuple[str, str], ...]:
    lines = (
        ("true", mistake.label),
        ("given", mistake.given + _sureness(mistake)),
        ("misled by", mistake.pulling(wrongly=True)),
        ("despite", mistake.pulling(wrongly=False)),
    )
    return tuple(line for line in lines if line[1])


def mistake_figure(mistake: Mistake) -> Lines:
    lines = (("text", excerpt(mistake.text, EXCERPT)), *reason_lines(mistake))
    return Lines(lines, title=f"Document {mistake.document:,}")


def mistake_table(mistakes: Sequence[Mistake], width: int) -> list[Line]:
    """A header, and a line for each mistake."""
    is_margin = any(each.margin is not None for each in mistakes)
    rows = [("margin" if is_margin else "sure", "true", "given", "text")]
    rows += [
        (each.sureness, shown(each.label), shown(each.given), shown(excerpt(each.text, width)))
        for each in mistakes
    ]
    sure, true, given = (min(width // 5, max(cells(row[n]) for row in rows)) for n in range(3))
    texts = [
        f"{pad(row[0], sure, right=True)}  {pad(row[1], true)}  {pad(row[2], given)}  {row[3]}"
        for row in rows
    ]
    return [clip_line([Span(text, "" if n else "faint")], width) for n, text in enumerate(texts)]
