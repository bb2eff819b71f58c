"""Try a sentence, a line at a time."""

from tutor.engine.model.records import arm_name
from tutor.errors import TutorError
from tutor.lab.lab import Lab
from tutor.lab.sentence import nearest_in, reasoning_in, search_jobs, sentence_jobs
from tutor.ui.plain.dialogue import Dialogue
from tutor.ui.render.reasoning import reasoning_figures

PROMPT = "Type a sentence to label, or an empty line to go back."
NEAREST = 5


def say_reasoning(talk: Dialogue, lab: Lab, text: str, first_split: bool = False) -> None:
    for index, job in enumerate(sentence_jobs(lab.experiment, text, first_split)):
        letter, work = arm_name(index).upper(), lab.live.start(job)
        if not talk.wait(work):
            work.cancel()
            talk.say("Stopped. Nothing is lost.")
            return
        try:
            talk.figures(reasoning_figures(reasoning_in(work.result()), index, letter))
        except TutorError as error:
            talk.say(str(error), f"{letter}: ")


def try_sentences(talk: Dialogue, lab: Lab, first_split: bool = False) -> None:
    while text := talk.ask(PROMPT):
        say_reasoning(talk, lab, text, first_split)


def say_nearest(talk: Dialogue, lab: Lab, query: str) -> None:
    for index, job in enumerate(search_jobs(lab.experiment, query, NEAREST)):
        if not talk.wait(work := lab.live.start(job)):
            work.cancel()
            talk.say("Stopped. Nothing is lost.")
            return
        try:
            talk.figures([nearest_in(work.result())])
            talk.notes([note.text for note in work.result().caveats if note.matters])
        except TutorError as error:
            talk.say(str(error), f"{arm_name(index).upper()}: ")


def try_queries(talk: Dialogue, lab: Lab) -> None:
    while query := talk.ask("Type a query to search for, or an empty line to go back."):
        say_nearest(talk, lab, query)
