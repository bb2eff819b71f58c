"""The plugin browser: a list that typing searches, and a page for each plugin."""

from collections.abc import Callable

from tutor.course.play.course import Course
from tutor.course.play.examples import Specimen
from tutor.engine.client.task import Task
from tutor.engine.model.figures import Figure
from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.records import Job
from tutor.errors import TutorError
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.field import Field
from tutor.ui.app.views.fitting import capped
from tutor.ui.app.views.menu import Menu
from tutor.ui.app.views.reading import TextView
from tutor.ui.render import plugins
from tutor.ui.render.text import Line, Span, paragraph, stacked

EXAMPLE_ROWS = 10


class PluginsView(View):
    typing = True

    def __init__(self, manifest: Manifest, choose: Callable[[PluginInfo], None]) -> None:
        self._manifest, self._choose, self._search = manifest, choose, Field()
        self._top = 0
        self._filter()

    def _filter(self) -> None:
        self._found = plugins.matching(self._manifest.entries, self._search.text)
        self._menu = Menu(len(self._found), 0)

    def press(self, key: str) -> bool:
        if key in ("up", "down"):
            return self._menu.press(key)
        before, taken = self._search.text, self._search.press(key)
        if self._search.text != before:
            self._filter()
        return taken

    def click(self, row: int) -> None:
        if (index := self._menu.at(row - self._top)) is not None:
            self._menu.selected = index
            self._open()

    def _open(self) -> None:
        self._choose(self._found[self._menu.selected or 0])

    def keys(self) -> list[Key]:
        keys = [Key("enter", "open", self._open, "see its options and its worked example")]
        return [*keys, Key("up down", "", None, "choose a plugin")] if self._found else []

    def layout(self, width: int, height: int) -> Layout:
        problems = [] if self._search.text else plugins.problem_lines(self._manifest, width)
        top = [*problems, []] if problems else []
        self._top = len(top)
        foot = self._search.lines(width, [Span("Type to search: ")])
        if not self._found:
            return Layout([*top, [Span("No plugin matches.")]], foot=foot)
        rows, focus, _ = self._menu.layout([[row] for row in plugins.rows(self._found, width - 2)])
        start = focus.start + len(top) if focus.start else 0
        return Layout([*top, *rows], range(start, focus.stop + len(top)), foot)


class PluginsScreen(Frame):
    def __init__(self, course: Course) -> None:
        manifest = course.engine.manifest()
        view = PluginsView(manifest, lambda entry: self._open(course, entry))
        super().__init__("Plugins", view)
        self.status = f"{len(manifest.entries)} loaded"

    def _open(self, course: Course, entry: PluginInfo) -> None:
        self.app.push_screen(PluginScreen(course, entry))


class PluginScreen(Frame):
    """All about one plugin. Its example is computed while the rest is read."""

    def __init__(self, course: Course, entry: PluginInfo) -> None:
        super().__init__(entry.name, TextView(self._lines))
        self._course, self._entry = course, entry
        self._lesson = plugins.lesson_name(entry, course.engine.manifest())
        self._job: Job | None = None
        self._work: Task[tuple[Figure, ...]] | None = None
        self._figures: tuple[Figure, ...] = ()
        self._trouble = ""

    def on_mount(self) -> None:
        try:
            self._job = Specimen(self._entry).example()
        except TutorError as error:
            self._trouble = f"There is no example: {error}"
        if self._job:
            self._work = plugins.start_example(self._course.engine, self._job)
            self.when_done(self._work.ready, self._finish)

    def on_unmount(self) -> None:
        if self._work:
            self._work.cancel()

    def _finish(self) -> None:
        assert self._work
        try:
            self._figures = self._work.result()
        except TutorError as error:
            self._trouble = str(error)

    def _lines(self, width: int) -> list[Line]:
        waiting = self._job and not (self._figures or self._trouble)
        return stacked(
            plugins.heading_lines(self._entry, width),
            plugins.example_heading(self._job, width) if self._job else [],
            paragraph("Running it ...", width, "faint") if waiting else [],
            capped(self._figures, width, EXAMPLE_ROWS),
            paragraph(self._trouble, width, "problem"),
            plugins.help_lines(self._entry, width),
        )

    def _learn(self) -> None:
        from tutor.ui.app.screens.lesson import LessonScreen

        self.app.push_screen(LessonScreen(self._course.open(self._lesson)))

    def keys(self) -> list[Key]:
        learn = Key("enter", "its lesson", self._learn, "predict what it does, on real data")
        return [*[learn] * bool(self._lesson), *super().keys()]
