"""Pages with nothing to answer: prose and figures, trouble, and the end of a lesson."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tutor.course.pages import Consent, Finished, Reading, Trouble
from tutor.ui.app.views.base import Layout, View
from tutor.ui.app.views.fitting import capped, fitted, note_lines
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, paragraph, stacked


class TextView(View):
    """Whatever lines a function makes for a width."""

    def __init__(self, lines: Callable[[int], Sequence[Line]]) -> None:
        self._lines = lines

    def layout(self, width: int, height: int) -> Layout:
        return Layout(self._lines(width))


class ReadingView(View):
    def __init__(self, page: Reading) -> None:
        self.page = page
        self.cut = False
        """Whether the figures had to leave something out."""

    def layout(self, width: int, height: int) -> Layout:
        text, notes = prose(self.page.text, width), note_lines(self.page.notes, width)
        figures = fitted(self.page.figures, width, height - len(stacked(text, notes)) - 1)
        self.cut = figures != capped(self.page.figures, width)
        return Layout(stacked(text, figures, notes))


class FinishedView(View):
    """The end of a lesson on one screen, so that enter goes on. Its recap has whatever is cut."""

    def __init__(self, page: Finished) -> None:
        self.page = page

    def layout(self, width: int, height: int) -> Layout:
        surprises, lines = self.page.surprises, finished_lines(self.page, width)
        for kept in reversed(range(len(surprises))):
            if len(lines) <= height:
                break
            rest = f"... and {len(surprises) - kept} more, in the recap."
            lines = stacked(
                finished_lines(replace(self.page, surprises=surprises[:kept]), width),
                paragraph(rest if kept else "The recap has your surprises.", width, "faint"),
            )
        return Layout(lines)


def trouble_lines(page: Trouble, width: int) -> list[Line]:
    if page.cancelled:
        return paragraph(page.message, min(width, MEASURE), "strong")
    heading = [[Span("The run did not finish.", "problem")]]
    return stacked(heading, paragraph(page.message, min(width, MEASURE)))


def consent_lines(page: Consent, width: int) -> list[Line]:
    width = min(width, MEASURE)
    return stacked(
        paragraph("This lesson asks to read what is not its own:", width, "strong"),
        [line for name in page.files for line in paragraph(name, width, lead=[Span("• ")])],
        paragraph(
            "Nothing has been read yet. What the lesson shows of it may be saved in your "
            "progress, and so in any progress file that you hand in. Allow this only if you "
            "trust the lesson. If you do not allow it, this page is skipped.",
            width,
        ),
    )


def finished_lines(page: Finished, width: int) -> list[Line]:
    return stacked(
        paragraph(f"Finished: {page.title}", width, "right"),
        paragraph(page.summary, min(width, MEASURE)),
        [[Span("What surprised you", "strong")]] if page.surprises else [],
        *(
            prose(question, width, lead=[Span("• ")])
            + paragraph(headline, min(width, MEASURE), "surprise", [Span("  ")])
            for question, headline in page.surprises
        ),
    )
