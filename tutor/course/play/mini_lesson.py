"""The lesson that every technique and vectorizer gets. Its words are true of any outcome."""

import shlex
from collections.abc import Iterator

from msgspec.structs import replace

from tutor.course.format.lesson import Block, Lesson, Passage, Question
from tutor.course.kinds import FeatureCount, Number, OneOf, QuestionKind, Score, Word
from tutor.course.play.examples import RAW_NUMBERS, Specimen, help_paragraphs
from tutor.course.template import verbatim
from tutor.engine.model.manifest import PluginInfo
from tutor.engine.model.pipeline import phase
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.engine.model.syntax import Step, literal, parse_pipeline
from tutor.errors import TutorError

DOCUMENTS = 4000
# How much the model learns from, first little and then much, and the words for it.
_COUNTS: dict[float, str] = {100: "100 documents", 3200: "3,200 documents"}
_SHARES = {0.1: "10% of the documents", 0.8: "80% of the documents"}
_FEATURES = {
    "more": "{a.features} columns became {b.features}. Each column is one more weight that a "
    "model must learn from the same documents.",
    "fewer": "{a.features} columns became {b.features}, so a model has fewer weights to learn. "
    "Whether what was lost mattered is for the scores to say.",
    "same": "Both have {a.features} columns. Equal counts need not mean equal matrices: the "
    "cells may still differ.",
}
_SCORES = {
    "a": "A wins here, with {a.score} against {b.score}: more than chance would explain.",
    "b": "B wins here, with {b.score} against {a.score}: more than chance would explain.",
    "too_close": "A scores {a.score} and B {b.score}. Chance alone could explain such a gap.",
}


def has_mini_lesson(entry: PluginInfo) -> bool:
    return entry.kind in ("technique", "vectorizer")


def mini_lesson(specimen: Specimen) -> Lesson:
    entry = specimen.entry
    if not has_mini_lesson(entry):
        raise TutorError(
            f"{entry.name} is a {entry.kind}, and only techniques and vectorizers have a lesson "
            f"of their own. Read about it with: text-tutor plugins {entry.name}"
        )
    return Lesson(
        id=f"about-{entry.name}",
        title=f"What {entry.name} does",
        summary=entry.summary,
        minutes=3,
        blocks=tuple(_blocks(specimen)),
    )


def _blocks(specimen: Specimen) -> Iterator[Block]:
    entry, name = specimen.entry, specimen.entry.name
    baseline = specimen.baseline()
    # A vectorizer takes another's place, while any other step is added.
    replaces = phase(entry) == "vectorizer"
    labels = (parse_pipeline(baseline)[-1].name, name) if replaces else ("without", f"with {name}")
    arms = tuple(map(Arm, (baseline, specimen.pipeline()), labels))
    data = Data(specimen.dataset, sample=entry.lesson_sample or DOCUMENTS)
    real = Experiment(data, arms, specimen.model)
    # Data that a plugin names may have any size.
    amounts = _SHARES if entry.lesson_data or entry.lesson_sample else _COUNTS
    few, many = amounts
    yield Passage(
        id="start",
        text=f"# {verbatim(name)}\n\n{verbatim(entry.summary)}\n\n"
        "You will predict what this step does to a few documents, to the number of features, and "
        "to the score. This lesson is generated: it reports what happens, and you work out why.",
    )
    yield _by_hand(specimen)
    if entry.help:
        text = help_paragraphs(entry, verbatim)
        yield Passage(id="help", text=f"# In its author's words\n\n{text}")
    yield Question(
        id="features",
        kind=FeatureCount(),
        experiment=real,
        question="Now real data. Will B have more features than A, fewer, or the same number?",
        given=("preview(2, 60)",),
        hints=("Does B merge columns, drop some, add some, or only change the cells?",),
        explain=_FEATURES,
        with_account=True,
    )
    small, large = (replace(real, split=f"shuffle(train={n}, repeats=5)") for n in amounts)
    yield Question(
        id="small",
        kind=Score(),
        experiment=small,
        question=f"The model learns from only {amounts[few]}. Which scores higher?",
        hints=("With few examples, most weights are guesses. Which arm suffers less?",),
        explain=_SCORES,
        with_account=True,
        unstable=True,
    )
    before = f" The gap, B minus A, went from {{vary(train={few}).gap}} to {{gap}} with more data."
    yield Question(
        id="large",
        kind=Score(),
        experiment=large,
        question=f"Now it learns from {amounts[many]}. Which scores higher?",
        hints=("With many examples, a model can work out more for itself. What can it not?",),
        explain={outcome: text + before for outcome, text in _SCORES.items()},
        with_account=True,
        unstable=True,
    )
    yield Passage(
        id="end",
        text="That was one dataset and one model, and another may disagree. Ask again on any "
        f"data:\n\n```\n{_command(specimen, real)}\n```",
    )


def _command(specimen: Specimen, experiment: Experiment) -> str:
    words = ["text-tutor", "compare", *(arm.pipeline for arm in experiment.arms)]
    words += ["--data", experiment.data.name]
    if experiment.model != Experiment(Data()).model:
        words += ["--model", experiment.model]
    if specimen.entry.is_given:
        words += ["--plugin", specimen.entry.origin]
    return shlex.join(words)


def _by_hand(specimen: Specimen) -> Question:
    """A question on the worked example, small enough to be answered by reasoning."""
    example = specimen.example()
    assert example is not None
    toy = replace(example.experiment, arms=(Arm(specimen.pipeline(toy=True)),))
    kind: QuestionKind
    if specimen.entry.shape == "tokenizer":
        kind = Number(f"a.token_count({literal(specimen.sentence)})")
        question = "Into how many tokens will it cut this text?"
        explanation = "Spaces separate the tokens here. A token that holds a space is in brackets."
    elif specimen.entry.kind == "technique":
        kind = Word(probe=f"a.becomes({literal(specimen.sentence)})")
        question = "Which tokens reach the vectorizer? Type them, with spaces between."
        explanation = "Each line shows the text after one more step."
    elif specimen.entry.shape == "columns":
        columns = specimen.step(toy=True).options.get("columns", ())
        raw = Step(RAW_NUMBERS, {"columns": columns})
        toy = replace(toy, arms=(Arm(str(raw)), *toy.arms))
        return Question(
            id="example",
            kind=OneOf("b.same_rows(1, 2)"),
            experiment=toy,
            question="Here are the numbers as they stand. Will B give rows 1 and 2 the same cells?",
            given=("a.matrix",),
            show=("b.matrix",),
            explain={
                "yes": "They are the same, so no model could tell these two apart.",
                "no": "They differ, so a model could still tell these two apart.",
            },
        )
    else:
        kind = Number("a.row_nonzeros(1)")
        question = "In the row of document 1, how many cells are not zero?"
        explanation = "It fills {a.row_nonzeros(1)} of the {a.features} columns."
    if specimen.entry.trained:
        question = f"The step is trained on this text alone. {question}"
    return Question(
        id="example",
        kind=kind,
        experiment=toy,
        question=question,
        show=example.probes,
        explain={"other": explanation},
    )
