"""What the learner has said in one attempt at a lesson. Nothing here can see a result."""

from collections import Counter
from contextlib import suppress
from functools import cache
from typing import TypeVar

from msgspec import structs

from tutor.course.format.lesson import Lesson
from tutor.course.format.markdown import as_shown
from tutor.course.pages import ExerciseStatus, Finished, LessonFinding, Mark, Reveal, Trial
from tutor.course.play.fingerprint import portable_fingerprint
from tutor.course.play.prepared import Prediction, PreparedQuestion
from tutor.course.progress.attempt import Attempt
from tutor.course.progress.history import prediction_mark, surprise, ties_and_tasks
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Completed, Hinted, Predicted, Revealed, Tried
from tutor.engine.model.figures import Lines
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.wording import counted

R = TypeVar("R", Hinted, Tried, Predicted)


class Submissions:
    def __init__(self, journal: Journal, lesson: Lesson) -> None:
        self.lesson = lesson
        self.attempt = Attempt(journal, lesson.id)
        self._fingerprint = cache(portable_fingerprint)

    def prediction(self, prepared: PreparedQuestion) -> Prediction | None:
        found = self._earliest(prepared)
        return found[1] if found else None

    def finding(self, prepared: PreparedQuestion) -> LessonFinding | None:
        """None until the result has been shown."""
        found = self._earliest(prepared)
        if found and (reveal := self._revealed(found[0])):
            return LessonFinding(
                reveal.question, reveal.headline, reveal.explanation, reveal.mark, reveal.is_task
            )
        return None

    def hints(self, prepared: PreparedQuestion) -> int:
        return len(self._find(Hinted, prepared))

    def trials(self, prepared: PreparedQuestion) -> tuple[Trial, ...]:
        tried = {record.pipeline: record for record in self._find(Tried, prepared)}
        return tuple(Trial(each.pipeline, each.score, each.text) for each in tried.values())

    def add_hint(self, prepared: PreparedQuestion) -> None:
        self._add(prepared, Hinted(lesson=self.lesson.id))

    def add_trial(self, prepared: PreparedQuestion, trial: Trial) -> None:
        if trial not in self.trials(prepared):
            self._add(prepared, Tried(lesson=self.lesson.id, **structs.asdict(trial)))

    def add_prediction(self, prepared: PreparedQuestion, prediction: Prediction) -> bool:
        """Save it, and say whether it counts: another terminal may have been first."""
        self.attempt.refresh()
        if self.prediction(prepared):
            return False
        answer = prediction.answer
        self._add(
            prepared,
            Predicted(
                lesson=self.lesson.id,
                kind=prepared.kind.name,
                answer=answer.key if answer else None,
                said=answer.words if answer else "",
                confidence=prediction.confidence,
                pipeline=prediction.pipeline,
                hints=self.hints(prepared),
            ),
        )
        self.attempt.refresh()
        return self.prediction(prepared) == prediction

    def add_reveal(self, prepared: PreparedQuestion, reveal: Reveal) -> None:
        found = self._earliest(prepared)
        if found is None or self._revealed(found[0]):
            return
        self._add(
            prepared,
            Revealed(
                lesson=self.lesson.id,
                prediction=found[0].id,
                title=self.lesson.title,
                question=as_shown(reveal.question),
                setup=_as_text(reveal.setup),
                asked_setup=_as_text(prepared.asked_setup()),
                concept=prepared.question.concept,
                said=reveal.said,
                actual=reveal.actual,
                outcome=reveal.outcome,
                mark=reveal.mark,
                is_task=reveal.is_task,
                forecast=reveal.forecast,
                confidence=reveal.confidence,
                hints=found[0].hints,
                headline=reveal.headline,
                explanation=as_shown(reveal.explanation),
            ),
        )

    def finish(
        self, prepared_questions: list[PreparedQuestion], exercises: list[ExerciseStatus]
    ) -> Finished:
        """The last page. The lesson is done if no question is open. Exercises never hold it up."""
        made = [found[0] for prepared in prepared_questions if (found := self._earliest(prepared))]
        reveals = [reveal for record in made if (reveal := self._revealed(record))]
        marks: Counter[Mark] = Counter(filter(None, map(prediction_mark, reveals)))
        required = [each for each in prepared_questions if not each.question.optional]
        still_open = len([each for each in required if not self._earliest(each)])
        if not still_open and not self.attempt.find(Completed):
            self.attempt.add(Completed(lesson=self.lesson.id))
        others, passed = ties_and_tasks(reveals), exercises.count("passed")
        if exercises:
            others.append(f"You passed {passed} of {counted(len(exercises), 'exercise')}.")
        return Finished(
            title=self.lesson.title,
            summary=_summary(marks, others, still_open),
            marks=dict(marks),
            surprises=tuple((r.question, r.headline) for r in reveals if surprise(r)),
            exercises=len(exercises),
            exercises_passed=passed,
        )

    def _add(
        self, prepared: PreparedQuestion, record: Hinted | Tried | Predicted | Revealed
    ) -> None:
        block, fingerprint = prepared.question.id, self._fingerprint(prepared)
        self.attempt.add(structs.replace(record, step=block, fingerprint=fingerprint))

    def _find(self, kind: type[R], prepared: PreparedQuestion) -> list[R]:
        """The records of the question as it is now, and those that do not say which version."""
        records = self.attempt.find(kind, prepared.question.id)
        return [each for each in records if each.fingerprint in ("", self._fingerprint(prepared))]

    def _is_outdated(self, record: Predicted, prepared: PreparedQuestion) -> bool:
        """Whether a prediction without a fingerprint is known to be for another experiment."""
        if record.fingerprint or not (reveal := self._revealed(record)):
            return False
        if reveal.fingerprint:
            return reveal.fingerprint != self._fingerprint(prepared)
        return reveal.setup not in ("", _as_text(prepared.revealed_setup(record.pipeline)))

    def _earliest(self, prepared: PreparedQuestion) -> tuple[Predicted, Prediction] | None:
        """The first prediction that still answers the question, which may have been edited."""
        for record in self._find(Predicted, prepared):
            if record.kind == prepared.kind.name and not self._is_outdated(record, prepared):
                with suppress(TutorError):
                    answer = None
                    if record.answer is not None:
                        answer = prepared.kind.recall(record.answer, prepared.experiment)
                    return record, Prediction(answer, record.confidence, record.pipeline)
        return None

    def _revealed(self, prediction: Predicted) -> Revealed | None:
        reveals = self.attempt.find(Revealed, prediction.step)
        return next((each for each in reveals if each.prediction == prediction.id), None)


def _as_text(setup: Lines | None) -> str:
    lines = setup.lines if setup else ()
    return "\n".join(f"{label}: {printable(text)}" for label, text in lines)


def _summary(marks: Counter[Mark], others: list[str], still_open: int) -> str:
    held, missed = marks["right"], marks["wrong"]
    sentences = []
    if made := held + marks["fair"] + missed:
        sentences.append(f"{held} of your {counted(made, 'prediction')} held.")
    if missed:
        sentences.append(f"You met {counted(missed, 'surprise')}, and surprises teach the most.")
    sentences += others
    if marks["skipped"]:
        sentences.append(f"You skipped {counted(marks['skipped'], 'question')}.")
    if still_open:
        sentences.append(f"Go back for {counted(still_open, 'open question')}.")
    return " ".join(sentences) or "You have reached the end."
