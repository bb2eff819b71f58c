"""One question from its asking to its reveal, and one passage, with no engine and no record.

Each block gives the job that it needs, and turns that job's result into a page.
"""

from collections.abc import Iterable

from msgspec import Struct, structs

from tutor.course.format import setup
from tutor.course.format.holds import probes_in, untrue
from tutor.course.format.lesson import Block, Passage, Question
from tutor.course.kinds import Answer
from tutor.course.pages import SURE, Asking, Challenge, Confidence, Mark, Reading, Reveal, Trial
from tutor.course.play.notes import NoteChooser
from tutor.course.template import fill, placeholders, substitute
from tutor.engine.model.dependence import uses_model, uses_split
from tutor.engine.model.figures import Figure, Groups, Lines, Splits
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Experiment, Job, Result, Value
from tutor.engine.model.syntax import literal, parse_probe
from tutor.errors import TutorError

SEARCH_PROBE = "nearest_documents"
NO_RESULT = Result({})
_WITHHELD = "The lesson has a comment here. It is not true of this run, so it is left out."
_REMARKS: dict[Mark, str] = {"right": "Right.", "fair": "A fair call.", "skipped": ""}
_SURPRISES: dict[Confidence | None, str] = {
    None: "A surprise, and worth a close look.",
    "guess": "Now you know.",
    "fairly_sure": "A surprise, and worth a close look.",
    "certain": "You were certain, so this one will stick.",
}


class Prediction(Struct, frozen=True):
    answer: Answer | None
    """None for a skip."""
    confidence: Confidence | None = None
    pipeline: str = ""
    """The pipeline committed to in a challenge, or the sentence handed in."""


def job_of(experiment: Experiment, probes: Iterable[str]) -> Job:
    return Job(experiment, tuple(dict.fromkeys(probes)))


def figures_of(probes: Iterable[str], result: Result) -> tuple[Figure, ...]:
    figures = []
    for probe in probes:
        answer = result.answers[probe]
        if isinstance(answer, Value):
            raise TutorError(f"{probe} gives a value, and a figure is needed here.", probe=probe)
        if not (isinstance(answer, Groups) and not answer.groups and not answer.note):
            figures.append((probe, answer))
    titles = [figure.title for _, figure in figures]
    return tuple(
        _with_changes(figure, probe) if figure.title and titles.count(figure.title) > 1 else figure
        for probe, figure in figures
    )


def _with_changes(figure: Figure, probe: str) -> Figure:
    """Tells a figure from another of the same title, by what its probe varies."""
    changes = parse_probe(probe).changes
    words = [f"{key.rpartition('__')[2]}={literal(value)}" for key, value in changes.items()]
    return structs.replace(figure, title=", ".join([figure.title, *words]))


def _single_splits(figures: Iterable[Figure]) -> list[Figure]:
    """The picture of a score shows only the means, so the details list the splits."""
    scores = (each for each in figures if isinstance(each, Splits))
    return [each.by_split() for each in scores if len(each.series[0].values) > 1]


def passage_job(passage: Passage) -> Job:
    passage = substitute(passage, passage.let)
    probes = (*passage.show, *placeholders(passage.text), *probes_in(passage.holds))
    return job_of(passage.experiment, probes)


def reading(passage: Passage, result: Result, chooser: NoteChooser | None = None) -> Reading:
    passage = substitute(passage, passage.let)
    template = _WITHHELD if untrue(passage.holds, result) else passage.text
    text = fill(template, setup.names(passage.experiment), result)
    notes, _ = (chooser or NoteChooser()).divide(passage.id, result.caveats if passage.show else ())
    return Reading(text, figures_of(passage.show, result), notes)


