"""Keeps keys in order when they arrive faster than the screens change.

Textual hands a key to whatever has the focus at that moment. On a slow line several keys arrive
together, and the second would reach the screen that the first is about to close.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

LONGEST_WAIT = 2.0
"""Seconds. An app that never comes to rest must still take keys."""
FEWEST_TURNS = 1000
"""A busy machine can use up those seconds in one turn. The app gets these turns all the same."""
EAGER_TURNS = 50
"""Most work ends within this many turns of the event loop. After that, it is polled slowly."""


class CaughtUp(events.Event):
    """Waits in line with the keys, and calls `tell` when its turn comes."""

    def __init__(self, tell: Callable[[], object]) -> None:
        super().__init__()
        self.tell = tell


def _is_idle(pump: MessagePump) -> bool:
    """Whether it has no message, and is not in the middle of one."""
    return pump._message_queue.empty() and bool(pump._message_queue.ready_event._waiters)


def is_at_rest(app: App[Any], *, laid_out: bool = True) -> bool:
    """Whether the top screen has dealt with all its messages, and has placed its widgets."""
    if not app.screen_stack:
        return True
    screen = app.screen
    if laid_out and (screen._layout_required or screen._scroll_required or screen._callbacks):
        return False
    return _is_idle(app) and all(map(_is_idle, screen.walk_children(with_self=True)))


async def come_to_rest(
    app: App[Any],
    *,
    laid_out: bool = True,
    seconds: float = LONGEST_WAIT,
    fewest_turns: int = FEWEST_TURNS,
) -> None:
    deadline, turns = time.monotonic() + seconds, 0
    while app.is_running and not is_at_rest(app, laid_out=laid_out):
        if time.monotonic() > deadline and turns >= fewest_turns:
            return
        turns += 1
        await asyncio.sleep(0 if turns < EAGER_TURNS else 0.002)


class Typeahead:
    """Hands on each key only when the app has finished with the one before."""

    def __init__(self, app: App[Any], is_text: Callable[[events.Event], bool]) -> None:
        """`is_text` says that an event only adds to a field, so it need not wait for the layout."""
        self._app, self._is_text = app, is_text
        self.waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self.released: events.Event | None = None
        """The event whose turn it is."""

    async def run(self) -> None:
        while True:
            event = await self.waiting.get()
            await come_to_rest(self._app, laid_out=False)
            if isinstance(event, CaughtUp):
                event.tell()
            else:
                if not self._is_text(event):
                    await come_to_rest(self._app)
                self.released = event
                self._app.post_message(event)
            self.waiting.task_done()
