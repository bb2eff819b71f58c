"""A lesson's experiments, replayed on the learner's data."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tutor.course.format.lesson import Block, Exercise, Lesson, Passage, Question
from tutor.course.format.setup import data_name
from tutor.course.format.variants import keeping_figures, standing_alone, words_in
from tutor.course.template import substitute, verbatim
from tutor.engine.model.records import Data, Experiment
from tutor.engine.model.syntax import parse_probe
from tutor.errors import TutorError
from tutor.wording import counted

_WORD = re.compile(r"(?<!stop )\bword(?=s\b|$)")


def on_own_data(lesson: Lesson, data: Data) -> Lesson:
    """The lesson without its prose, which tells of other results, and with `data` throughout."""
    questions: list[Question] = []
    seen = []
    for question in filter(_applies, lesson.questions):
        moved = _moved(question, data)
        # A lesson often repeats an experiment on a second corpus.
        if (gist := (moved.kind, moved.experiment, moved.let)) not in seen:
            seen.append(gist)
            questions.append(moved)
    exercises = tuple(_scripts_on(lesson, data, after=1 + len(questions)))
    if not (questions or exercises):
        raise TutorError(
            f"No question in '{lesson.title}' can be asked of other data. Try another lesson, "
            "or ask your own question with: text-tutor lab"
        )
    text = f"These are the experiments of *{verbatim(lesson.title)}*, on $data."
    if passed := len(lesson.questions) - len(questions):
        belong, are = ("belongs", "is") if passed == 1 else ("belong", "are")
        text += (
            f" {passed} of its {counted(len(lesson.questions), 'question')} {belong} to the "
            f"lesson's own examples and corpora, and {are} passed over."
        )
    if exercises:
        text += " Then you write scripts for this data. Only that work is saved."
    else:
        text += " Your progress in the course stays as it is."
    blocks: tuple[Block, ...] = (
        Passage(id="+1", text=text, show=("preview",), experiment=Experiment(data)),
        *questions,
    )
    title = f"{lesson.title}, on {data_name(data)}"
    return replace(lesson, title=title, blocks=blocks, exercises=exercises, path=None)


def _scripts_on(lesson: Lesson, data: Data, after: int) -> Iterator[Exercise]:
    """A script that reads a file is written for any data. Nobody knows what score that allows."""
    for exercise in lesson.exercises:
        if (script := exercise.rubric.script) and script.file:
            sampled = replace(data, sample=data.sample or script.data.sample)
            rubric = replace(exercise.rubric, script=replace(script, data=sampled, at_least=0))
            yield replace(exercise, rubric=rubric, after=after, payoff=None)


def _applies(question: Question) -> bool:
    experiment = question.experiment
    return bool(
        question.kind.can_vary
        and question.suits_other_data
        and experiment.data.name
        and experiment.test_data is None
        and not any({"data", "test_data"} & arm.changes.keys() for arm in experiment.arms)
        and (question.review or question.kind.wording(experiment))
    )


def _moved(question: Question, data: Data) -> Question:
    old = question.experiment.data
    data = replace(data, sample=data.sample or old.sample, shuffle_labels=old.shuffle_labels)
    figures = keeping_figures(question, lambda probe: _suits_any_data(probe, question))
    # In a script without spaces, such as Thai, the tokens are not words.
    arms = tuple(
        replace(arm, label=_WORD.sub("token", arm.label)) for arm in question.experiment.arms
    )
    return replace(
        standing_alone(figures),
        experiment=replace(question.experiment, data=data, arms=arms),
        part=None,
        optional=True,
    )


def _suits_any_data(figure: str, question: Question) -> bool:
    """Whether a figure keeps to the data at hand, and names no word that is not asked about."""
    figure = substitute(figure, question.let)
    if {"data", "test_data"} & parse_probe(figure).changes.keys():
        return False
    return set(words_in(figure)) <= set(map(str, question.let.values()))
