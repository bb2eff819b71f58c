"""Review, progress, recaps and plugins in plain mode."""

from tutor.course.pages import Reveal
from tutor.course.review.overview import overview
from tutor.course.review.recap import as_markdown, recap_named
from tutor.course.review.reviewer import Reviewer
from tutor.ui.plain.dialogue import Dialogue
from tutor.ui.plain.plugins import browse
from tutor.ui.plain.session import Detours, play
from tutor.ui.render.progress import progress_lines
from tutor.wording import counted

COMMANDS = {
    "review": "meet what is due on new experiments; or name a concept or a lesson to practise",
    "lab": "ask your own question, on any data",
    "progress": "see how far you have come",
    "recap NUMBER": "read a lesson's predictions, results and explanations",
    "reset NUMBER": "mark a lesson as new; your first attempts stay on record",
    "plugins": "list the techniques, vectorizers and models; or name one, as in: plugins stem",
}


def _say_code(talk: Dialogue, reveal: Reveal, in_full: bool) -> None:
    from tutor.ui.plain.lab import say_code

    say_code(talk, reveal, in_full)


def _try_reveal(talk: Dialogue, reveal: Reveal) -> None:
    from tutor.ui.plain.lab import try_reveal

    try_reveal(talk, reveal)


def _visit_lab(talk: Dialogue, reveal: Reveal) -> None:
    from tutor.ui.plain.lab import visit

    visit(talk, reveal.experiment)


DETOURS = Detours(_say_code, _try_reveal, _visit_lab)
"""Each imports the lab when it is chosen, so that a lesson starts without it."""


def review(talk: Dialogue, topic: str = "", count: int = 0) -> None:
    """Quitting a review leaves the tutor, as quitting a lesson does."""
    with Reviewer(talk.course).open(topic, count) as session:
        talk.notes(talk.course.take_notices(), "Notice: ")
        play(talk, session, DETOURS)


def offer_review(talk: Dialogue) -> None:
    if due := Reviewer(talk.course).due():
        talk.say(f"Due for review: {counted(len(due), 'concept')}. Type review to begin.")


def obey(talk: Dialogue, line: str) -> bool:
    """Whether the line was one of `COMMANDS`, which has now been carried out."""
    course, (verb, _, name) = talk.course, line.partition(" ")
    match verb.lower(), name.strip():
        case "review", topic:
            review(talk, topic)
        case "lab", "":
            from tutor.ui.plain.lab import visit

            visit(talk)
        case "progress", "":
            talk.write(progress_lines(overview(course), talk.width))
        case "plugins", plugin:
            browse(talk, plugin)
        case "recap" | "reset" | "again" | "exercise", "":
            talk.say(f"Name the lesson, as in: {verb} 1")
        case "recap", lesson:
            talk.prose(as_markdown(recap_named(course, lesson)))
        case "reset", lesson:
            course.reset(lesson)
            talk.say("It is as new. Your first attempts stay on record.")
        case _:
            return False
    talk.notes(course.take_notices(), "Notice: ")
    return True
