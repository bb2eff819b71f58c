"""What must hold of a block before anything is run."""

from collections.abc import Iterator

from tutor.course.format import setup
from tutor.course.format.holds import Fact
from tutor.course.format.lesson import Block, LessonHeader, Passage, Question
from tutor.course.format.source import FieldError
from tutor.course.kinds.base import OTHER, UnfitExperimentError
from tutor.course.pages import Choose
from tutor.course.template import placeholders, substitute, variables
from tutor.errors import TutorError, UnknownNameError


def texts_of(block: Block) -> Iterator[str]:
    if isinstance(block, Passage):
        yield block.text
        return
    yield from (
        block.question,
        *block.hints,
        *block.explain.values(),
        block.principle,
        block.review,
    )
    yield from block.feedback.values()
    yield from (reason.text for reasons in block.reason.values() for reason in reasons)


def facts_of(block: Block) -> Iterator[str]:
    if isinstance(block, Passage):
        yield from block.holds
        return
    yield from block.fits
    for items in block.holds.values():
        yield from items
    for reasons in block.reason.values():
        yield from (item for reason in reasons for item in reason.holds)


def check_block(block: Block, header: LessonHeader) -> None:
    known = {*block.let, *setup.names(block.experiment)}
    for text in texts_of(block):
        for name in variables(text):
            if name not in known:
                raise FieldError(UnknownNameError("variable", name, known), f"${name}", name)
    for item in facts_of(block):
        _check_fact(item, block)
    if isinstance(block, Question):
        _check_question(block)
        _check_keys(block)
        _check_review(block, header)
    elif not (block.text.strip() or block.show):
        raise FieldError("A show block needs `text` or `show`.")


def _check_fact(item: str, block: Block) -> None:
    for name in variables(item):
        if name not in block.let:
            raise FieldError(UnknownNameError("variable", name, block.let), f"${name}", name)
    try:
        Fact(substitute(item, block.let))
    except TutorError as error:
        raise FieldError(error, item, "holds", "fits") from None


def _check_keys(question: Question) -> None:
    """Each key of `holds`, `feedback`, `reason` and `pick` must name something."""
    kind, experiment = question.kind, question.experiment
    for key in question.holds:
        if key not in question.explain:
            raise FieldError(f"There is holds.{key}, but no explain.{key} for it to test.", "holds")
    for name in question.pick:
        if name not in question.let:
            raise FieldError(f"pick.{name} needs the lesson's own value too: let.{name}.", "pick")
    if isinstance(kind.form(experiment), Choose):
        answers = [*kind.choices(experiment), OTHER]
        for key in question.feedback:
            if key not in answers:
                raise FieldError(UnknownNameError("answer", key, answers), "feedback")
    if outcomes := kind.explanation_keys(experiment):
        for key in question.reason:
            if key not in outcomes:
                raise FieldError(UnknownNameError("outcome", key, outcomes), "reason")
        if question.usual and question.usual not in outcomes:
            raise FieldError(UnknownNameError("outcome", question.usual, outcomes), "usual")


def _check_question(question: Question) -> None:
    kind, experiment = question.kind, question.experiment
    try:
        kind.check(experiment)
    except UnfitExperimentError as error:
        raise FieldError(str(error), error.field) from None
    if allowed := kind.explanation_keys(experiment):
        for key in question.explain:
            if key not in allowed:
                raise FieldError(UnknownNameError("outcome", key, allowed), key, "explain")
    if question.unstable and OTHER not in question.explain:
        for key in kind.choices(experiment) or [OTHER]:
            if key not in question.explain:
                message = f"This question can come out in any way, so add explain.{key}."
                raise FieldError(message, "unstable", "explain")


def check_concept(concept: str, header: LessonHeader) -> None:
    if concept and concept not in header.concepts:
        where = "(the header's `concepts` lists them)"
        raise FieldError(UnknownNameError("concept", concept, header.concepts, where), "concept")


def _check_review(question: Question, header: LessonHeader) -> None:
    check_concept(question.concept, header)
    if any(placeholders(question.principle)):
        raise FieldError("A `principle` holds on any data, so it has no placeholders.", "principle")
    if not question.vary:
        return
    if not question.kind.can_vary:
        raise FieldError(f"A {question.kind.name} question cannot vary.", "vary")
    if not (question.concept and question.principle):
        raise FieldError("A question that varies needs `concept` and `principle`.", "vary")
    if question.vary.get("swap") and not question.kind.can_swap:
        raise FieldError("Only a features, score or larger question has sides to swap.", "swap")
