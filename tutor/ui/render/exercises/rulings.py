"""What a check found, as styled lines."""

from tutor.engine.model.exercises import Ruling
from tutor.ui.render.text import Line, Span, Style, paragraph, stacked


def ruling_lines(ruling: Ruling, width: int) -> list[Line]:
    """The most useful part comes first, since a small window may show only that."""
    opening = Span("Passed. ", "right") if ruling.passed else Span("Not yet. ", "surprise")
    facts: list[tuple[str, str, Style]] = [
        (f"Line {ruling.line}", ruling.source, "code"),
        ("Python", ruling.error, "problem"),
        ("Input", "\n".join(ruling.given), "code"),
        ("Call", ruling.call, "code"),
        ("Yours", ruling.got, "a"),
        ("Expected", ruling.expected, "b"),
        ("Printed", "" if ruling.printed == ruling.got else ruling.printed, ""),
    ]
    # A known mistake's message says more than "not the expected one" does.
    is_replaced = ruling.advice and ruling.finding == "differs"
    words = [] if is_replaced else [ruling.message]
    return stacked(
        paragraph(" ".join([*words, ruling.advice]).strip(), width, lead=[opening]),
        [
            line
            for label, text, style in facts
            for line in paragraph(text, width, style, lead=[Span(f"{label:<9}", "faint")])
        ],
    )
