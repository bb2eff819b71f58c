"""Runs a lesson for real, and reports each outcome and each flaw."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tutor.authoring.exercises import exercise_flaws
from tutor.authoring.strategies import strategy_marks
from tutor.course.format.catalogue import Catalogue, items_in
from tutor.course.format.holds import Fact
from tutor.course.format.lesson import Block, Exercise, Lesson, Passage, Question
from tutor.course.format.needs import is_available, missing_plugins, stand_in
from tutor.course.format.reader import read_lesson
from tutor.course.format.setup import names
from tutor.course.format.source import FieldError, Flaw, LessonError, read_source
from tutor.course.format.variants import all_variants
from tutor.course.judging.examiner import Examiner
from tutor.course.judging.payoff import PayoffRun
from tutor.course.pages import Asking, Mark, Reading, Reveal
from tutor.course.play.access import reads, refusal
from tutor.course.play.fitting import UnfitQuestionError, fitted
from tutor.course.play.lint import Shown, check_names
from tutor.course.play.prepared import (
    NO_RESULT,
    Prediction,
    PreparedQuestion,
    figures_of,
    job_of,
    passage_job,
    reading,
)
from tutor.course.play.reasons import check_reasons, with_reason
from tutor.course.template import fill, substitute
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.dependence import seed_matters
from tutor.engine.model.exercises import Ruling
from tutor.engine.model.records import Experiment, Job, Result
from tutor.errors import TutorError, UnknownNameError, WorkerDiedError, as_field

STABLE_SHARE = 0.8


class Checked(Struct, frozen=True, kw_only=True):
    """One thing that was run: a lesson's block, or a test of a plugin."""

    id: str
    line: int = 0
    kind: str
    outcome: str = ""
    seconds: float = 0
    """How long it took when it was computed, though it may now have come from the cache."""
    seeds: tuple[str, ...] = ()
    """The outcome on each seed, where the seed can matter."""
    variants: tuple[str, ...] = ()
    """The outcome of each review variant that was tried."""
    strategies: dict[str, Mark] = {}
    """The mark of each fixed strategy that applies."""
    note: str = ""
    pages: tuple[Reading | Asking | Reveal, ...] = ()
    """What a learner who skips would see."""
    rulings: dict[str, Ruling] = {}
    """For an exercise, what the judge says of its solution, its starter and each wrong solution."""


class Report(Struct, frozen=True, kw_only=True):
    name: str
    kind: str = "lesson"
    path: str
    checked: tuple[Checked, ...] = ()
    flaws: tuple[Flaw, ...] = ()


def _at_its_probe(error: TutorError) -> FieldError:
    """The error, placed at the line of the probe that caused it, if one did."""
    return FieldError(error, error.probe) if error.probe else FieldError(error)


