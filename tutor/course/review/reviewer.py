"""Review: which concepts are due, and a session of new experiments on them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.course.format.catalogue import Item
from tutor.course.format.lesson import Block, Exercise, Lesson, Passage, Question
from tutor.course.format.needs import is_available, playable_blocks
from tutor.course.format.reader import read_lesson
from tutor.course.play.course import Course
from tutor.course.progress.history import REVIEW
from tutor.course.progress.journal import new_id
from tutor.course.progress.practice import efforts
from tutor.course.review.schedule import Standing, standings
from tutor.course.template import verbatim
from tutor.errors import TutorError, UnknownNameError
from tutor.wording import counted, in_days

if TYPE_CHECKING:
    from tutor.course.play.session import Session

LONGEST, PRACTICE = 8, 5
"""How many questions a review has at most, and how many a practice has."""


def _varies(question: Question) -> bool:
    """Swapping its sides alone makes no new question."""
    return bool(question.vary.keys() - {"swap"})


class Reviewer:
    """Has the records as they were when it was made, so `due` may run in another thread."""

    def __init__(self, course: Course) -> None:
        self._course, self._journal = course, course.journal
        self._journal.refresh()
        self._records = self._journal.records()
        self._items = [
            item
            for item in course.catalogue.items
            if item in course.catalogue.playlist or self._journal.records(item.header.id)
        ]
        self._questions: dict[Path, list[Question]] = {}

    @cached_property
    def standings(self) -> list[Standing]:
        return standings(self._records, self._journal.clock())

    def concepts(self) -> list[str]:
        """Those that can be reviewed, in the order of the course."""
        return self._reviewable(self._items)

    def can_review(self, concept: str) -> bool:
        return any(_varies(question) for _, question in self._sources(concept))

    def due(self) -> list[Standing]:
        """The most urgent first."""
        return [each for each in self.standings if each.due and self.can_review(each.concept)]

    def open(self, topic: str = "", count: int = 0) -> "Session":
        """A review of what is due. With a concept or a lesson, or with nothing due, a practice."""
        from tutor.course.play.session import Session

        if not topic and (due := self.due()):
            questions = self._deal([s.concept for s in due], count or min(len(due), LONGEST))
            title, opening = "Review", f"You have {counted(len(due), 'concept')} due."
        else:
            concepts, opening = (self._of_topic(topic), "") if topic else self._weakest()
            title, questions = "Practice", self._deal(concepts, count or PRACTICE)
        again = self._unpassed({question.concept for question in questions})[:1]
        text = self._introduction(opening, questions)
        if again:
            text += " At the end, you can try an exercise again."
        introduction = Passage(id="+1", text=text)
        blocks: tuple[Block, ...] = (introduction, *questions)
        lesson = Lesson(id=REVIEW + new_id(), title=title, blocks=blocks)
        return Session(lesson, self._course.engine, self._journal, borrowed=again)

    def _unpassed(self, concepts: set[str]) -> list[tuple[Lesson, Exercise]]:
        """The exercises on these concepts that were begun or skipped, and never passed."""
        left = {
            key
            for key, effort in efforts(self._records).items()
            if effort.status != "passed" and effort.last and effort.last.concept in concepts
        }
        found, manifest = [], self._course.engine.manifest()
        for item in self._items:
            if any((item.header.id, name) in left for name in item.exercises):
                with suppress(TutorError):
                    lesson = read_lesson(item.path)
                    found += [
                        (lesson, each)
                        for each in lesson.exercises
                        if (lesson.id, each.id) in left and is_available(each.part, manifest)
                    ]
        return found

    def _weakest(self) -> tuple[list[str], str]:
        if met := [each for each in self.standings if self.can_review(each.concept)]:
            soonest = in_days(min(each.due_in for each in met))
            return [each.concept for each in met], f"Nothing is due. The next review is {soonest}."
        first = next(filter(None, (self._reviewable([item]) for item in self._items)), [])
        return first, "Nothing is due until you have played a lesson, so here is a first look."

    def _of_topic(self, topic: str) -> list[str]:
        known = [
            concept for item in self._course.catalogue.items for concept in item.header.concepts
        ]
        if topic in known:
            items = [i for i in self._course.catalogue.items if topic in i.header.concepts]
        else:
            try:
                items = self._course.catalogue.find(topic)
            except TutorError:
                if topic.isdecimal() or "/" in topic or topic.endswith(".md"):
                    raise
                raise UnknownNameError("concept", topic, known) from None
        self._items = items
        if concepts := [c for c in self._reviewable(items) if topic == c or topic not in known]:
            return concepts
        for item in items:
            # If the lesson is broken, that is what the learner needs to hear.
            self._read(item)
        raise TutorError(f"'{topic}' has no review questions. See: text-tutor review --list")

    def _deal(self, concepts: Sequence[str], count: int) -> list[Question]:
        from tutor.course.review.picker import ReviewPicker

        picker = ReviewPicker(self._records, self._course.engine.manifest())
        concepts = concepts[:count]
        for item in self._items:
            if set(concepts) & set(item.header.concepts):
                picker.exclude(each for each in self._questions_of(item) if each.kind.can_vary)
        for concept in concepts:
            picker.stock(concept, self._sources(concept))
        turns = islice(cycle(concepts), count * len(concepts))
        if questions := list(islice(filter(None, map(picker.deal, turns)), count)):
            return questions
        raise TutorError("There is nothing to review: no lesson here has review questions.")

    def _introduction(self, opening: str, questions: Sequence[Question]) -> str:
        errors = {each.concept for each in self.standings if each.confident_error}
        lines = []
        for concept in dict.fromkeys(question.concept for question in questions):
            reason = ": you were sure, and it surprised you" if concept in errors else ""
            lines.append(f"- **{verbatim(concept)}**{reason}")
        listed = "\n".join(lines)
        return (
            f"{opening} This round has {counted(len(questions), 'question')}, on:\n\n{listed}\n\n"
            "These are not the lessons' experiments, so work each one out afresh."
        )

    def _reviewable(self, items: Sequence[Item]) -> list[str]:
        questions = [question for item in items for question in self._questions_of(item)]
        return list(dict.fromkeys(question.concept for question in questions if _varies(question)))

    def _sources(self, concept: str) -> list[tuple[str, Question]]:
        return [
            (item.header.id, question)
            for item in self._items
            if concept in item.header.concepts
            for question in self._questions_of(item)
            if question.concept == concept and question.kind.can_vary
        ]

    def _questions_of(self, item: Item) -> list[Question]:
        if item.path not in self._questions:
            self._questions[item.path] = []
            # One broken lesson must not stop the review of the others. Opening it says why.
            with suppress(TutorError):
                self._questions[item.path] = self._read(item)
        return self._questions[item.path]

    def _read(self, item: Item) -> list[Question]:
        blocks = playable_blocks(read_lesson(item.path), self._course.engine.manifest())
        return [block for block in blocks if isinstance(block, Question)]
