"""What the lab's screens share: replies that follow the keys, and work that can be cancelled."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import TypeVar

from tutor.engine.client.task import Task
from tutor.lab.lab import Lab
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.views.base import Key, View
from tutor.ui.app.views.waiting import WaitingView

T = TypeVar("T")


def is_waiting(frame: Frame) -> bool:
    return isinstance(frame.view, WaitingView)


def aside(frame: Frame, work: Task[T], then: Callable[[T], object]) -> None:
    """Shows the work's progress in place of the view, which comes back however the work ends."""
    if work.ready.done():
        then(work.result())
        return
    view = frame.view

    def cancel() -> None:
        work.cancel()
        frame.show(view)

    def finish() -> None:
        frame.show(view)
        try:
            value = work.result()
        except CancelledError:
            return
        then(value)

    frame.wait(work, finish, cancel=cancel)


def tell(frame: Frame, news: str) -> None:
    frame.news.append(news)


class LabFrame(Frame):
    """Its view may ask the lab's live worker while it is laid out: a reply draws it again."""

    def __init__(self, lab: Lab, heading: str, view: View | None = None) -> None:
        super().__init__(heading, view)
        self.lab = lab
        self._watched: set[Task[object]] = set()

    def own_keys(self) -> list[Key]:
        return super().keys()

    def keys(self) -> list[Key]:
        return [] if is_waiting(self) else self.own_keys()

    def active_keys(self) -> list[Key]:
        """The key bar is full enough without the glossary, which stays in the help."""
        return [k._replace(label="") if k.names == "g" else k for k in super().active_keys()]

    def watch_for(self, work: Task[object]) -> None:
        if work not in self._watched:
            self._watched = {each for each in self._watched if not each.ready.done()} | {work}
            self.when_done(work.ready, lambda: None)

    def redraw(self) -> None:
        # A screen beneath another would ask for its own trace, and take turns with the one on top.
        if self in self.app.screen_stack[:-1]:
            return
        before = self.lab.live.work
        super().redraw()
        for topic, work in self.lab.live.work.items():
            if work is not before.get(topic) or not work.ready.done():
                self.watch_for(work)
