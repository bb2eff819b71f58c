"""The reveal: what you said beside what happened, the picture, the reason, the notes."""

from tutor.course.pages import Mark, Reveal
from tutor.ui.app.views.base import Layout, View
from tutor.ui.app.views.fitting import capped, fitted, note_lines
from tutor.ui.render.figures import draw
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, Style, line_cells, shown, stacked, wrap

# A miss is the useful moment, so it has a colour of its own and not that of an error.
_MARKS: dict[Mark, Style] = {"right": "right", "fair": "right", "wrong": "surprise", "skipped": ""}


class RevealView(View):
    def __init__(self, page: Reveal) -> None:
        self.page = page

    def layout(self, width: int, height: int) -> Layout:
        page = self.page
        head, reason = headline(page, width), prose(page.explanation, width)
        notes = note_lines(page.notes, width)
        whole = stacked(head, capped(page.figures, width), reason, notes)
        asked = stacked(prose(page.question, width, "faint"), whole)
        if len(asked) <= height:
            return Layout(asked)
        # The reason must be in view. The notes go below the fold first, then the later figures.
        for count in range(len(page.figures), 0, -1):
            later = fitted(page.figures[count:], width, height - len(notes) - 1)
            for in_view in (notes, []):
                room = height - len(stacked(head, reason, in_view)) - 1
                if len(pictures := fitted(page.figures[:count], width, room)) <= room:
                    return Layout(stacked(head, pictures, reason, notes, later))
        room = height - len(stacked(head, reason)) - 1
        squeezed = draw(page.figures[0], width, room) if page.figures else []
        later = fitted(page.figures[1:], width, height - len(notes) - 1)
        return Layout(stacked(head, squeezed, reason, notes, later))


def headline(page: Reveal, width: int) -> list[Line]:
    said = [Span(shown(page.headline), "strong")]
    remark = [Span(shown(page.remark), _MARKS[page.mark])]
    together = wrap([*said, Span("  "), *remark], width)
    if len(together) > 1 and line_cells(said) <= width and line_cells(remark) <= width:
        return [said, remark]
    return together


def provenance(page: Reveal) -> str:
    """Where the result came from. Empty when nothing was run."""
    if page.experiment is None:
        return ""
    return "from the cache" if page.cached else f"computed in {max(0.1, page.seconds):.1f} s"


def details_lines(page: Reveal, width: int) -> list[Line]:
    """Everything about the run, with nothing cut for want of height."""
    setup = (page.setup,) if page.setup else ()
    return stacked(
        prose(page.question, width),
        headline(page, width),
        capped((*setup, *page.details, *page.figures), width),
        note_lines((*page.notes, *page.old_notes), width),
    )
