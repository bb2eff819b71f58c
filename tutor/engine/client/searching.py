"""A search as a face sees it: watch it, stop it, and then have its winner tested."""

from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress

from msgspec import convert
from msgspec.structs import replace

from tutor.engine.client.contests import TuningPlan
from tutor.engine.client.scheduler import Engine
from tutor.engine.digest import digest
from tutor.engine.inputs import step_digest
from tutor.engine.model.manifest import STEP_KINDS, Manifest
from tutor.engine.model.records import Job, Progress
from tutor.engine.model.search import SearchReport
from tutor.engine.model.studies import Study
from tutor.engine.model.syntax import Step
from tutor.errors import TutorError

TICK = 0.2


def _installed(manifest: Manifest) -> str:
    """Sums up every step that a search could try, so that a new one makes a new search."""
    found = []
    for entry in manifest.of_kind(*STEP_KINDS):
        with suppress(TutorError):  # Its model has not been downloaded.
            found.append(step_digest(Step(entry.name), manifest))
    return digest(found)


class PipelineSearch:
    def __init__(self, engine: Engine, plan: TuningPlan) -> None:
        self.plan = plan
        self.standing: SearchReport | None = None
        """The best so far. None until the baseline has been scored."""
        self._job = plan.job(_installed(engine.manifest()))
        # A mistake in the bet must not show only when the search is over.
        engine.validate(Job(plan.experiment, ()))
        self.task = engine.submit(self._job, self._note)

    def _note(self, progress: Progress) -> None:
        self.standing = progress.standing or self.standing

    def stop(self) -> None:
        self.task.cancel()

    def follow(self, say: Callable[[str], object]) -> None:
        """Blocks until the search ends, and tells of each new leader. Ctrl+C stops the search."""
        say(f"Searching, for up to {self.plan.budget}. Ctrl+C stops it, and keeps the best so far.")
        said = None
        try:
            while not wait([self.task.ready], TICK).done:
                if (report := self.standing) and report.winner != said:
                    said, tried = report.winner, len(report.trials)
                    say(f"Best so far, after {tried:,}: {said.score:.3f}  {said.pipeline}")
        except KeyboardInterrupt:
            self.stop()

    def study(self) -> Study:
        """The one test of the winner. Raises CancelledError if it was stopped with no winner."""
        if self.task.cancelled and self.standing:
            return self.plan.test(replace(self.standing, ending="stopped"))
        found = self.task.result().value(self._job.probes[0])
        return self.plan.test(convert(found, SearchReport))
