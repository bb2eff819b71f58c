"""What the learner has said in one attempt at a lesson. Nothing here can see a result."""

from collections import Counter
from contextlib import suppress

from tutor.course.attempt import Attempt
from tutor.course.enquiry import Enquiry, Prediction
from tutor.course.journal import Journal
from tutor.course.lesson import Lesson
from tutor.course.pages import Finished, Mark, Reveal, Trial
from tutor.course.records import Completed, Hinted, Predicted, Revealed, Tried
from tutor.engine.data.table import counted
from tutor.errors import TutorError
from tutor.safe import printable


class Answers:
    def __init__(self, journal: Journal, lesson: Lesson) -> None:
        self.lesson = lesson
        self.attempt = Attempt(journal, lesson.id)

    def prediction(self, enquiry: Enquiry) -> Prediction | None:
        found = self._earliest(enquiry)
        return found[1] if found else None

    def hints(self, step: str) -> int:
        return len(self.attempt.find(Hinted, step))

    def trials(self, step: str) -> tuple[Trial, ...]:
        tried = {record.pipeline: record for record in self.attempt.find(Tried, step)}
        return tuple(Trial(each.pipeline, each.score, each.text) for each in tried.values())

    def add_hint(self, step: str) -> None:
        self.attempt.add(Hinted(lesson=self.lesson.id, step=step))

    def add_trial(self, step: str, trial: Trial) -> None:
        if trial not in self.trials(step):
            pipeline, score, text = trial.pipeline, trial.score, trial.text
            self.attempt.add(
                Tried(lesson=self.lesson.id, step=step, pipeline=pipeline, score=score, text=text)
            )

    def add_prediction(self, enquiry: Enquiry, prediction: Prediction) -> bool:
        """Save it, and say whether it counts: another terminal may have been first."""
        self.attempt.refresh()
        if self.prediction(enquiry):
            return False
        answer = prediction.answer
        self.attempt.add(
            Predicted(
                lesson=self.lesson.id,
                step=enquiry.question.id,
                kind=enquiry.kind.name,
                answer=answer.key if answer else None,
                said=answer.words if answer else "",
                confidence=prediction.confidence,
                pipeline=prediction.pipeline,
                hints=self.hints(enquiry.question.id),
            )
        )
        self.attempt.refresh()
        return self.prediction(enquiry) == prediction

    def add_reveal(self, enquiry: Enquiry, reveal: Reveal) -> None:
        found = self._earliest(enquiry)
        if found is None or self._revealed(found[0]):
            return
        setup = reveal.setup.lines if reveal.setup else ()
        self.attempt.add(
            Revealed(
                lesson=self.lesson.id,
                step=reveal.id,
                prediction=found[0].id,
                title=self.lesson.title,
                question=reveal.question,
                setup="\n".join(f"{label}: {printable(text)}" for label, text in setup),
                concept=enquiry.question.concept,
                said=reveal.said,
                actual=reveal.actual,
                outcome=reveal.outcome,
                mark=reveal.mark,
                confidence=reveal.confidence,
                hints=found[0].hints,
                headline=reveal.headline,
                explanation=reveal.explanation,
            )
        )

    def finish(self, enquiries: list[Enquiry]) -> Finished:
        """The last page. The lesson is done if no question is still open."""
        made = [found[0] for enquiry in enquiries if (found := self._earliest(enquiry))]
        reveals = [reveal for record in made if (reveal := self._revealed(record))]
        marks: Counter[Mark] = Counter(reveal.mark for reveal in reveals)
        still_open = sum(not (e.question.optional or self._earliest(e)) for e in enquiries)
        if not still_open and not self.attempt.find(Completed):
            self.attempt.add(Completed(lesson=self.lesson.id))
        return Finished(
            title=self.lesson.title,
            summary=_summary(marks, still_open),
            marks=dict(marks),
            surprises=tuple((r.question, r.headline) for r in reveals if r.mark == "wrong"),
        )

    def _earliest(self, enquiry: Enquiry) -> tuple[Predicted, Prediction] | None:
        """The first prediction that still answers the question, which may have been edited."""
        for record in self.attempt.find(Predicted, enquiry.question.id):
            if record.kind == enquiry.kind.name:
                with suppress(TutorError):
                    answer = None
                    if record.answer is not None:
                        answer = enquiry.kind.recall(record.answer, enquiry.experiment)
                    return record, Prediction(answer, record.confidence, record.pipeline)
        return None

    def _revealed(self, prediction: Predicted) -> Revealed | None:
        reveals = self.attempt.find(Revealed, prediction.step)
        return next((each for each in reveals if each.prediction == prediction.id), None)


def _summary(marks: Counter[Mark], still_open: int) -> str:
    held, missed = marks["right"] + marks["fair"], marks["wrong"]
    sentences = [f"{held} of your {counted(held + missed, 'prediction')} held."] * bool(
        held + missed
    )
    if missed:
        sentences.append(f"You met {counted(missed, 'surprise')}, and surprises teach the most.")
    if marks["skipped"]:
        sentences.append(f"You skipped {counted(marks['skipped'], 'question')}.")
    if still_open:
        sentences.append(f"Go back for {counted(still_open, 'open question')}.")
    return " ".join(sentences) or "You have reached the end."