class PreparedQuestion:
    """A question with its variables filled in."""

    def __init__(self, question: Question, manifest: Manifest) -> None:
        self.unfilled = question
        self.question, self.manifest = substitute(question, question.let), manifest
        self.kind = self.question.kind.with_units(manifest)
        self.experiment = self.kind.starting(self.question.experiment)
        self._wording = self.question.question or self.kind.wording(self.experiment)
        self._asking = f"{self._wording} {self.kind.target(self.experiment)}"

    def names(self, pipeline: str | None = None) -> dict[str, str]:
        """The variables that its texts may still use. `pipeline` is for a reveal."""
        experiment = self.experiment if pipeline is None else self._committed(pipeline)
        return setup.names(experiment) | self.question.picked

    def asking_job(self) -> Job:
        """What is shown before the prediction. It often has no probes, and then needs no run."""
        texts = placeholders(self._asking, *self.question.hints)
        return job_of(self.experiment, (*self.question.given, *texts))

    def asking(self, result: Result, hints: int = 0, trials: tuple[Trial, ...] = ()) -> Asking:
        form, names = self.kind.form(self.experiment), self.names()
        return Asking(
            id=self.question.id,
            question=fill(self._asking, names, result),
            form=structs.replace(form, trials=trials) if isinstance(form, Challenge) else form,
            setup=self.asked_setup(),
            figures=figures_of(self.question.given, result),
            hints=tuple(fill(hint, names, result) for hint in self.question.hints[:hints]),
            hints_left=max(0, len(self.question.hints) - hints),
            inspections=tuple(self.inspection_jobs()),
        )

    def inspection_jobs(self) -> dict[str, Job]:
        inspections = self.kind.inspections()
        return {name: Job(self.experiment, (probe,)) for name, probe in inspections.items()}

    def trial_job(self, pipeline: str) -> Job:
        return self.kind.trial(self.experiment, pipeline)

    def read(self, text: str) -> Answer:
        """The learner's answer, or a TutorError that says how to give one."""
        return self.kind.read(text, self.experiment)

    def reveal_job(self, pipeline: str = "") -> Job:
        experiment, question = self._committed(pipeline), self.question
        texts = (*question.explain.values(), *question.feedback.values(), self._wording)
        probes = (
            *self.kind.handed_in(pipeline).asked(experiment),
            *self.kind.grading(experiment),
            *self._show(experiment),
            *question.details,
            *placeholders(*texts, self.kind.account(experiment, "")),
            *probes_in(item for items in question.holds.values() for item in items),
        )
        return job_of(experiment, probes)

    def code_job(self, pipeline: str = "") -> Job:
        """The lines that build each arm. It is a job of its own, so no reveal waits for it."""
        experiment = self._committed(pipeline)
        if not experiment.arms or not self.reveal_job(pipeline).probes:
            return job_of(experiment, ())
        return job_of(experiment, [f"building(scored={self._has_model(experiment)})"])

    def explanation_key(self, outcome: str) -> str | None:
        """Which of the author's explanations is the one for this outcome."""
        return next((k for k in self.question.explain if self.kind.explains(k, outcome)), None)

    def is_explained(self, outcome: str, result: Result) -> bool:
        """Whether the author has an explanation for this outcome, and it holds in this run."""
        if (key := self.explanation_key(outcome)) is None:
            return self.kind.answer_key() is not None
        return not untrue(self.question.holds.get(key, ()), result)

    def reveal(
        self, prediction: Prediction, result: Result, chooser: NoteChooser | None = None
    ) -> Reveal:
        """`chooser` knows which notes the lesson has shown so far."""
        experiment, said = self._committed(prediction.pipeline), prediction.answer
        kind = self.kind.handed_in(prediction.pipeline)
        names, actual = self.names(prediction.pipeline), kind.outcome(experiment, result)
        mark, more = kind.grade(said.key, experiment, result) if said else ("skipped", "")
        remark = _SURPRISES[prediction.confidence] if mark == "wrong" else _REMARKS[mark]
        key, is_explained = self.explanation_key(actual.key), self.is_explained(actual.key, result)
        texts = [self.question.explain[key]] if key is not None and is_explained else []
        # No author has seen the work that a learner hands in, so there the account comes first.
        if kind.open_ended or not texts:
            texts.insert(0, kind.account(experiment, actual.key))
        if kind.open_ended:
            remark = ""
        elif mark == "fair" and prediction.confidence in SURE:
            remark = "You were confident, but it is a tie."
        if said and mark == "wrong" and is_explained:
            feedback = self.question.feedback
            replies = [feedback[k] for k in feedback if self.kind.explains(k, said.key)]
            texts[:0] = [f"About your answer: {reply}" for reply in replies[:1]]
        own = kind.figures(experiment, result) if self.question.show is None else ()
        notes, minor_notes = (chooser or NoteChooser()).divide(self.question.id, result.caveats)
        figures = (*own, *figures_of(self._show(experiment), result))
        details = figures_of(self.question.details, result)
        return Reveal(
            id=self.question.id,
            headline=kind.headline(said, actual, result),
            remark=f"{remark} {more}".strip(),
            mark=mark,
            is_task=kind.open_ended,
            forecast=kind.forecast(said.key, experiment, result) if said else None,
            said=said.words if said else "",
            actual=actual.words,
            outcome=actual.key,
            confidence=prediction.confidence,
            figures=figures,
            explanation="\n\n".join(fill(text, names, result) for text in texts if text),
            notes=notes,
            minor_notes=minor_notes,
            details=(*_single_splits((*figures, *details)), *details),
            question=fill(self._wording, names, result),
            setup=self.revealed_setup(prediction.pipeline),
            experiment=experiment if result.answers and experiment.arms else None,
            scored=self._scored(experiment),
            has_model=bool(result.answers and experiment.arms) and self._has_model(experiment),
            query=_query_in(self._show(experiment)) if result.answers else "",
            asked=kind.asked(experiment),
            swept=self.kind.swept(),
            cached=result.cached,
            seconds=result.seconds,
        )

    def asked_setup(self) -> Lines | None:
        return self._setup(self.experiment, disguised=self.kind.hides_cause)

    def revealed_setup(self, pipeline: str) -> Lines | None:
        return self._setup(self._committed(pipeline))

    def _committed(self, pipeline: str) -> Experiment:
        return self.kind.committed(self.experiment, pipeline)

    def _show(self, experiment: Experiment) -> tuple[str, ...]:
        return self.kind.show(experiment) if self.question.show is None else self.question.show

    def _scored(self, experiment: Experiment) -> bool:
        asked = self.kind.asked(experiment)
        return self.kind.always_scored or any(uses_split(each, self.manifest) for each in asked)

    def _has_model(self, experiment: Experiment) -> bool:
        return self._scored(experiment) or any(
            uses_model(each, self.manifest) for each in self.kind.asked(experiment)
        )

    def _setup(self, experiment: Experiment, disguised: bool = False) -> Lines | None:
        kind = self.kind
        if not kind.shows_setup:
            return None
        return setup.describe(
            experiment,
            self.manifest,
            scored=self._scored(experiment),
            fitted=self._has_model(experiment),
            disguised=disguised,
            dev=kind.development_data(experiment),
            test_is_dev=kind.test_is_dev,
        )


def _query_in(probes: Iterable[str]) -> str:
    """What the first search among the probes looks for, if there is one."""
    for call in (parse_probe(text).call for text in probes):
        if call.name == SEARCH_PROBE:
            return str(call.arguments[0] if call.arguments else call.options.get("query", ""))
    return ""


PreparedBlock = Passage | PreparedQuestion


def prepare(block: Block, manifest: Manifest) -> PreparedBlock:
    return PreparedQuestion(block, manifest) if isinstance(block, Question) else block
