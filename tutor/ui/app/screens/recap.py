"""The recap of one lesson, to read or to save as Markdown."""

from tutor.course.review.recap import Recap, RecapEntry, exercises_told, save_here, told
from tutor.ui.app.screens.base import TextScreen
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.text import Panel, Prose, Words


def _box(number: int, entry: RecapEntry) -> Panel:
    story = Prose("\n\n".join(filter(None, told(entry))))
    setup = Words(entry.first.setup, "faint")
    return Panel(f"Question {number}", setup, story, classes=entry.first.mark)


class RecapScreen(TextScreen):
    BINDINGS = [key("e", "export", "export", "save it as Markdown, in the current folder")]

    def __init__(self, recap: Recap) -> None:
        boxes = [_box(number, entry) for number, entry in enumerate(recap.entries, 1)]
        if recap.exercises:
            boxes.append(Panel("Exercises", Prose(exercises_told(recap))))
        super().__init__(f"Recap: {recap.title}", Prose(recap.summary), *boxes)
        self._recap = recap

    def action_export(self) -> None:
        self.tell(f"Saved as {save_here(self._recap)}")
