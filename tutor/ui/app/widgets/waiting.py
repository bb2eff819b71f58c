"""A progress bar with named stages. It moves only when the work does."""

from typing import TYPE_CHECKING

from tutor.engine.model.records import Progress
from tutor.ui.app.widgets.text import Drawing
from tutor.ui.render.figures.finished_splits import split_lines
from tutor.ui.render.text import Line, Span, clip_line, shown, stacked

if TYPE_CHECKING:
    from tutor.engine.client.task import Task

BAR = 40
REMEMBERED = 5
TICK = 0.25


class StageList(Drawing):
    def __init__(
        self, work: "Task[object]", earlier: int = REMEMBERED, *, shows_splits: bool = False
    ) -> None:
        """It lists up to that many `earlier` stages."""
        super().__init__()
        self._work, self._earlier, self._shows_splits = work, earlier, shows_splits
        self._seen: Progress | None = None
        self._stages: list[str] = []

    def on_mount(self) -> None:
        self._look()
        self.set_interval(TICK, self._look)

    def _look(self) -> None:
        progress = self._work.progress or Progress("Starting")
        if progress == self._seen:
            return
        self._seen = progress
        if self._work.progress and progress.stage not in self._stages[-1:]:
            self._stages.append(progress.stage)
        earlier = self._stages[-self._earlier - 1 : -1]
        splits = progress.splits if self._shows_splits else ()
        self.show(
            lambda width: stacked(stage_lines(progress, earlier, width), split_lines(splits, width))
        )


def stage_lines(progress: Progress, earlier: list[str], width: int) -> list[Line]:
    stages = [[Span(f"  {shown(stage)}", "faint")] for stage in earlier]
    stages.append([Span("› ", "key"), Span(f"{shown(progress.stage)} ...")])
    lines = stacked([_bar(progress, min(BAR, width // 2))], stages)
    return [clip_line(line, width) for line in lines]


def _bar(progress: Progress, width: int) -> Line:
    if not progress.total:
        return [Span("░" * width, "faint")]
    full = min(width, width * progress.done // progress.total)
    count = Span(f"  {progress.done:,} of {progress.total:,}")
    return [Span("█" * full, "a"), Span("░" * (width - full), "faint"), count]
