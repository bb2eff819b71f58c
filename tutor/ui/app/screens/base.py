"""What every screen has: a title, a body, notices, and a footer with the keys that work now."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from tutor.errors import TutorError, system_errors_explained
from tutor.ui.advice import error_for_app
from tutor.ui.app.widgets.controls import KeyBar, Scroller, key
from tutor.ui.app.widgets.text import Drawing, Panel, Words, spaced
from tutor.ui.app.widgets.waiting import StageList
from tutor.ui.render.text import Line, Span, Style, clip_line, line_cells, pad, paragraph, shown

if TYPE_CHECKING:
    from tutor.course.pages import Reveal
    from tutor.course.play.course import Course
    from tutor.engine.client.task import Task
    from tutor.engine.model.records import Experiment

T = TypeVar("T")
NARROWEST, LOWEST = 40, 10
WIDE = 120
"""From this width a screen has the class `-wide`, and may put its parts side by side."""
TALL = 32
"""From this height a screen has the class `-tall`."""
TOO_SMALL = f"Needs {NARROWEST}x{LOWEST}, best at 80x24. Or use --plain."


class Host(Protocol):
    """What the app offers its screens."""

    course: "Course"
    bench: "Experiment | None"

    def leave(self) -> None: ...

    def paint_soon(self) -> None: ...

    def open_lab(self, experiment: "Experiment | None" = None) -> None: ...

    def open_code(self, reveal: "Reveal") -> None: ...

    def open_trial(self, reveal: "Reveal") -> None: ...


class BaseScreen(Screen[None]):
    """A subclass yields its widgets from `body`, and lists its keys in `BINDINGS`.

    A TutorError from an action, or from one of the screen's handlers, becomes a notice.
    """

    HORIZONTAL_BREAKPOINTS = [(0, "-cramped"), (NARROWEST, "-narrow"), (WIDE, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (LOWEST, "-short"), (TALL, "-tall")]

    def __init__(self, heading: str, status: str = "") -> None:
        super().__init__()
        self._title_bar, self._notice_bar = Drawing(id="title"), Drawing(id="notices")
        self._notices: list[tuple[str, bool]] = []
        self._waits: set[asyncio.Task[None]] = set()
        self.set_title(heading, status)

    @property
    def tutor(self) -> Host:
        return cast(Host, self.app)

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= WIDE

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield self._title_bar
        with Vertical(id="main"):
            yield from self.body()
        yield self._notice_bar
        yield KeyBar()
        yield Words(TOO_SMALL, id="too-small")

    def set_title(self, heading: str, status: str = "", mark: Sequence[Span] = ()) -> None:
        """The heading stands on the left. The progress mark and the status stand on the right."""
        self.heading, self.status, self._mark = heading, status, list(mark)
        self._title_bar.show(self._draw_title)

    def _draw_title(self, width: int) -> list[Line]:
        """Every screen says so while each answer goes to the teacher."""
        submitter = self.tutor.course.submitter
        style: Style = "problem" if submitter.failure else "right"
        badge = [Span(f"  [{submitter.badge}]", style)] if submitter.badge else []
        title = _title(self.heading, self.status, self._mark, width - line_cells(badge))
        return [title + badge]

    def on_screen_resume(self) -> None:
        self.set_title(self.heading, self.status, self._mark)

    def warn(self, *notices: str) -> None:
        """Shows what went wrong above the footer, until the next key."""
        self._show_notices([*self._notices, *((text, True) for text in notices)])

    def tell(self, news: str) -> None:
        """As `warn`, for what went well."""
        self._show_notices([*self._notices, (news, False)])

    def clear_notices(self) -> None:
        self._show_notices([])

    def _show_notices(self, notices: list[tuple[str, bool]]) -> None:
        if notices != self._notices:
            self._notices = notices
            self.set_class(bool(notices), "with-notice")
            self._notice_bar.show(self._draw_notices)

    def _draw_notices(self, width: int) -> list[Line]:
        """They get at most half of the window."""
        lines, room = _notice_lines(self._notices, width), max(1, (self.app.size.height - 1) // 2)
        if len(lines) > room:
            lines[room - 1] = clip_line([*lines[room - 1], Span(" …", "problem")], width)
        return lines[:room]

    def on_resize(self) -> None:
        self._notice_bar.show(self._draw_notices)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns a TutorError into a notice."""
        try:
            with system_errors_explained():
                yield
        except TutorError as error:
            self.warn(error_for_app(error))

    async def _on_message(self, message: Message) -> None:
        with self.guarded():
            await super()._on_message(message)

    def _compositor_refresh(self) -> None:
        """Textual would draw every step of building a screen. The app paints the finished one."""
        if self._compositor._dirty_regions:
            self.tutor.paint_soon()
        self._compositor._dirty_regions.clear()
        self._dirty_widgets.clear()
        self.app._update_mouse_over(self)

    def close(self) -> None:
        self.tutor.leave()

    def close_and_call(self, then: Callable[[], object]) -> None:
        """`then` is called on the screen beneath, once this one has closed."""
        self.close()
        self.app.screen.call_later(then)

    def when_done(self, future: Future[Any], then: Callable[[], object]) -> None:
        """Calls `then` when the future is done, unless the screen has closed by then."""

        def call() -> None:
            with self.guarded():
                then()

        async def watch() -> None:
            done = asyncio.wrap_future(future)
            await asyncio.wait([done])
            if not done.cancelled():
                done.exception()  # Otherwise asyncio reports an error that nobody has read.
            self.call_later(call)

        task = asyncio.create_task(watch())
        self._waits.add(task)
        task.add_done_callback(self._waits.discard)

    def wait_for(self, work: "Task[T]", then: Callable[[T], object], doing: str = "") -> None:
        """Shows the work's progress, then hands `then` its result. Escape cancels it."""

        def finish() -> None:
            with self.guarded(), suppress(CancelledError):
                then(work.result())

        if work.ready.done():
            finish()
        else:
            self.app.push_screen(WaitingScreen(self.heading, work, finish, doing))

    def on_unmount(self) -> None:
        for task in self._waits:
            task.cancel()

    @property
    def scroller(self) -> Scroller | None:
        """The part that the scrolling keys move: the first one that has something out of view."""
        shown_ones = (each for each in self.query(Scroller) if each.region)
        return next((each for each in shown_ones if each.max_scroll_y), None)

    @property
    def has_more(self) -> bool:
        scroller = self.scroller
        return scroller is not None and scroller.has_more

    @property
    def text_in_view(self) -> str:
        return "\n".join(strip.text.rstrip() for strip in self._compositor.render_strips())


