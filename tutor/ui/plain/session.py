"""Plays a session in plain mode. A lesson is one; so is a review."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tutor.course.pages import Asking, Coding, Consent, Finished, Reading, Reveal, Trouble, Waiting
from tutor.course.play.session import PayoffSession, Session
from tutor.errors import TutorError
from tutor.ui.plain.asking import PlainQuestion
from tutor.ui.plain.dialogue import BACK, Dialogue
from tutor.ui.plain.exercise import PlainExercise
from tutor.ui.render.pages import consent_lines, finished_lines, provenance, trouble_lines


class Detours(NamedTuple):
    """What the lab adds to a reveal. It is passed in, because the lab plays sessions too."""

    code: Callable[[Dialogue, Reveal, bool], None]
    """The flag asks for the full program, and not the snippet."""
    trial: Callable[[Dialogue, Reveal], None]
    lab: Callable[[Dialogue, Reveal], None] | None = None
    """None for a session that is in the lab already, or inside another."""


def play(talk: Dialogue, session: Session, detours: Detours, *, watch: bool = False) -> None:
    """Returns at the session's end; raises `Leaving` if the learner goes sooner."""
    talk.say(session.lesson.title)
    while True:
        if watch:
            _reload(talk, session)
        page = session.page()
        talk.turn_page(session.lesson.id)
        talk.notes(session.take_notices(), "Notice: ")
        session.warm()
        match page:
            case Reading():
                talk.prose(page.text)
                talk.figures(page.figures)
                talk.notes(page.notes)
                reply = talk.ask("Enter to go on. Or type help.", BACK)
                _move(session, reply.lower())
            case Asking():
                PlainQuestion(talk, session, page).ask()
            case Reveal():
                _reveal(talk, session, page, detours)
            case Coding():
                payoff = partial(play, talk, detours=detours._replace(lab=None))
                PlainExercise(talk, session, payoff).ask()
            case Waiting():
                if not talk.wait(page.work, page.shows_splits):
                    session.cancel()
            case Trouble():
                _trouble(talk, session, page)
            case Consent():
                _consent(talk, session, page)
            case Finished():
                talk.write(finished_lines(page, talk.width) if detours.lab else [])
                return


def _say_reveal(talk: Dialogue, page: Reveal) -> None:
    talk.say(f"{page.remark} {page.headline}".strip())
    talk.figures(page.figures)
    talk.prose(page.explanation)
    talk.notes(page.notes)
    if page.cached:
        talk.say(f"This result is {provenance(page)}. Type recompute to run it again.")


def _reload(talk: Dialogue, session: Session) -> None:
    try:
        session.reload()
    except TutorError as error:
        talk.say(str(error), "Notice: ")


def _move(session: Session, reply: str) -> None:
    if reply == "back":
        session.back()
    else:
        session.forward()


def _reveal(talk: Dialogue, session: Session, page: Reveal, detours: Detours) -> None:
    _say_reveal(talk, page)
    commands = {"details": "more about the run", "recompute": "run it without the cache", **BACK}
    if page.experiment:
        commands["code"] = "print the few lines of scikit-learn that do this"
        commands["program"] = "print the full program"
    if detours.lab:
        commands["lab"] = "change the experiment in the lab, and come back here"
    prompt = "Enter to go on. Or type details or help."
    if page.has_model or page.query:
        commands["try"] = "type sentences of your own, and see what each pipeline makes of them"
        prompt = "Enter to go on. Or type details, try or help."
    if isinstance(session, PayoffSession):
        # The others would need the learner's step, which only this session's engine has.
        commands = {"details": commands["details"], "keep": "save your code as a plugin"}
        prompt = "Type keep to use your code in the lab. Or Enter to go on."
    closer = {"details", "code", "program", "lab", "try", "keep"} & {*commands}
    while (reply := talk.ask(prompt, commands).lower()) in closer:
        _look_closer(talk, session, page, reply, detours)
    if reply not in ("", "skip", "back", "recompute"):
        talk.say("That is no command on this page, so it was taken as Enter.")
    if reply == "recompute":
        session.recompute()
    else:
        _move(session, reply)


def _look_closer(
    talk: Dialogue, session: Session, page: Reveal, how: str, detours: Detours
) -> None:
    if how == "details":
        talk.prose(page.question)
        talk.figures((page.setup, *page.details))
        talk.notes(page.minor_notes)
        return
    try:
        if isinstance(session, PayoffSession):
            talk.say(session.keep())
        elif how in ("code", "program"):
            detours.code(talk, page, how == "program")
        elif how == "try":
            detours.trial(talk, page)
        elif detours.lab:
            detours.lab(talk, page)
    except TutorError as error:
        talk.refuse(str(error))


def _consent(talk: Dialogue, session: Session, page: Consent) -> None:
    talk.write(consent_lines(page, talk.width))
    commands = {"yes": "let the lesson read them", "no": "go on without this page", **BACK}
    while True:
        reply = talk.ask("May it read them? Type yes, no or back.", commands).lower()
        if reply in ("yes", "y"):
            return session.allow()
        if reply in ("no", "n", "back"):
            return _move(session, reply)
        talk.refuse("That is none of them.")


def _trouble(talk: Dialogue, session: Session, page: Trouble) -> None:
    talk.write(trouble_lines(page, talk.width))
    commands = {"skip": "go on without this result", **BACK}
    while True:
        reply = talk.ask("Type retry, skip or back.", commands).lower()
        if reply == "retry":
            return session.retry()
        if reply in commands:
            return _move(session, reply)
        talk.refuse("That is none of them.")
