"""The course in plain mode: choose a lesson, play it, and go on to the next."""

from contextlib import suppress

from tutor.course.format.catalogue import short_name
from tutor.course.pages import LessonListing
from tutor.course.play.course import Course
from tutor.course.play.session import Session
from tutor.errors import TutorError, system_errors_explained
from tutor.ui.plain import learning
from tutor.ui.plain.dialogue import Dialogue, Leaving
from tutor.ui.plain.session import play
from tutor.ui.render.listings import progress_text
from tutor.wording import counted


def learn(course: Course, session: Session | None, *, watch: bool = False) -> None:
    """Plays the session given. Without one, plays the course until the learner leaves."""
    talk = Dialogue(course)
    talk.notes(course.take_notices() + course.engine.manifest().given_problems(), "Notice: ")
    with suppress(Leaving):
        if session:
            with session:
                play(talk, session, learning.DETOURS, watch=watch)
            return
        current = course.current()
        resumed = course.open(current.name) if current and current.status == "started" else None
        while True:
            with resumed or _choose(talk, course) as chosen:
                play(talk, chosen, learning.DETOURS)
            resumed = None


def _choose(talk: Dialogue, course: Course) -> Session:
    talk.turn_page()
    talk.say("\n".join(map(_line, course.listings())))
    commands = {"again NUMBER": "play a lesson afresh; your first attempts stay on record"}
    commands["exercise NUMBER"] = "go to an exercise of a finished lesson"
    commands |= learning.COMMANDS
    learning.offer_review(talk)
    if left := [short_name(e.name) or e.name for e in course.listings() if e.exercises_left]:
        talk.say(f"A finished lesson has an exercise to do. Type: exercise {left[0]}")
    while True:
        current = course.current()  # A reset may have changed it.
        offer = f"Enter to start {current.title}. Or type" if current else "Type"
        reply = talk.ask(f"{offer} a lesson's number, review, progress, help or quit.", commands)
        verb, _, rest = reply.partition(" ")
        replay = verb.lower() == "again" and bool(rest)
        name = (rest.strip() if replay else reply) or (current.name if current else "")
        try:
            with system_errors_explained():
                if learning.obey(talk, reply):
                    continue
                if verb.lower() == "exercise" and rest:
                    return course.open_exercise(rest.strip())
                if name:
                    return course.open(name, replay=replay)
            raise TutorError("Every lesson is done. Name one to reread it.")
        except TutorError as error:
            talk.refuse(str(error))


def _line(listing: LessonListing) -> str:
    facts = (
        "core path" if listing.core else "",
        counted(listing.minutes, "minute") if listing.minutes else "",
        progress_text(listing),
    )
    line = f"{short_name(listing.name) or listing.name}. {listing.title}"
    return f"{line} ({', '.join(filter(None, facts))})" if any(facts) else line
