"""One lesson being played. It knows nothing of screens, and only `wait` blocks on a run.

The session keeps the learner's place. `pager` runs the job of the block at that place, `prepared`
makes a page of the result, and `submissions` keeps what the learner has said.

Commit, then reveal: results stay inside the session until the prediction is in the journal.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from tutor.course.format.lesson import Exercise, Lesson, Question
from tutor.course.format.needs import with_exercises
from tutor.course.format.reader import read_lesson
from tutor.course.judging.desk import Desk
from tutor.course.judging.examiner import Examiner
from tutor.course.judging.payoff import PayoffRun, keep
from tutor.course.pages import (
    Confidence,
    Consent,
    Finished,
    Page,
    Position,
    Reading,
    Section,
    Trial,
    Trouble,
    Waiting,
)
from tutor.course.play.access import NamedFile, reads
from tutor.course.play.notes import NoteChooser
from tutor.course.play.outline import outline_of
from tutor.course.play.pager import Pager
from tutor.course.play.prepared import (
    Prediction,
    PreparedBlock,
    PreparedQuestion,
    figures_of,
    prepare,
)
from tutor.course.play.submissions import Submissions
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Place
from tutor.course.template import escape, value_of
from tutor.engine.client.task import Task
from tutor.engine.digest import stamp
from tutor.engine.model.records import Result
from tutor.errors import TutorError, UnknownNameError, as_field

if TYPE_CHECKING:
    from tutor.engine.client.scheduler import Engine

END = "+end"
WARM_AHEAD = 2
"""The judge gets ready this many pages before an exercise. Until then it costs no memory."""


def _with_fields(error: TutorError) -> str:
    return error.message(as_field)


class Session:
    def __init__(
        self,
        lesson: Lesson,
        engine: "Engine",
        journal: Journal | None = None,
        *,
        at: str | None = None,
        replay: bool = False,
        allowed: Iterable[Path] = (),
        notes_read: Collection[str] = (),
        borrowed: Iterable[tuple[Lesson, Exercise]] = (),
        exercise_journal: Journal | None = None,
        explain: Callable[[TutorError], str] = str,
    ) -> None:
        """Resumes where the journal left off. Without one, nothing is recorded.

        `allowed` holds the real paths of files that the learner has chosen to have read.
        `notes_read` holds notes that the learner has just seen, which a reveal need not repeat.
        `borrowed` holds exercises of other lessons, which come last and count for those lessons.
        `exercise_journal` keeps the learner's code and checks, where nothing else is recorded.
        `explain` words the error of an experiment that is not written in a lesson's file.
        """
        self._allowed = set(allowed)
        self._named: set[str] = set()
        self._engine, self.journal = engine, journal or Journal()
        self._exercise_journal = exercise_journal or self.journal
        # In a review, in the lab and with `learn --data`, no file has these experiments' fields.
        in_file = lesson.path is not None
        notes = NoteChooser(notes_read, in_file=in_file)
        self._pager = Pager(engine, notes, _with_fields if in_file else explain)
        self._examiner, self._borrowed = Examiner(engine), list(borrowed)
        self._payoffs: list[PayoffRun] = []
        self._notices: list[str] = []
        self._stamp, self._index = _stamp(lesson), -1
        self._load(lesson)
        index = None if at is None else self._index_of(at)
        if replay:
            self._submissions.attempt.restart()
        self._go(self._resumed() if index is None else index)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pager.clear()
        for desk in _desks(self._blocks):
            desk.cancel()
        for run in self._payoffs:
            run.close()
        self._examiner.close()

    @property
    def position(self) -> Position:
        number = min(self._index + 1, len(self._blocks))
        asked = _questions(self._blocks[:number])
        return Position(number, len(self._blocks), len(asked), len(self.question_ids))

    @property
    def question_ids(self) -> list[str]:
        return [prepared.question.id for prepared in _questions(self._blocks)]

    def outline(self) -> list[Section]:
        return outline_of(self._blocks, self._index, self._submissions)

    def page(self) -> Page:
        """What to show now. Ask again after every action."""
        block = self._block
        if block is None:
            return self._finish()
        if isinstance(block, Desk):
            return block.page()
        if private := self._private(self._index):
            return Consent(tuple(map(str, private)))
        if isinstance(block, PreparedQuestion) and block.question.needs_fitting:
            found = self._pager.fit(block, self._may_read)
            if not isinstance(found, PreparedQuestion):
                return found
            block = self._blocks[self._index] = found
            self._pager.prefetch([block])
        return self._pager.page(block, self._submissions)

    def wait(self) -> Page:
        """The page, once it is no longer Waiting."""
        while isinstance(page := self.page(), Waiting):
            page.work.ready.result()
        return page

    def allow(self) -> None:
        """Let the lesson read the files that the page names, until the session ends."""
        self._allowed.update(file.real for file in self._private(self._index))
        self._go(self._index)

    def forward(self) -> bool:
        """Go on, unless a question is open. One that cannot be shown is recorded as a skip.

        If the open question's work was cancelled, this starts it again instead.
        """
        if self._block is None:
            return False
        if prepared := self._open(self._index):
            page = self.page()
            if isinstance(page, Trouble) and page.cancelled:
                self.retry()
                return True
            if not isinstance(page, Trouble | Consent | Reading):
                return False
            self._submissions.add_prediction(prepared, Prediction(None))
        self._go(self._index + 1)
        return True

    def back(self) -> bool:
        """Go back to reread. The text after an open question may give it away, so it is skipped."""
        if self._index == 0:
            return False
        questions = [i for i in range(self._index) if isinstance(self._blocks[i], PreparedQuestion)]
        self._go(questions[-1] if questions and self._open(questions[-1]) else self._index - 1)
        return True

    def replay(self) -> None:
        """Start again. Earlier attempts stay on record."""
        self._submissions.attempt.restart()
        self._go(0)

    def reload(self) -> bool:
        """Reread the file if it has changed, and keep the place. A broken file raises, once."""
        now = _stamp(self.lesson)
        if self.lesson.path is None or now in (self._stamp, ()):
            return False
        self._stamp = now
        self._load(read_lesson(self.lesson.path))
        self._pager.clear()
        self._go(self._resumed())
        return True

    def hint(self) -> bool:
        """Take the next hint, if there is one."""
        prepared = self._open(self._index)
        if not prepared or self._submissions.hints(prepared) >= len(prepared.question.hints):
            return False
        self._submissions.add_hint(prepared)
        return True

    def read_answer(self, answer: str, *, pipeline: str = "") -> str:
        """The answer in words, or a TutorError that says how to give one. Nothing is saved."""
        prepared = self._asking()
        self._chosen(prepared, pipeline)
        return prepared.read(answer).words

    def predict(
        self, answer: str, confidence: Confidence | None = None, *, pipeline: str = ""
    ) -> None:
        """Commit. A malformed answer raises a TutorError, and costs nothing."""
        prepared = self._asking()
        self._commit(
            Prediction(prepared.read(answer), confidence, self._chosen(prepared, pipeline))
        )

    def skip(self) -> None:
        """Go to the reveal without a prediction."""
        self._commit(Prediction(None))

    @property
    def desk(self) -> Desk:
        """The exercise that is showing."""
        if not isinstance(self._block, Desk):
            raise TutorError("No exercise is open here.")
        return self._block

    def warm(self) -> None:
        """Get the judge ready if an exercise is near, and let it go after the last one.

        It runs none of the lesson's code.
        """
        if near := _desks(self._blocks[self._index : self._index + WARM_AHEAD + 1]):
            self._examiner.warm([desk.exercise for desk in near])
        elif not _desks(self._blocks[self._index :]):
            self._examiner.release()

    def go_to_exercise(self) -> None:
        """Go to the first exercise that has not been passed or, failing that, to the first."""
        if not (desks := _desks(self._blocks)):
            raise TutorError("This lesson has no exercise that can be done here.")
        left = [desk for desk in desks if desk.practice.effort.status != "passed"]
        self._go(self._blocks.index((left or desks)[0]))

    def payoff(self) -> Task["PayoffSession"]:
        """The question in which the code that has just passed runs on a corpus. Close it after."""
        desk = self.desk
        code = desk.passing_code
        if code is None or desk.exercise.payoff is None:
            raise TutorError("Only code that has just passed can run on the corpus.")
        run = PayoffRun(self._engine, desk.exercise, code)
        self._payoffs.append(run)
        return Task.in_thread(run.engine.manifest).then(lambda _: PayoffSession(self, run, code))

    def inspect(self, name: str) -> Task[Reading]:
        """Open one of a fault question's inspections."""
        jobs = self._asking().inspection_jobs()
        if name not in jobs:
            raise UnknownNameError("inspection", name, jobs)
        self._pager.forget_failures()
        task, probes = self._pager.task(jobs[name]), jobs[name].probes
        return task.then(lambda result: Reading(escape(name), figures_of(probes, result)))

    def try_pipeline(self, text: str) -> Task[Trial]:
        """Try a challenge's pipeline, or a sentence on a model. `result` adds it to the trials."""
        prepared = self._asking()
        pipeline = prepared.kind.tidied(text)
        job = prepared.trial_job(pipeline)
        self._engine.validate(job)

        def finish(result: Result) -> Trial:
            trial = prepared.kind.tried(pipeline, result)
            self._submissions.add_trial(prepared, trial)
            return trial

        self._pager.forget_failures()
        return self._pager.task(job).then(finish)

    def cancel(self) -> None:
        """Stop all work, until the next move or `retry`."""
        self._pager.cancel()

    def retry(self) -> None:
        self._go(self._index)

    def recompute(self) -> None:
        """Run this reveal's experiment afresh, whatever the cache holds."""
        if answered := self._answered():
            prepared, prediction = answered
            self._pager.recompute(prepared.reveal_job(prediction.pipeline))

    def code(self) -> Task[list[str]] | None:
        """For the reveal that is showing, the lines of Python that build each arm."""
        if not (answered := self._answered()):
            return None
        prepared, prediction = answered
        if not (job := prepared.code_job(prediction.pipeline)).probes:
            return None
        return self._pager.task(job).then(lambda result: value_of(job.probes[0], result).value)

    def take_notices(self) -> list[str]:
        """What the learner should be told at once, each once."""
        notices, self._notices = self._notices, []
        return notices + self.journal.take_notices()

    @property
    def _block(self) -> PreparedBlock | Desk | None:
        return self._blocks[self._index] if 0 <= self._index < len(self._blocks) else None

    def _load(self, lesson: Lesson) -> None:
        manifest = self._engine.manifest()
        blocks = with_exercises(lesson, manifest)
        self._reads = {
            index: reads(block, manifest, self._allowed)
            for index, block in enumerate(blocks)
            if not isinstance(block, Exercise)
        }
        self._name_files(name for each in self._reads.values() for name in each.free)
        self.lesson, self._submissions = lesson, Submissions(self.journal, lesson)
        desk = partial(Desk, journal=self._exercise_journal, examiner=self._examiner)
        self._blocks: list[PreparedBlock | Desk] = [
            desk(lesson, block) if isinstance(block, Exercise) else prepare(block, manifest)
            for block in blocks
        ]
        self._blocks += [desk(*each) for each in self._borrowed]
        borrowed = (f"{home.id}/{exercise.id}" for home, exercise in self._borrowed)
        self._ids = [*(block.id for block in blocks), *borrowed, END]

    def _finish(self) -> Finished:
        statuses = [desk.practice.effort.status for desk in _desks(self._blocks)]
        return self._submissions.finish(_questions(self._blocks), statuses)

    def _name_files(self, names: Iterable[str]) -> None:
        if new := sorted(set(names) - self._named):
            self._named.update(new)
            self._notices.append(f"This lesson reads {', '.join(new)}.")

    def _private(self, index: int) -> list[NamedFile]:
        """The files that the block at this index needs, and may not read yet."""
        files = self._reads[index].private if index in self._reads else []
        return [file for file in files if file.real not in self._allowed]

    def _may_read(self, question: Question) -> bool:
        return not reads(question, self._engine.manifest(), self._allowed).private

    def _index_of(self, name: str) -> int:
        # Prose may tell the result of the question above it, so no session opens at it.
        places = [each for each in self._ids if "+" not in each]
        if name not in places:
            raise UnknownNameError("question", name, places, "in this lesson")
        return self._ids.index(name)

    def _resumed(self) -> int:
        """The latest place that the lesson still has."""
        places = [place.step for place in self._submissions.attempt.find(Place)]
        return next((self._ids.index(block) for block in reversed(places) if block in self._ids), 0)

    def _go(self, index: int) -> None:
        if isinstance(self._block, Desk):
            self._block.cancel()
        self._keep_place(index)
        self._index = index
        self._pager.forget_failures()
        ahead = (self._blocks[i] for i in range(index, len(self._blocks)) if not self._private(i))
        self._pager.prefetch(block for block in ahead if not isinstance(block, Desk))

    def _keep_place(self, index: int) -> None:
        places = self._submissions.attempt.find(Place)
        if self._index != index or not places or places[-1].step != self._ids[index]:
            self._submissions.attempt.add(Place(lesson=self.lesson.id, step=self._ids[index]))

    def _open(self, index: int) -> PreparedQuestion | None:
        """The question at this index, if it has no prediction yet."""
        block = self._blocks[index] if index < len(self._blocks) else None
        if isinstance(block, PreparedQuestion) and not self._submissions.prediction(block):
            return block
        return None

    def _answered(self) -> tuple[PreparedQuestion, Prediction] | None:
        """The current question and its prediction, if it has one and may read its files."""
        block = self._block
        if not isinstance(block, PreparedQuestion) or self._private(self._index):
            return None
        prediction = self._submissions.prediction(block)
        return (block, prediction) if prediction else None

    def _asking(self) -> PreparedQuestion:
        if (prepared := self._open(self._index)) and not self._private(self._index):
            return prepared
        raise TutorError("No question is open here. A prediction, once made, stands.")

    def _chosen(self, prepared: PreparedQuestion, pipeline: str) -> str:
        return prepared.kind.chosen(pipeline, self._submissions.trials(prepared))

    def _commit(self, prediction: Prediction) -> None:
        if not self._submissions.add_prediction(self._asking(), prediction):
            self._notices.append("You answered this in another terminal first. That one counts.")
        self._pager.forget_failures()


