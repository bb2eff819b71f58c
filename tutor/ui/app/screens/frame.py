"""What every screen has: a title, a view that scrolls, notices, and the keys that work now."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tutor.engine.client.task import Task
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.app.views.base import Key, Layout, View, key_lines
from tutor.ui.app.views.field import LONGEST
from tutor.ui.app.views.reading import TextView
from tutor.ui.app.views.scroll import CUES, Scroll
from tutor.ui.app.views.waiting import WaitingView
from tutor.ui.app.widgets.rows import Rows, column
from tutor.ui.render.text import Line, Span, cells, clip, paragraph, shown, unstyled

if TYPE_CHECKING:
    from tutor.ui.app.tutor_app import TutorApp

NARROWEST, LOWEST = 40, 10
LEAST_ABOVE_FOOTER = 2 + CUES
"""The rows for the title, one line of the view, and the cues that there is more."""
TICK = 0.25
WHEEL = 3


class Frame(Screen[None]):
    """Shows one view at a time. The screen is redrawn after every key, click and wait."""

    def __init__(self, heading: str, view: View | None = None) -> None:
        super().__init__()
        self.heading, self.status = heading, ""
        self.view = view or TextView(lambda width: [])
        self.scroll = Scroll()
        self.notices: list[str] = []
        """Shown above the keys until the next key is pressed."""
        self.news: list[str] = []
        """As `notices`, for what went well."""
        self._head, self._body, self._foot = Rows("head"), Rows("body"), Rows("foot")
        self._waits: set[asyncio.Task[None]] = set()

    @property
    def tutor(self) -> "TutorApp":
        return cast("TutorApp", self.app)

    def compose(self) -> ComposeResult:
        yield from (self._head, self._body, self._foot)

    def keys(self) -> list[Key]:
        """The screen's own keys. The view's come before them, and the app's after."""
        return [Key("escape", "close", self.close, "go back to where you were")]

    def close(self) -> None:
        self.tutor.leave()

    def show(self, view: View) -> None:
        if view is not self.view:
            self.view, self.scroll = view, Scroll()

    def wait(
        self,
        work: Task[object],
        then: Callable[[], object],
        said: str = "",
        cancel: Callable[[], object] | None = None,
    ) -> None:
        """Shows the work's progress. Calls `then` when it ends, unless the view has changed."""
        view = WaitingView(work, said, cancel or work.cancel)
        self.show(view)
        self.when_done(work.ready, lambda: self.view is view and then())

    def when_done(self, future: Future[Any], then: Callable[[], object]) -> None:
        async def watch() -> None:
            done = asyncio.wrap_future(future)
            while not (await asyncio.wait([done], timeout=TICK))[0]:
                self.redraw()
            done.exception()
            self.call_later(self.act, then)

        task = asyncio.create_task(watch())
        self._waits.add(task)
        task.add_done_callback(self._waits.discard)

    def act(self, action: Callable[[], object]) -> None:
        """Does something for the learner, and shows what came of it."""
        try:
            with system_errors_explained():
                action()
        except TutorError as error:
            self.notices.append(str(error))
        self.redraw()

    def active_keys(self) -> list[Key]:
        """Each key that works now. Of two with one name, the first wins."""
        keys: dict[str, Key] = {}
        for key in (*self.view.keys(), *self.keys(), *self.tutor.keys(self)):
            name = key.names.split()[0]
            if not (self.view.typing and len(name) == 1 and name != "?"):
                keys.setdefault(name, key)
        return list(keys.values())

    def press(self, name: str) -> None:
        self.notices.clear()
        self.news.clear()
        self.act(partial(self._dispatch, name))

    def _dispatch(self, name: str) -> None:
        self.scroll.following = True
        if self.view.press(name):
            return
        for key in self.active_keys():
            if key.run and ("space" if name == " " else name) in key.names.split():
                key.run()
                return
        page, far = max(1, self.scroll.page - 1), self.scroll.top + self.scroll.below
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -far, "end": far}
        if rows := (steps | {"pageup": -page, "pagedown": page, " ": page}).get(name):
            self.scroll.by(rows)

    def page_down(self) -> Key:
        """For `enter` while there is more below, so that nobody passes a page half read."""
        return Key("enter space", "more", partial(self._dispatch, "pagedown"), "read on")

    def paste(self, text: str) -> None:
        """Pasted text is only ever text: it presses no keys."""
        if self.view.typing:
            self.notices.clear()
            self.act(partial(self._take_paste, " ".join(text.split())))

    def _take_paste(self, text: str) -> None:
        if len(text) > LONGEST:
            self.notices.append(f"The paste was cut: a line holds {LONGEST:,} characters.")
        if text:
            self.view.paste(text[:LONGEST])

    def body_text(self) -> str:
        return unstyled(self._body.rows)

    def redraw(self) -> None:
        size = self.app.size
        indent, width = column(size.width)
        if size.width < NARROWEST or size.height < LOWEST:
            need = f"Needs {NARROWEST}x{LOWEST}, best at 80x24. Or use --plain."
            self._head.show([], 0)
            self._body.show(paragraph(need, size.width), 0)
            self._foot.show([], 0)
            return
        # The keys depend on what is in view, and the room for the view on the keys.
        foot = self._footer(width, size.height)
        for _ in range(2):
            height = size.height - 1 - len(foot)
            body = self.scroll.window(self._layout_view(width, height - CUES), height)
            rows, foot = len(foot), self._footer(width, size.height)
            if len(foot) == rows:
                break
        self._foot.styles.height = len(foot)
        self._head.show([self._title(width)], indent)
        self._body.show(body, indent)
        self._foot.show(foot, indent)

    def _layout_view(self, width: int, height: int) -> Layout:
        """A view may look at a file as it is drawn, and that file may have gone."""
        try:
            with system_errors_explained():
                return self.view.layout(width, height)
        except TutorError as error:
            return Layout(paragraph(str(error), width, "problem"))

    def _title(self, width: int) -> Line:
        status = clip(shown(self.status), width * 2 // 3)
        heading = clip(shown(self.heading), width - cells(status) - 3)
        rule = " " + "─" * (width - cells(heading + status) - 1 - bool(status))
        return [Span(heading, "strong"), Span(f"{rule} {status}".rstrip(), "faint")]

    def _footer(self, width: int, height: int) -> list[Line]:
        lead = [Span("! ", "problem")]
        notices = [
            line for text in self.notices for line in paragraph(text, width, "problem", lead)
        ]
        notices += [line for text in self.news for line in paragraph(text, width, "right")]
        keys = key_lines(self.active_keys(), width)
        spare = height - LEAST_ABOVE_FOOTER - len(keys)
        return notices[: max(1, min(height // 2, spare))] + keys

    def on_resize(self) -> None:
        self.scroll.following = True
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_unmount(self) -> None:
        for task in self._waits:
            task.cancel()

    def on_rows_clicked(self, click: Rows.Clicked) -> None:
        if not self.is_active:
            return
        if click.key:
            self.press(click.key)
        elif click.rows is self._body and (row := self.scroll.row(click.y)) is not None:
            self.act(partial(self.view.click, row))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.act(partial(self.scroll.by, WHEEL))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.act(partial(self.scroll.by, -WHEEL))
