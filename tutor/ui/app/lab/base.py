"""What the lab's screens share: they show replies that arrive after the key that asked for them."""

from collections.abc import Callable

from textual.timer import Timer

from tutor.engine.client.task import Task
from tutor.lab.lab import Lab
from tutor.ui.app.screens.base import LOWEST, TALL, BaseScreen
from tutor.ui.app.widgets.waiting import TICK

SMALL = 20
HEIGHTS = [(0, "-low"), (LOWEST, "-small"), (SMALL, "-short"), (TALL, "-tall")]
"""A screen that is `-small` keeps only its main part, and drops the frames."""


class LiveScreen(BaseScreen):
    """Its `draw` may ask the lab's live worker. Each reply makes it draw again."""

    VERTICAL_BREAKPOINTS = HEIGHTS

    def __init__(self, lab: Lab, heading: str) -> None:
        super().__init__(heading)
        self.lab = lab
        self._watched: set[Task[object]] = set()
        self._tick: Timer | None = None

    def draw(self) -> None:
        """Brings the widgets up to date."""

    def awaited(self) -> list[Task[object]]:
        """The work whose end changes what is shown."""
        return list(self.lab.live.work.values())

    def update(self) -> None:
        # A screen beneath another would ask for its own trace, and take turns with the one on top.
        if not self.is_active or not self.query_one_optional("#main"):
            return
        with self.guarded():
            self.draw()
        awaited = set(self.awaited())
        for work in awaited - self._watched:
            self.when_done(work.ready, self.take_reply)
        self._watched = awaited
        if self._tick:
            self._tick.stop()
        if not all(work.done for work in awaited):
            # Slow work gets to say what stage it is at.
            self._tick = self.set_timer(TICK, self.update)

    def take_reply(self) -> None:
        self.update()

    def on_screen_resume(self) -> None:
        self.update()

    def on_resize(self) -> None:
        self.update()


def back_on(screen: BaseScreen, call: Callable[[], object]) -> None:
    """Makes the call on `screen`, once the screen above it has closed."""

    def act() -> None:
        with screen.guarded():
            call()
        if isinstance(screen, LiveScreen):
            screen.update()

    screen.call_later(act)
