"""The lessons there are, and one learner's way through them."""

from functools import cached_property
from typing import TYPE_CHECKING

from tutor.course.format.catalogue import Catalogue, Item
from tutor.course.format.exercises import payoff_id
from tutor.course.format.needs import missing_plugins
from tutor.course.format.reader import read_lesson
from tutor.course.pages import LessonListing, Markdown
from tutor.course.progress.attempt import Attempt
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Completed, Place, Practised, Predicted
from tutor.course.progress.submitter import Submitter
from tutor.engine.model.records import Data, Experiment, Job
from tutor.errors import TutorError
from tutor.safe import printable

if TYPE_CHECKING:
    from tutor.course.play.session import Session
    from tutor.engine.client.scheduler import Engine


class Course:
    def __init__(self, engine: "Engine", journal: Journal) -> None:
        self.engine, self.journal = engine, journal
        self.submitter = Submitter(journal)
        self._opened_terms: dict[str, str] = {}
        """The terms of the lessons opened so far. One opened by its path is in no catalogue."""

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.engine.manifest())

    def listings(self) -> list[LessonListing]:
        """The course in order, with the learner's progress in each lesson."""
        manifest = self.engine.manifest()
        return [
            self._listing(item, item.problem or missing_plugins(item.header, manifest))
            for item in self.catalogue.playlist
        ]

    def current(self) -> LessonListing | None:
        """Where the learner left off, or else the next lesson to take. None when all are done."""
        listings = self.listings()
        visited = {
            places[-1].id: each
            for each in listings
            if not each.problem and (places := Attempt(self.journal, each.name).find(Place))
        }
        latest = visited[max(visited)] if visited else None
        if latest and latest.status != "done":
            return latest
        return _next_after(latest.name if latest else "", listings)

    def after(self, lesson: str) -> LessonListing | None:
        """The next lesson that is not done, going round to the start if need be."""
        return _next_after(lesson, self.listings())

    def open(
        self, name: str, *, data: Data | None = None, at: str | None = None, replay: bool = False
    ) -> "Session":
        """A session on the lesson with this id, number or path; of a folder, the first not done.

        `data` replays its experiments on other data, and records only the work on exercises.
        `at` is a question's id.
        A step's name gives its generated lesson, which is new each time and records nothing.
        """
        from tutor.course.format.own_data import on_own_data
        from tutor.course.play.access import named_files
        from tutor.course.play.examples import names_step, specimens
        from tutor.course.play.mini_lesson import mini_lesson
        from tutor.course.play.session import Session

        self.journal.refresh()
        name, manifest = str(name), self.engine.manifest()
        if generated := names_step(name, manifest) and not self.catalogue.named(name):
            lesson = mini_lesson(specimens(name, manifest)[0])
        else:
            items = self.catalogue.find(name)
            item = next((i for i in items if self._listing(i).status != "done"), items[0])
            lesson = read_lesson(item.path)
        self._opened_terms |= lesson.glossary
        if data is not None:
            job = Job(Experiment(data), ())
            self.engine.validate(job)
            chosen = [file.real for file in named_files([job], manifest)]
            moved = on_own_data(lesson, data)
            return Session(moved, self.engine, at=at, allowed=chosen, exercise_journal=self.journal)
        return Session(
            lesson, self.engine, None if generated else self.journal, at=at, replay=replay
        )

    def open_exercise(self, name: str) -> "Session":
        """A session on a finished lesson, at the first exercise that has not been passed."""
        item = self.catalogue.find(name)[0]
        if not item.exercises:
            raise TutorError(f"'{item.header.title}' has no exercises.")
        if self._listing(item).status != "done":
            raise TutorError("That lesson is not finished. You meet its exercises as you play it.")
        session = self.open(name)
        session.go_to_exercise()
        return session

    def reset(self, name: str) -> None:
        """Make a lesson new again. Its earlier attempts stay on record."""
        for item in self.catalogue.find(name):
            Attempt(self.journal, item.header.id).restart()

    def glossary(self) -> dict[str, Markdown]:
        """Every term of the course, as the lesson that introduces it has it, in order."""
        terms: dict[str, tuple[str, Markdown]] = {}
        glossaries = [item.header.glossary for item in self.catalogue.items]
        for glossary in (*glossaries, self._opened_terms):
            for term, meaning in glossary.items():
                terms.setdefault(term.casefold(), (term, printable(meaning).strip()))
        return dict(terms[key] for key in sorted(terms))

    def terms_so_far(self, lesson: str) -> dict[str, Markdown]:
        """The glossary without the terms that only lessons after this one introduce.

        An early lesson may use *shape* or *prior* in its everyday sense. Outside the course's
        lessons, as in a review or the lab, every term counts.
        """
        ids = [item.header.id for item in self.catalogue.items]
        if lesson not in ids:
            return self.glossary()
        items, end = self.catalogue.items, ids.index(lesson) + 1
        later = _terms_of(items[end:]) - _terms_of(items[:end])
        return {
            term: text for term, text in self.glossary().items() if term.casefold() not in later
        }

    def take_notices(self) -> list[str]:
        """What the learner should be told, each once."""
        notices, self.catalogue.notices = self.catalogue.notices, []
        return notices + self.journal.take_notices()

    def _listing(self, item: Item, problem: str = "") -> LessonListing:
        header, attempt = item.header, Attempt(self.journal, item.header.id)
        payoffs = set(map(payoff_id, item.exercises))
        answered = len({record.step for record in attempt.find(Predicted)} - payoffs)
        passed = {record.step for record in attempt.find(Practised) if record.event == "pass"}
        started = answered or attempt.find(Place)
        return LessonListing(
            name=header.id,
            number=item.number,
            title=header.title,
            summary=header.summary,
            chapter=header.chapter,
            minutes=header.minutes,
            core=header.core,
            builds_on=header.builds_on,
            concepts=header.concepts,
            pack=item.pack,
            path=str(item.path),
            questions=item.questions,
            answered=min(answered, item.questions),
            status="done" if attempt.find(Completed) else "started" if started else "new",
            exercises=len(item.exercises),
            exercises_passed=len(passed.intersection(item.exercises)),
            problem=problem,
        )


def _next_after(lesson: str, listings: list[LessonListing]) -> LessonListing | None:
    names = [each.name for each in listings]
    index = names.index(lesson) if lesson in names else -1
    others = listings[index + 1 :] + listings[: max(index, 0)]
    return next((each for each in others if each.status != "done" and not each.problem), None)


def _terms_of(items: list[Item]) -> set[str]:
    return {term.casefold() for item in items for term in item.header.glossary}
