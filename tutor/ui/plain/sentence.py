"""Try a sentence, a line at a time."""

from collections.abc import Iterator
from concurrent.futures import CancelledError

from tutor.course.pages import STOPPED
from tutor.engine.model.records import Job, Result, arm_name
from tutor.errors import TutorError
from tutor.lab.lab import Lab
from tutor.lab.sentence import nearest_in, reasoning_in, search_jobs, sentence_jobs
from tutor.ui.advice import error_for_plain, note_for_plain
from tutor.ui.plain.dialogue import Dialogue
from tutor.ui.render.reasoning import reasoning_figures

PROMPT = "Type a sentence to label, or an empty line to go back."
NEAREST = 5


def _answers(talk: Dialogue, lab: Lab, jobs: list[Job]) -> Iterator[tuple[int, Result]]:
    """Each arm's index and result. An arm that fails says why, and the others go on."""
    for index, job in enumerate(jobs):
        try:
            yield index, talk.outcome(lab.live.start(job))
        except TutorError as error:
            talk.say(error_for_plain(error), f"{arm_name(index).upper()}: ")
        except CancelledError:
            talk.say(STOPPED)
            return


def say_reasoning(talk: Dialogue, lab: Lab, text: str, first_split: bool = False) -> None:
    for index, result in _answers(talk, lab, sentence_jobs(lab.experiment, text, first_split)):
        talk.figures(reasoning_figures(reasoning_in(result), index, arm_name(index).upper()))


def try_sentences(talk: Dialogue, lab: Lab, first_split: bool = False) -> None:
    while text := talk.ask(PROMPT):
        say_reasoning(talk, lab, text, first_split)


def say_nearest(talk: Dialogue, lab: Lab, query: str) -> None:
    for _, result in _answers(talk, lab, search_jobs(lab.experiment, query, NEAREST)):
        talk.figures([nearest_in(result)])
        talk.notes([note_for_plain(note.text) for note in result.caveats if note.matters])


def try_queries(talk: Dialogue, lab: Lab) -> None:
    while query := talk.ask("Type a query to search for, or an empty line to go back."):
        say_nearest(talk, lab, query)
