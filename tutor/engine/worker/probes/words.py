"""What happens to a word or a sentence, and what the data says about it."""

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars, Lines, Table
from tutor.engine.model.records import Value
from tutor.engine.model.values import decimal, listed, whole, word
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.probing.columns import (
    dense,
    document_row,
    largest,
    position,
    required,
    tokens_after,
    word_counts,
)
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text import chain
from tutor.errors import TutorError
from tutor.probe_api import Probe

TRACED_FEATURES = 40


def becomes(arm: ArmRun, text: str) -> Value:
    """The tokens that the techniques make of a word or a text, joined by spaces."""
    result = " ".join(tokens_after(arm, arm.recipe.techniques, [text])[0])
    return Value(result, result or "nothing")


def word_table(run: Run, words: tuple[str, ...]) -> Table:
    """What each arm's techniques make of some words, a row for each word."""
    columns = [tokens_after(arm, arm.recipe.techniques, words) for arm in run.arms]
    rows = (
        (text, *(" ".join(tokens) or "(nothing)" for tokens in results))
        for text, *results in zip(words, *columns, strict=True)
    )
    return Table(("", *(arm.title for arm in run.arms)), tuple(rows))


def token_count(arm: ArmRun, text: str) -> Value:
    """How many tokens the techniques leave of a text."""
    return whole(len(tokens_after(arm, arm.recipe.techniques, [text])[0]))


def tokens_line(tokens: list[str]) -> str:
    """A token that holds a space is put in brackets."""
    return " ".join(f"[{token}]" if " " in token else token for token in tokens) or "(nothing)"


def text_after(arm: ArmRun, steps: list[Bound], text: str) -> str:
    """What a vectorizer that reads text is given, after these techniques."""
    if chain.is_tokenised(steps):
        return " ".join(tokens_after(arm, steps, [text])[0])
    return chain.apply_text(steps, [text])[0]


def _stages(arm: ArmRun, opening: list[Bound], text: str) -> list[tuple[str, str]]:
    """The states that a trained tokenizer passes through, if its plugin can tell them."""
    if not (opening and opening[-1].trained and opening[-1].plugin.stages):
        return []
    tokenizer = chain.ready_to_run(opening, arm.whole, arm.whole.rows)[-1]
    [given] = chain.apply_text(opening, [text])
    with channel.inside(tokenizer.name):
        stages = tokenizer.plugin.stages(tokenizer.function, given)
        return [(str(label), " ".join(tokens)) for label, tokens in stages]


def trace(arm: ArmRun, text: str | int = 1, features: bool = False) -> Lines:
    """A text, or a document of the data, after each step. `features` adds its non-zero cells."""
    document = min(max(text, 1), len(arm.whole)) if isinstance(text, int) else None
    text = str(text) if document is None else arm.whole.texts[document - 1]
    # With a grid of pipelines, showing the best one would tell the result.
    steps = arm.points[0].recipe.techniques
    opening = chain.opening(steps)
    lines = [("text", text)]
    for length, step in enumerate(chain.text_steps(steps), 1):
        lines.append((step.name, chain.apply_text(steps[:length], [text])[0]))
    lines += _stages(arm, opening, text)
    for length in range(len(opening), len(steps) + 1):
        named = length and steps[length - 1].shape != "text"
        tokens = tokens_after(arm, steps[:length], [text])[0]
        lines.append((steps[length - 1].name if named else "tokens", tokens_line(tokens)))
    if own := _own_tokens(arm, text):
        vectorizers = arm.points[0].recipe.vectorizers
        if len(own) == len(vectorizers) and not chain.is_tokenised(steps):
            lines.pop()  # Nothing reads the default tokenizer's tokens.
        lines += own
    if features:
        # Only a document of the data has values in the numeric columns.
        source = document if document and arm.recipe.reads_columns else text
        row, names = document_row(arm, source), arm.features.names
        used = np.flatnonzero(row)
        cells = [f"{names[i] if names else f'#{i}'}={row[i]:.3g}" for i in used[:TRACED_FEATURES]]
        more = ["..."] if len(used) > len(cells) else []
        lines.append((" + ".join(arm.recipe.parts), "  ".join(cells + more) or "(all zeros)"))
    return Lines(tuple(lines), title=arm.title if len(arm.run.arms) > 1 else "")


