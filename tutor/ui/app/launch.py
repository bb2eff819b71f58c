"""Opens the app quickly: the engine gets ready in a thread while Textual is imported."""

import gc
from typing import TYPE_CHECKING

from tutor.engine.client.task import Task

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tutor.course.play.course import Course
    from tutor.ui.app.screens.base import BaseScreen
    from tutor.ui.app.tutor_app import Opening


def launch(course: "Course", opening: "Opening") -> int:
    """Runs the app to its end, and gives the exit status. `opening` should import its screens."""
    # With an empty cache, learning what plugins there are takes a worker.
    ready = Task.in_thread(course.engine.manifest)
    # Importing makes many objects and no garbage, so collecting meanwhile is wasted time.
    gc.disable()
    from tutor.ui.app.tutor_app import TutorApp

    def first_screens() -> "Sequence[BaseScreen]":
        try:
            return opening()
        finally:
            gc.freeze()
            gc.enable()

    app = TutorApp(course, ready, first_screens)
    if error := app.run():
        raise error
    return app.return_code or 0
