"""The experiment on the bench, and all that can be done with it. No method waits for a run."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Literal, Self, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor.course.play.course import Course
from tutor.data.reading.read import Preview
from tutor.engine.client import contests
from tutor.engine.client.searching import PipelineSearch
from tutor.engine.client.task import Task
from tutor.engine.digest import stamp
from tutor.engine.export import whole_data
from tutor.engine.locate import locate
from tutor.engine.model import studies
from tutor.engine.model.pipeline import check_pipeline
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.engine.model.search import Budget
from tutor.engine.model.studies import Study
from tutor.engine.model.syntax import parse_literal
from tutor.errors import AS_COMMANDS, TutorError, Wording
from tutor.lab import bench, tracing
from tutor.lab.history import History, HistoryEntry, contents_of
from tutor.lab.live import Live
from tutor.lab.run import LabRun
from tutor.lab.steps import check_whole
from tutor.settings import data_dir
from tutor.wording import counted, some

T = TypeVar("T")


class Survey(Struct, frozen=True):
    documents: int
    classes: tuple[str, ...]
    sentences: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def text(self) -> str:
        classes = f"labelled {some(self.classes, 3)}" if self.classes else "with no labels"
        return f"{counted(self.documents, 'document')}, {classes}"


class StudyPlan(Struct, frozen=True):
    """What to find out about the experiment, whatever the data turns out to allow."""

    kind: Literal["compare", "score", "sweep", "ablate", "rank"] = "compare"
    arm: int = 0
    """The pipeline that is scored alone, or ablated."""
    over: str = ""
    values: tuple[object, ...] = ()
    entrants: tuple[str, ...] = ()
    """For a ranking: pipelines besides those on the bench, and models to try them all with."""
    made: Study | None = None
    """The test of a search's winner, which only the search can plan."""


