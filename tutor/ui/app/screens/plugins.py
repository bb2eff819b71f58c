"""The plugin browser: a list that typing searches, and a page for each plugin."""

from functools import cache, partial

from textual.app import ComposeResult
from textual.widgets import Input, OptionList

from tutor.course.play.course import Course
from tutor.course.play.examples import Specimen
from tutor.engine.client.task import Task
from tutor.engine.model.figures import Figure
from tutor.engine.model.manifest import PluginInfo
from tutor.errors import TutorError
from tutor.ui.app.screens.base import BaseScreen
from tutor.ui.app.widgets.controls import Picklist, Scroller, TextField, divider, entry, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, spaced
from tutor.ui.render import plugins
from tutor.ui.render.fitting import capped
from tutor.ui.render.text import Line, paragraph

EXAMPLE_ROWS = 10


class _Search(TextField):
    BINDINGS = [key("enter", "submit", "open", "see its options and its worked example")]


class PluginsScreen(BaseScreen):
    BINDINGS = [
        key("up", "move('cursor_up')", help="choose a plugin"),
        key("down", "move('cursor_down')", help="choose a plugin"),
        key("pageup", "move('page_up')"),
        key("pagedown", "move('page_down')"),
    ]

    def __init__(self, course: Course) -> None:
        self._course, self._manifest = course, course.engine.manifest()
        super().__init__("Plugins", f"{len(self._manifest.entries)} loaded")
        self._found: list[PluginInfo] = []
        self._list = Picklist(classes="filling")
        self._list.can_focus = False

    def body(self) -> ComposeResult:
        yield Panel("Search", _Search(placeholder="Type to search"), classes="search")
        yield self._list

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def _search(self, query: str) -> None:
        found = self._found = plugins.matching(self._manifest.entries, query)
        rows = cache(partial(plugins.rows, found))

        def row(index: int, width: int) -> list[Line]:
            return [rows(width)[index]]

        options = [entry(partial(row, index), str(index)) for index in range(len(found))]
        if self._manifest.problems and not query:
            options.insert(0, divider(partial(plugins.problem_lines, self._manifest)))
        self._list.fill(options or [divider(partial(paragraph, "No plugin matches."))])

    async def action_move(self, how: str) -> None:
        await self._list.run_action(how)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.push_screen(PluginScreen(self._course, self._found[int(event.option_id or 0)]))


class PluginScreen(BaseScreen):
    """All about one plugin. Its example is computed while the rest is read."""

    BINDINGS = [key("enter", "learn", "its lesson", "predict what it does, on real data")]

    def __init__(self, course: Course, plugin: PluginInfo) -> None:
        super().__init__(plugin.name)
        self._course, self._plugin = course, plugin
        self._lesson = plugins.lesson_name(plugin, course.engine.manifest())
        self._work: Task[tuple[Figure, ...]] | None = None
        self._example = Words("Running it ...", "faint")

    def body(self) -> ComposeResult:
        yield Scroller(*spaced(*self._parts()))

    def _parts(self) -> ComposeResult:
        yield Drawing(partial(plugins.heading_lines, self._plugin))
        try:
            job = Specimen(self._plugin).example()
        except TutorError as error:
            yield Words(f"There is no example: {error}", "problem")
            job = None
        if job:
            heading = Drawing(partial(plugins.example_heading, job))
            yield Panel("", *spaced(heading, self._example))
            self._work = plugins.start_example(self._course.engine, job)
            self.when_done(self._work.ready, self._show_example)
        yield Drawing(partial(plugins.help_lines, self._plugin))

    def on_unmount(self) -> None:
        if self._work:
            self._work.cancel()

    def _show_example(self) -> None:
        assert self._work
        try:
            self._example.show(partial(capped, self._work.result(), cap=EXAMPLE_ROWS))
        except TutorError as error:
            self._example.say(str(error), "problem")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "learn" or bool(self._lesson)

    def action_learn(self) -> None:
        from tutor.ui.app.screens.lesson import LessonScreen

        self.app.push_screen(LessonScreen(self._course.open(self._lesson)))