def _own_tokens(arm: ArmRun, text: str) -> list[tuple[str, str]]:
    """A line for each vectorizer that cuts the text itself."""
    recipe, lines = arm.points[0].recipe, []
    for step in recipe.steps:
        if cut := getattr(step.plugin, "own_tokens", None):
            given = text_after(arm, recipe.techniques, text)
            with channel.inside(step.name):
                lines.append((step.name, " ".join(cut(given, **step.all_options))))
    return lines


def _column(arm: ArmRun, term: str) -> np.ndarray:
    counts, terms = word_counts(arm, term)
    index = position(terms, arm.features.holder(term)[1])
    return np.zeros(counts.shape[0]) if index is None else dense(counts[:, [index]]).ravel()


def df(arm: ArmRun, term: str) -> Value:
    """In how many documents a term occurs; 0 if it has no column."""
    return whole(np.count_nonzero(_column(arm, term)))


def occurrences(arm: ArmRun, term: str) -> Value:
    """The total count of a term; 0 if it has no column."""
    return whole(_column(arm, term).sum())


def idf(arm: ArmRun, term: str) -> Value:
    """A term's inverse document frequency, as the vectorizer fitted it."""
    features, term = arm.features.holder(term, "idf_")
    if (weighting := features.find("idf_")) is None:
        raise TutorError(f"{arm.recipe} computes no idf.")
    return decimal(weighting.idf_[required(arm, features.terms, term)])


def _commonest(arm: ArmRun, count: int) -> list[tuple[str, int]]:
    counts, terms = word_counts(arm)
    totals = np.asarray(counts.sum(axis=0)).ravel()
    return [(terms[index], int(totals[index])) for index in largest(totals, count)]


def commonest(arm: ArmRun, count: int = 1) -> Value:
    """The most frequent term or, with a `count`, a list of them."""
    terms = [term for term, _ in _commonest(arm, count)]
    return word(terms[0]) if count == 1 else listed(terms)


def commonest_bars(arm: ArmRun, count: int = 8) -> Bars:
    """The most frequent terms, with their counts."""
    bars = tuple(Bar(term, total, f"{total:,}") for term, total in _commonest(arm, count))
    return Bars(bars, title=f"Commonest in {arm.title}")


def _by_class(arm: ArmRun, term: str) -> tuple[np.ndarray, np.ndarray]:
    labels = arm.whole.labels()
    return np.bincount(labels, weights=_column(arm, term) != 0), np.bincount(labels)


def classes_with(arm: ArmRun, term: str) -> Value:
    """In how many classes a term occurs."""
    return whole(np.count_nonzero(_by_class(arm, term)[0]))


def spread(arm: ArmRun, term: str) -> Bars:
    """The share of each class's documents that hold a term."""
    holding, sizes = _by_class(arm, term)
    shares, classes = holding / sizes, arm.whole.facts.classes
    bars = tuple(
        Bar(classes[i], float(shares[i]), f"{shares[i]:.1%}", f"{holding[i]:,.0f} of {sizes[i]:,}")
        for i in largest(shares, len(classes))
    )
    return Bars(bars, title=f"Documents that contain '{term}', by class")


def spread_table(arm: ArmRun, terms: tuple[str, ...]) -> Table:
    """How many documents of each class hold each of some terms."""
    rows = tuple((term, *(f"{n:,.0f}" for n in _by_class(arm, term)[0])) for term in terms)
    return Table(("", *arm.whole.facts.classes), rows, title="Documents that contain each word")


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(
            becomes, "nothing", seed=False, usual='" ".join(vectorizer.build_analyzer()({text}))'
        ),
        Probe(word_table, "nothing"),
        Probe(
            token_count,
            "nothing",
            seed=False,
            unit="count",
            usual="len(vectorizer.build_analyzer()({text}))",
        ),
        Probe(trace, "features"),
        Probe(df, "features", seed=False, unit="count"),
        Probe(
            occurrences,
            "features",
            seed=False,
            unit="count",
            usual="matrix[:, vectorizer.vocabulary_[{term}]].sum()",
        ),
        Probe(idf, "features", seed=False, usual="vectorizer.idf_[vectorizer.vocabulary_[{term}]]"),
        Probe(commonest, "features", seed=False),
        Probe(commonest_bars, "features"),
        Probe(classes_with, "features", seed=False, unit="count"),
        Probe(spread, "features"),
        Probe(spread_table, "features"),
    ]
