"""Opens the app quickly: the engine gets ready in a thread while Textual is imported."""

import gc
from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.course.course import Course
    from tutor.engine.client import Engine
    from tutor.ui.app import Opening


def prepare(engine: "Engine") -> Future[object]:
    """Done once the engine knows its plugins. With an empty cache that takes a worker."""
    ready: Future[object] = Future()
    ready.set_running_or_notify_cancel()

    def work() -> None:
        try:
            ready.set_result(engine.manifest())
        except BaseException as error:
            ready.set_exception(error)

    # A daemon, so that quitting never waits for it.
    Thread(target=work, name="prepare", daemon=True).start()
    return ready


def launch(course: "Course", opening: "Opening") -> int:
    """Runs the app to its end, and gives the exit status. `opening` should import its screens."""
    ready = prepare(course.engine)
    # Importing makes many objects and no garbage, so collecting meanwhile is wasted time.
    gc.disable()
    from tutor.ui.app import TutorApp

    app = TutorApp(course, ready, opening)
    gc.freeze()
    gc.enable()
    if error := app.run():
        raise error
    return app.return_code or 0
