"""What must hold of a step before anything is run."""

from collections.abc import Iterator

from tutor.course.format import setup
from tutor.course.format.lesson import Block, LessonHeader, Passage, Question
from tutor.course.format.source import FieldError
from tutor.course.kinds import FeatureCount, Judge, Larger, PipelineChallenge, Score
from tutor.course.kinds.base import OTHER
from tutor.course.template import placeholders, variables
from tutor.errors import UnknownNameError


def texts_of(step: Block) -> Iterator[str]:
    if isinstance(step, Passage):
        yield step.text
        return
    yield from (step.question, *step.hints, *step.explain.values(), step.principle, step.review)
    yield from step.kind.feedback.values() if isinstance(step.kind, Judge) else ()


def check_step(step: Block, header: LessonHeader) -> None:
    known = {*step.let, *setup.names(step.experiment)}
    for text in texts_of(step):
        for name in variables(text):
            if name not in known:
                raise FieldError(UnknownNameError("variable", name, known), f"${name}", name)
    if isinstance(step, Question):
        _check_question(step)
        _check_review(step, header)
    elif not (step.text.strip() or step.show):
        raise FieldError("A show block needs `text` or `show`.")


def _check_question(question: Question) -> None:
    kind, experiment = question.kind, question.experiment
    if len(experiment.arms) < kind.arms_needed:
        needed = "the arms `a` and `b`" if kind.arms_needed > 1 else "the arm `a`"
        raise FieldError(f"A {kind.name} question needs {needed}.", "ask")
    if isinstance(kind, FeatureCount | Score) and len(experiment.arms) > 2:
        raise FieldError(f"A {kind.name} question has two arms. Remove one with c = false.", "ask")
    if kind.arms_needed and not (experiment.data.name or experiment.data.texts):
        raise FieldError(f"A {kind.name} question needs `data` or `texts`.", "ask")
    if isinstance(kind, PipelineChallenge) and experiment.test_data in (None, kind.dev_data):
        raise FieldError("A challenge needs `test_data`, apart from its `dev_data`.", "dev_data")
    if outcomes := [*kind.choices(experiment)]:
        allowed = outcomes if isinstance(kind, FeatureCount | Score) else [*outcomes, OTHER]
        for key in question.explain:
            if key not in allowed:
                raise FieldError(UnknownNameError("outcome", key, allowed), key, "explain")
    if (question.unstable or isinstance(kind, PipelineChallenge)) and OTHER not in question.explain:
        for key in outcomes or [OTHER]:
            if key not in question.explain:
                message = f"This question can come out in any way, so add explain.{key}."
                raise FieldError(message, "unstable", "explain")


def _check_review(question: Question, header: LessonHeader) -> None:
    if question.concept and question.concept not in header.concepts:
        where = "(the header's `concepts` lists them)"
        error = UnknownNameError("concept", question.concept, header.concepts, where)
        raise FieldError(error, "concept")
    if any(placeholders(question.principle)):
        raise FieldError("A `principle` holds on any data, so it has no placeholders.", "principle")
    if not question.vary:
        return
    if not question.kind.can_vary:
        raise FieldError(f"A {question.kind.name} question cannot vary.", "vary")
    if not (question.concept and question.principle):
        raise FieldError("A question that varies needs `concept` and `principle`.", "vary")
    if question.vary.get("swap") and not isinstance(question.kind, FeatureCount | Score | Larger):
        raise FieldError("Only a features, score or larger question has sides to swap.", "swap")