class LessonChecker:
    def __init__(
        self,
        engine: Engine,
        seeds: int = 5,
        variants: int = 3,
        allowed: Collection[Path] = (),
        examiner: Examiner | None = None,
        run_code: bool = False,
    ) -> None:
        """`allowed` holds the real paths of files that the user has chosen to have read.

        Exercises are run only with an `examiner`, and a stranger's only with `run_code` too.
        """
        self._examiner, self._run_code = examiner, run_code
        self._allowed = allowed
        self._engine, self._seeds, self._variants = engine, seeds, variants
        self._enough_seeds = math.ceil(STABLE_SHARE * seeds)

    def check(
        self, path: Path, only: str = "", on_checked: Callable[[Checked], None] = lambda _: None
    ) -> Report:
        """`only` is the id of the one block to run. `on_checked` hears of each block at once."""
        try:
            lesson = read_lesson(path)
        except TutorError as error:
            found = (
                error.flaws if isinstance(error, LessonError) else [Flaw(str(path), 1, str(error))]
            )
            return Report(name=path.stem, path=str(path), flaws=tuple(found))
        ids = [block.id for block in (*lesson.blocks, *lesson.exercises)]
        if only and only not in ids:
            raise UnknownNameError("block", only, ids, f"in {path.name}")
        flaws = [error.flaw(path, read_source(path)[0]) for error in self._header(lesson, path)]
        playable = not missing_plugins(lesson, self._engine.manifest())
        checked, shown = [], Shown()
        for block in lesson.blocks if playable else ():
            errors: list[FieldError] = []
            try:
                if only in ("", block.id):
                    checked.append(self._check_block(block, shown, errors))
                    on_checked(checked[-1])
                shown.add_block(block)
            except FieldError as error:
                errors.append(error)
            except TutorError as error:
                errors.append(_at_its_probe(error))
            flaws += [error.flaw(path, block.source) for error in errors]
        for exercise in lesson.exercises if playable else ():
            if only in ("", exercise.id):
                errors = []
                for each in self._check_exercise(exercise, lesson, errors):
                    checked.append(each)
                    on_checked(each)
                flaws += [error.flaw(path, exercise.source) for error in errors]
        return Report(name=lesson.id, path=str(path), checked=tuple(checked), flaws=tuple(flaws))

    def _check_exercise(
        self, exercise: Exercise, lesson: Lesson, errors: list[FieldError]
    ) -> Iterator[Checked]:
        """The exercise, and then its payoff."""
        if self._examiner is None:
            return
        manifest, start = self._engine.manifest(), time.monotonic()
        checked = Checked(id=exercise.id, line=exercise.source.line, kind="exercise")
        if self._run_code:
            self._examiner.allow(exercise)
        if exercise.part and not is_available(exercise.part, manifest):
            yield replace(checked, note=f"not run: it needs {exercise.part.wants}")
            return
        if self._examiner.unseen_code(exercise):
            yield replace(checked, note="not run: read its code, then add --run-code")
            return
        for item in Catalogue(manifest).items:
            if item.header.id == lesson.id:
                break
            if exercise.id in item.exercises:
                errors.append(FieldError(f"{item.header.id} has an exercise with this id.", "id"))
        rulings: dict[str, Ruling] = {}
        try:
            errors += exercise_flaws(exercise, self._examiner, rulings)
            note = (
                f"the solution passes; the starter and {len(exercise.rubric.wrong)} wrong ones fail"
            )
            seconds = time.monotonic() - start
            yield replace(checked, seconds=seconds, note="" if errors else note, rulings=rulings)
            if exercise.payoff and not errors:
                with PayoffRun(self._engine, exercise, exercise.solution) as run:
                    for problem in run.engine.manifest().given_problems():
                        raise FieldError(problem, "plugin")
                    checker = LessonChecker(run.engine, self._seeds, 0, self._allowed)
                    yield checker._check_block(exercise.payoff.question, Shown(), errors)
        except FieldError as error:
            errors.append(error)
        except TutorError as error:
            errors.append(_at_its_probe(error))

    def _header(self, lesson: Lesson, path: Path) -> Iterator[FieldError]:
        manifest = self._engine.manifest()
        if problem := missing_plugins(lesson, manifest):
            yield FieldError(problem, *lesson.requires)
        if lesson.builds_on:
            known = {item.header.id for item in Catalogue(manifest).items + items_in(path.parent)}
            for name in sorted(set(lesson.builds_on) - known):
                yield FieldError(UnknownNameError("lesson", name, known), "builds_on")

    def _check_block(self, block: Block, shown: Shown, errors: list[FieldError]) -> Checked:
        manifest = self._engine.manifest()
        kind = block.kind.name if isinstance(block, Question) else "passage"
        checked = Checked(id=block.id, line=block.source.line, kind=kind)
        available = is_available(block.part, manifest)
        self._refuse_private_files(block)
        if block.part:
            self._refuse_private_files(stand_in(block, block.part))
        check_names(block, manifest, has_data=available)
        if block.part and not available:
            return replace(checked, note=f"not run: it needs {block.part.wants}")
        if isinstance(block, Passage):
            job = passage_job(block)
            result = self._run(job)
            self._test_facts(block, block.holds, job.experiment, errors)
            return replace(checked, seconds=result.seconds, pages=(reading(block, result),))
        prepared = PreparedQuestion(block, manifest)
        errors += shown.giveaways(prepared)
        pages, result = self._play(prepared)
        if self._variants:
            check_reasons(prepared, self._run)
        experiment = prepared.reveal_job().experiment
        outcome = prepared.kind.handed_in("").outcome(experiment, result).key
        proof = self._run(job_of(experiment, prepared.kind.proof_probes(experiment)))
        errors += [FieldError(each, each.field) for each in prepared.kind.faults(experiment, proof)]
        if (key := prepared.explanation_key(outcome)) is not None:
            items = block.holds.get(key, ())
            on_seeds = not (block.unstable or block.kind.open_ended)
            self._test_facts(block, items, experiment, errors, on_seeds)
        elif not block.kind.open_ended:
            message = f"The outcome is '{outcome}', and there is no explanation for it."
            errors.append(FieldError(message, "explain"))
        return replace(
            checked,
            outcome=outcome,
            seconds=result.seconds,
            seeds=self._on_seeds(prepared, outcome, errors),
            variants=self._on_variants(block, errors),
            strategies=strategy_marks(prepared, result),
            pages=pages,
        )

    def _test_facts(
        self,
        block: Block,
        items: Iterable[str],
        experiment: Experiment,
        errors: list[FieldError],
        on_seeds: bool = True,
    ) -> None:
        """Each item must be true of the run, and on most seeds where the seed can matter."""
        manifest = self._engine.manifest()
        for written in items:
            fact = Fact(substitute(written, block.let))
            job = job_of(experiment, fact.probes)
            if not fact.is_true(result := self._run(job)):
                message = f"This does not hold: {fact.text}. Here {fact.values(result)}."
                errors.append(FieldError(message, written, "holds"))
            elif on_seeds and any(seed_matters(experiment, p, manifest) for p in fact.probes):
                failures = []
                for seed in range(experiment.seed + 1, experiment.seed + self._seeds):
                    result = self._run(replace(job, experiment=replace(experiment, seed=seed)))
                    if not fact.is_true(result):
                        failures.append(f"With seed {seed}, {fact.values(result)}.")
                if (held := self._seeds - len(failures)) < self._enough_seeds:
                    message = f"This holds on only {held} of {self._seeds} seeds: {fact.text}."
                    errors.append(FieldError(" ".join([message, *failures]), written, "holds"))

    def _refuse_private_files(self, block: Block) -> None:
        if private := reads(block, self._engine.manifest(), self._allowed).private:
            clues = (file.dataset or file.path.name for file in private)
            raise FieldError(refusal(private), *filter(None, clues))

    def _play(
        self, prepared: PreparedQuestion
    ) -> tuple[tuple[Reading | Asking | Reveal, ...], Result]:
        asking = prepared.asking(self._run(prepared.asking_job()), len(prepared.question.hints))
        inspections = [
            Reading(name, figures_of(job.probes, self._run(job)))
            for name, job in prepared.inspection_jobs().items()
        ]
        job = prepared.reveal_job()
        result = self._run(job)
        for text in (*prepared.question.explain.values(), *prepared.question.feedback.values()):
            fill(text, names(job.experiment), result)
        reveal = prepared.reveal(Prediction(None), result)
        return (asking, *inspections, with_reason(reveal, prepared, "", result, self._run)), result

    def _on_seeds(
        self, prepared: PreparedQuestion, base: str, errors: list[FieldError]
    ) -> tuple[str, ...]:
        kind, experiment = prepared.kind, prepared.experiment
        if kind.open_ended or prepared.question.unstable:
            return ()
        asked = kind.asked(experiment)
        if self._seeds < 2 or not any(
            seed_matters(experiment, probe, prepared.manifest) for probe in asked
        ):
            return ()
        outcomes, held = [base], 1
        for offset in range(1, self._seeds):
            seeded = replace(experiment, seed=experiment.seed + offset)
            result = self._run(job_of(seeded, (*asked, *kind.grading(seeded))))
            outcomes.append(kind.outcome(seeded, result).key)
            explained = prepared.explanation_key(outcomes[-1]) == prepared.explanation_key(base)
            if explained and kind.agrees(base, seeded, result):
                held += 1
        if held < self._enough_seeds:
            message = (
                f"The outcome holds on only {held} of {self._seeds} seeds: {', '.join(outcomes)}. "
                "Make it clearer, or set unstable = true and explain every outcome."
            )
            errors.append(FieldError(message, "ask"))
        return tuple(outcomes)

    def _on_variants(self, question: Question, errors: list[FieldError]) -> tuple[str, ...]:
        outcomes: list[str] = []
        if not question.vary:
            return ()
        try:
            every = all_variants(question)
            for fresh in every:
                self._refuse_private_files(fresh)
            if not self._variants:
                return ()
            if not every:
                raise TutorError(f"The question '{question.id}' has nothing new in its `vary`.")
            for fresh in every:
                check_names(fresh, self._engine.manifest())
                if len(outcomes) < self._variants:
                    outcomes.append(self._variant_outcome(fresh))
        except TutorError as error:
            message = f"A review variant does not run: {error.message(as_field)}"
            errors.append(FieldError(message, "vary"))
        return tuple(outcomes)

    def _variant_outcome(self, question: Question) -> str:
        manifest = self._engine.manifest()

        def may_read(picked: Question) -> bool:
            return not reads(picked, manifest, self._allowed).private

        prepared = PreparedQuestion(question, manifest)
        try:
            ready = fitted(prepared, self._run, may_read)
        except UnfitQuestionError:
            return "passed over"
        # Playing leaves out a figure that fails, but its author must hear of it.
        reveal = self._play(ready if question.pick else prepared)[0][-1]
        assert isinstance(reveal, Reveal)
        return reveal.outcome

    def _run(self, job: Job) -> Result:
        """The result, or a FieldError that points at the first probe that fails alone."""
        if not job.probes:
            return NO_RESULT
        try:
            return self._engine.run(job)
        except WorkerDiedError:
            raise
        except TutorError as error:
            if len(job.probes) > 1:
                for probe in job.probes:
                    self._run(replace(job, probes=(probe,)))
            raise FieldError(error, *job.probes[:1]) from None