class TextScreen(BaseScreen):
    """Widgets to read, one under another."""

    AUTO_FOCUS = ""
    BINDINGS = [key("enter", "app.read_on", "more", "read on")]

    def __init__(self, heading: str, *parts: Widget, status: str = "") -> None:
        super().__init__(heading, status)
        self._parts = parts

    def body(self) -> ComposeResult:
        yield Scroller(*spaced(*self._parts))


class WaitingScreen(BaseScreen):
    BINDINGS = [key("escape", "cancel", "cancel", "stop the computation; nothing is lost")]

    def __init__(
        self, heading: str, work: "Task[object]", finish: Callable[[], object], doing: str
    ) -> None:
        super().__init__(heading)
        self._work, self._finish, self._doing = work, finish, doing

    def body(self) -> ComposeResult:
        yield Panel(self._doing or "Computing", StageList(self._work))

    def on_mount(self) -> None:
        self.when_done(self._work.ready, self._end)

    def on_screen_resume(self) -> None:
        self._end()

    def _end(self) -> None:
        # If the help is open on top, this waits until it has closed.
        if self._work.ready.done() and self.app.screen is self:
            self.app.pop_screen()
            self.app.screen.call_later(self._finish)

    def action_cancel(self) -> None:
        self._work.cancel()
        self.app.pop_screen()


def _title(heading: str, status: str, mark: Line, width: int) -> Line:
    words = [Span(shown(status), "faint")]
    right = [*mark, Span("  "), *words] if mark else words
    if line_cells(right) > width * 2 // 3:
        right = clip_line(words, width * 2 // 3)
    return [Span(pad(shown(heading), width - line_cells(right) - 1) + " ", "strong"), *right]


def _notice_lines(notices: list[tuple[str, bool]], width: int) -> list[Line]:
    lines: list[Line] = []
    for text, is_problem in notices:
        if is_problem:
            lines += paragraph(text, width, "problem", [Span("! ", "problem")])
        else:
            lines += paragraph(text, width, "right")
    return lines
