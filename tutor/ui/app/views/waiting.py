"""A progress bar with named stages. It moves only when the work does."""

from collections.abc import Callable

from tutor.engine.client.task import Task
from tutor.engine.model.records import Progress
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.render.text import Line, Span, clip_line, paragraph, shown, stacked

BAR = 40
REMEMBERED = 6


class WaitingView(View):
    def __init__(self, work: Task[object], said: str, cancel: Callable[[], object]) -> None:
        self.work, self._said, self._cancel = work, said, cancel
        self._stages: list[str] = []

    def keys(self) -> list[Key]:
        return [Key("escape", "cancel", self._cancel, "stop the computation; nothing is lost")]

    def layout(self, width: int, height: int) -> Layout:
        progress = self.work.progress or Progress("Starting")
        if self.work.progress and progress.stage not in self._stages[-1:]:
            self._stages.append(progress.stage)
        earlier = self._stages[-REMEMBERED:-1]
        stages = [[Span(f"  {shown(stage)}", "faint")] for stage in earlier]
        stages.append([Span("> ", "strong"), Span(f"{shown(progress.stage)} ...")])
        said = f"You said {self._said}. Now to find out." if self._said else "Computing."
        bar = [clip_line(_bar(progress, min(BAR, width // 2)), width)]
        return Layout(stacked(paragraph(said, width, "strong"), bar, stages))


def _bar(progress: Progress, width: int) -> Line:
    if not progress.total:
        return [Span("░" * width, "faint")]
    full = min(width, width * progress.done // progress.total)
    count = Span(f"  {progress.done:,} of {progress.total:,}")
    return [Span("█" * full, "a"), Span("░" * (width - full), "faint"), count]
