"""Word steps as lines that change lists of tokens. With no test part, they need no pipeline."""

import re
from collections.abc import Sequence

from tutor.engine.worker.codegen import objects
from tutor.engine.worker.codegen.expressions import Expression, comprehension
from tutor.engine.worker.codegen.measures import Measure
from tutor.engine.worker.codegen.pipelines import StageWriter, reads_labels
from tutor.engine.worker.codegen.usual import usual_source
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain, counting

_ONE_CALL = re.compile(r"\[(\w+)\(word\) for word in tokens\]")


def suits(arm: ArmRun, measures: Sequence[Measure]) -> bool:
    """Whether it counts what several word steps give, and is never asked about a new text."""
    if len(arm.points) > 1 or reads_labels(arm):
        return False
    steps, parts = arm.recipe.techniques, counting.take_apart(arm.recipe.vectorizer.estimator(0))
    cleaning, by_word = _divided(arm)
    code = " ".join(" ".join([*each.statements, each.value]) for each in measures)
    return (
        bool(parts and parts.counter.analyzer == "word" and parts.counter.ngram_range == (1, 1))
        and len(by_word) > 1
        and all(step.shape in ("word", "fitted") for step in by_word)
        and all(usual_source(step) for step in steps)
        and [usual_source(step) for step in cleaning] in ([], ["text.lower()"])
        and code.count("vectorizer") == code.count("vectorizer.vocabulary_")
    )


def write(stages: StageWriter, texts: str) -> str:
    """Gives the variable for the arm's lists of tokens."""
    page, arm, recipe = stages.page, stages.arm, stages.arm.recipe
    cleaning, by_word = _divided(arm)
    page.reserve("counts", "the counts that a fitted step is given", plugin="")
    for step in by_word:
        objects.spelling(stages.copier, step)  # Its definitions come before the lists.
    tokens = stages.default_tokens(recipe, "text.lower()" if cleaning else "text")
    documents = page.define("documents", f"[{tokens} for text in {texts}]")
    name = page.claim(arm.name)
    words = "tokens"
    for index, step in enumerate(by_word, len(cleaning)):
        if words == "tokens" and (function := _mapped_function(stages, index)):
            words = f"map({function}, tokens)"
            continue
        if step.shape == "fitted":
            counter = page.imported("collections", "Counter")
            page.write(f"counts = {counter}(word for tokens in {documents} for word in tokens)")
        changed = stages.each_word(step, recipe.techniques[:index], words)
        page.write(f"{name} = ", comprehension(changed, f"for tokens in {documents}"))
        documents, words = name, "tokens"
    return name


def vectorizer(stages: StageWriter) -> Expression:
    """One that counts the tokens as it is given them."""
    [made] = stages.estimator(stages.arm.recipe.vectorizer, {"lowercase": "", "analyzer": "list"})
    return made


def _mapped_function(stages: StageWriter, index: int) -> str:
    """The function, if a step only calls it on every word, and a word step follows. Or else ""."""
    steps = stages.arm.recipe.techniques
    if [each.shape for each in steps[index : index + 2]] != ["word", "word"]:
        return ""
    found = _ONE_CALL.fullmatch(str(stages.each_word(steps[index], steps[:index], "tokens")))
    return found[1] if found else ""


def _divided(arm: ArmRun) -> tuple[Sequence[Bound], Sequence[Bound]]:
    """The text steps, and those after them."""
    cleaning = chain.text_steps(arm.recipe.techniques)
    return cleaning, arm.recipe.techniques[len(cleaning) :]