class Lab:
    def __init__(
        self, course: Course, experiment: Experiment, wording: Wording = AS_COMMANDS
    ) -> None:
        self._wording = wording
        self.engine, self.manifest = course.engine, course.engine.manifest()
        self.experiment = bench.runnable(experiment, self.manifest)
        self._chosen: tuple[str, str] | None = None
        """The name of some data, and the sentence that the learner chose while it was loaded."""
        profile = course.journal.folder
        self.history = History(data_dir() / "history" / profile.name if profile else None)
        self.live = Live(self.engine, self.manifest, wording)
        self.latest_probe = ""
        self._previewed: set[str] = set()
        self._survey: tuple[tuple[Experiment, object], Task[Survey]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.live.close()

    @property
    def sentence(self) -> str:
        """The learner's choice or else, once the data has been read, a sentence from it."""
        data = self.experiment.data
        if self._chosen and self._chosen[0] == data.name:
            return self._chosen[1]
        found = data.texts
        if not found and (work := self.survey()).done:
            with suppress(TutorError, CancelledError):  # The bench says what is wrong.
                found = work.result().sentences
        return next(filter(None, found), tracing.SENTENCE)

    @sentence.setter
    def sentence(self, text: str) -> None:
        self._chosen = self.experiment.data.name, text

    def refresh(self) -> None:
        """Takes in plugins and files that have changed on disk."""
        self.manifest = self.engine.manifest()
        self.live.use(self.manifest)
        if self._survey and self._survey[1].failed:
            self._survey = None

    def set(self, name: str, text: str) -> None:
        self.experiment = bench.changed(self.experiment, name, text, self.manifest)

    def use(self, data: Data, name: str = "data") -> None:
        self.experiment = replace(self.experiment, **{name: data})

    def _value(self, experiment: Experiment, probe: str, kind: type[T]) -> Task[T]:
        job = Job(experiment, (probe,))
        return self.engine.submit(job).then(
            lambda result: msgspec.convert(result.value(probe), kind)
        )

    def survey(self) -> Task[Survey]:
        """What the data holds. Work on data that has left the bench is stopped."""
        alone = Experiment(self.experiment.data, seed=self.experiment.seed)
        path = None
        with suppress(TutorError):  # The job says why.
            path = locate(alone.data, self.manifest).path
        state = alone, path and stamp(path)
        if self._survey and self._survey[0][0].data.name != alone.data.name:
            self._survey[1].cancel()
        if not self._survey or self._survey[0] != state:
            self._survey = state, self._value(alone, "survey", Survey)
        return self._survey[1]

    def every_class(self) -> Task[tuple[str, ...]]:
        """The classes as they were read, before any is dropped or merged."""
        return self._value(Experiment(whole_data(self.experiment.data)), "classes", tuple[str, ...])

    def preview(self, data: Data) -> Task[Preview]:
        return self._value(Experiment(data), "file_preview", Preview)

    def accept(self, preview: Preview) -> None:
        """The learner has read its notes. Reveals repeat only the first, which sums them up."""
        self._previewed.update(preview.notes[1:])

    def traces(
        self, experiment: Experiment | None = None, sentence: str | None = None
    ) -> list[tracing.Trace]:
        """Of the bench, or of what it would be. See `Live.ask`."""
        experiment = experiment or self.experiment
        pipelines = [arm.pipeline for arm in experiment.arms]
        sentence = self.sentence if sentence is None else sentence
        return tracing.traces(self.live, experiment, pipelines, sentence, self.manifest)

    def study(self, plan: StudyPlan, survey: Survey) -> Study:
        """Without labels, it counts features only."""
        experiment, scored = self.experiment, bool(survey.classes)
        if plan.made:
            return plan.made
        if plan.kind == "rank":
            return self._ranking(plan.entrants)
        if plan.kind == "sweep":
            pair = replace(experiment, arms=experiment.arms[:2])
            return studies.sweep(pair, self.manifest, plan.over, plan.values, scored)
        if plan.kind == "compare" and len(experiment.arms) > 1:
            return studies.comparison(experiment, scored)
        alone = replace(experiment, arms=(experiment.arms[plan.arm],))
        if plan.kind == "ablate":
            return studies.ablation(alone, self.manifest, scored)
        return studies.scoring(alone) if scored else Study("compare", alone, scored=False)

    def alone(self, arm: int) -> Study:
        """One pipeline, for its mistakes or to label a file."""
        return studies.scoring(replace(self.experiment, arms=(self.experiment.arms[arm],)))

    def _ranking(self, entrants: Sequence[str]) -> Study:
        models = [text for text in entrants if not check_pipeline(text, self.manifest).steps]
        others = [text for text in entrants if text not in models]
        for text in others:
            check_whole(text, self.manifest)
        pipelines = dict.fromkeys([*(arm.pipeline for arm in self.experiment.arms), *others])
        experiment = replace(self.experiment, arms=tuple(map(Arm, pipelines)))
        return contests.ranking(experiment, self.manifest, models)

    def search(self, bet: int, budget: Budget) -> PipelineSearch:
        """Starts a search, against which the learner bets that pipeline."""
        pipeline = self.experiment.arms[bet].pipeline
        plan = contests.tuning(self.experiment, self.manifest, budget, bet=pipeline)
        return PipelineSearch(self.engine, plan)

    def run(self, study: Study) -> LabRun:
        return LabRun(study, self.engine, self.history, self._previewed, self._wording)

    def load(self, entry: HistoryEntry) -> tuple[StudyPlan, Sequence[str]]:
        """Puts an entry on the bench. Gives the plan that reruns it, and what to warn of."""
        experiment, warnings = entry.experiment, []
        if entry.kind == "ablate":
            whole = experiment.arms[0]
            experiment = replace(experiment, arms=(Arm(whole.pipeline, changes=whole.changes),))
        entrants: tuple[str, ...] = ()
        if entry.kind == "rank":
            entrants = tuple(arm.pipeline for arm in experiment.arms[2:])
            experiment = replace(experiment, arms=experiment.arms[:2])
        elif entry.kind == "tune":
            experiment = bench.bet_and_winner(experiment)
        self.experiment = bench.runnable(experiment, self.manifest)
        try:
            if contents_of(experiment, self.manifest) != entry.contents:
                warnings.append("The data has changed since this was run, so the result may too.")
        except TutorError as error:
            warnings.append(self._wording.error(error))
        kind = "compare" if entry.kind == "tune" else entry.kind
        values = tuple(map(parse_literal, entry.values))
        return StudyPlan(kind, 0, entry.over, values, entrants), warnings
