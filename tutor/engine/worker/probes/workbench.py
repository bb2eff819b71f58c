"""What the lab shows while an experiment is being put together, and what it asks of an ablation."""

from typing import Any

import msgspec
import numpy as np

from tutor.api import hookimpl
from tutor.engine.locate import locate
from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Value
from tutor.engine.model.values import excerpt
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.probes.words import text_after, tokens_line, trace
from tutor.engine.worker.probing.columns import row_index, tokens_after
from tutor.engine.worker.probing.labelling import label_new
from tutor.engine.worker.run import ArmRun, Run, compare, score_arms
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted

SENTENCES, SENTENCE = 8, 110
LONGEST_DOCUMENT = 20_000


def survey(run: Run) -> Value:
    """The data's size and classes, and the start of a few of its documents."""
    data = run.data
    rows = np.random.RandomState(0).permutation(len(data))[:SENTENCES].tolist()
    starts = dict.fromkeys(excerpt(data.texts[row], SENTENCE) for row in rows)
    record = {
        "documents": len(data),
        "classes": data.facts.classes,
        "sentences": [*filter(None, starts)],
        "notes": [note.text for note in data.notes],
    }
    return Value(record, counted(len(data), "document"))


def file_preview(run: Run) -> Value:
    """The first rows of the data's file, and the columns that could be its text and its label."""
    from tutor.data.reading.read import preview

    data = run.experiment.data
    if (path := locate(data, run.manifest).path) is None:
        raise TutorError("Only a file or a folder has a preview.")
    found = preview(path, **data.reading)
    rows = [[excerpt(cell) for cell in row] for row in found.rows]
    return Value(msgspec.to_builtins(found) | {"rows": rows}, counted(found.count, "row"))


def full_trace(arm: ArmRun, text: str | int) -> Lines:
    """As `trace`, and then the n-grams that the vectorizer makes. It refuses bad options."""
    if isinstance(text, int):
        text = excerpt(arm.data.texts[row_index(arm, text)], LONGEST_DOCUMENT)
    lines, recipe = trace(arm, text).lines, arm.points[0].recipe
    if all(step.entry.kind != "vectorizer" for step in recipe.steps):
        return Lines(lines)
    arm.check()
    made = [(name, _terms_of(arm, part, text)) for name, part in recipe.parts.items()]
    if recipe.is_union:
        made = [(name, terms or _as_given(recipe.parts[name])) for name, terms in made]
    shown = lines if recipe.reads_text else lines[:1]
    return Lines((*shown, *(line for line in made if line[1])))


def _as_given(part: Recipe) -> str:
    reads_tokens = part.vectorizer.shape == "tokens" or _counter(part) is not None
    return "(reads the tokens)" if reads_tokens else "(reads the text)"


def _terms_of(arm: ArmRun, part: Recipe, text: str) -> str:
    """What one vectorizer makes of the text; empty if that is only what the last step gave."""
    if not part.reads_text:
        return "(reads numbers, and not the text)"
    counter, steps = _counter(part), part.techniques
    if counter is None or (counter.analyzer, counter.ngram_range) == ("word", (1, 1)):
        return ""
    if counter.analyzer == "word":
        tokens = tokens_after(arm, steps, [text])[0]
        counter.set_params(tokenizer=lambda _: tokens, token_pattern=None)
    return tokens_line(counter.build_analyzer()(text_after(arm, steps, text)))


def _counter(part: Recipe) -> Any:
    from tutor.engine.worker.text.counting import take_apart

    counting = take_apart(part.vectorizer.estimator(0))
    return counting.counter if counting else None


def new_labels(arm: ArmRun) -> Value:
    """The label of each document of the test data, from a model trained on all the data."""
    found = label_new(arm)
    return Value(msgspec.to_builtins(found), str(found))


def most_missed(run: Run) -> Value:
    """The arm that scores furthest below the first; or `none`, if every loss could be chance."""
    score_arms(run.arms)
    first, *others = run.arms
    found = {arm: compare(first, arm) for arm in others}
    clear = [arm for arm in others if found[arm].verdict == "a"]
    if not clear:
        return Value("none", "No step can be shown to help: any loss without it could be chance.")
    # Of equal losses, a clear one is named.
    lowest = min([*clear, *others], key=lambda arm: round(found[arm].gap, 12))
    text = f"With {lowest.label}, the score falls the most: by {-found[lowest].gap:.3f}."
    if lowest not in clear:
        labels = " and with ".join(arm.label for arm in clear)
        text += f" That could be chance. The loss is smaller, but clear, with {labels}."
    return Value(lowest.name, text)


def most_changed(run: Run) -> Value:
    """The arm whose number of features is furthest from that of the first; or `none`."""
    sizes = [arm.width for arm in run.arms]
    index = max(range(len(sizes)), key=lambda index: abs(sizes[index] - sizes[0]))
    if not index:
        amount = "is 1 feature" if sizes[0] == 1 else f"are {sizes[0]:,} features"
        return Value("none", f"Whichever step is left out, there {amount}.")
    arm = run.arms[index]
    before = "1 feature becomes" if sizes[0] == 1 else f"{sizes[0]:,} features become"
    return Value(arm.name, f"With {arm.label}, {before} {sizes[index]:,}.")


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(survey, "nothing"),
        Probe(file_preview, "nothing"),
        Probe(full_trace, "nothing"),
        Probe(new_labels, "model"),
        Probe(most_missed, "splits"),
        Probe(most_changed, "features"),
    ]