class PayoffSession(Session):
    """One question, on the learner's own code. Its records go with those of the lesson."""

    def __init__(self, parent: Session, run: PayoffRun, code: str) -> None:
        desk, self._lab_engine = parent.desk, parent._engine
        self._run, self._exercise, self._code = run, desk.exercise, code
        lesson = replace(run.lesson, id=desk.lesson.id, title=desk.lesson.title)
        super().__init__(lesson, run.engine, parent.journal, allowed=parent._allowed)

    def close(self) -> None:
        super().close()
        self._run.close()

    def keep(self) -> str:
        """Saves the code as a plugin for the lab. Gives the words that say so."""
        assert self._exercise.payoff
        path = keep(self._exercise, self._code, self._lab_engine)
        return f"Kept in {path}. The lab now has the step {self._exercise.payoff.step}."

    def _resumed(self) -> int:
        return 0

    def _keep_place(self, index: int) -> None:
        """The learner's place in the lesson is still the exercise."""

    def _finish(self) -> Finished:
        """Its end is not the end of the lesson."""
        return Finished(title=self._exercise.title, summary="", marks={})


def _desks(blocks: Iterable[PreparedBlock | Desk]) -> list[Desk]:
    return [block for block in blocks if isinstance(block, Desk)]


def _questions(blocks: Iterable[PreparedBlock | Desk]) -> list[PreparedQuestion]:
    return [block for block in blocks if isinstance(block, PreparedQuestion)]


def _stamp(lesson: Lesson) -> tuple[int, ...]:
    """Empty also while an editor is replacing the file."""
    return stamp(lesson.path) if lesson.path else ()
