"""How alike two rows are, by the cosine of their angle, and how often two words meet."""

from collections.abc import Sequence
from typing import Any

from tutor import (
    ArmView,
    Bar,
    Bars,
    Probe,
    Table,
    TutorError,
    Value,
    decimal,
    excerpt,
    hookimpl,
    largest,
    word,
)

from ._vector_code import cosine_of_words

CANDIDATES = 3000
"""Neighbours are sought among this many of the commonest words: rare words have noisy rows."""


def cosines(rows: Any, others: Any) -> Any:
    from sklearn.metrics.pairwise import cosine_similarity

    # Rounded, so that rows which are equally alike compare as equal. Adding 0.0 removes a -0.0.
    return cosine_similarity(rows, others).round(12) + 0.0


def similarity(arm: ArmView, first: int | str, second: int | str) -> Value:
    """The cosine of two texts, words or documents' numbers; 0 if a row is all zeros."""
    return decimal(cosines([arm.row(first)], [arm.row(second)])[0, 0])


def similarity_bars(arm: ArmView, pairs: tuple[tuple[str, str], ...]) -> Bars:
    """The cosine of each pair of texts or words."""
    bars = []
    for first, second in pairs:
        value = similarity(arm, first, second)
        bars.append(Bar(f"{excerpt(first, 30)} / {excerpt(second, 30)}", value.value, value.text))
    return Bars(tuple(bars), title=f"Cosine similarity in {arm.title}")


def similarities(arm: ArmView, texts: tuple[str, ...]) -> Table:
    """The cosine of each text or word with each other."""
    if not texts:
        raise TutorError('Name the texts to compare, as in similarities(("cat", "dog")).')
    rows, labels = arm.transform(texts), [excerpt(text, 22) for text in texts]
    values = [[round(value, 2) + 0.0 for value in row] for row in cosines(rows, rows).tolist()]
    return Table(
        ("", *labels),
        tuple(
            (label, *(f"{value:.2f}" for value in row))
            for label, row in zip(labels, values, strict=True)
        ),
        shades=tuple(map(tuple, values)),
        title=f"Cosine similarity in {arm.title}",
    )


def candidates(arm: ArmView) -> tuple[list[str], Any]:
    """The words to search, the commonest first, and their rows. Word vectors bring their own."""
    vectors = arm.fitted("vectors_")
    if hasattr(vectors, "vocabulary_") and len(arm.transformers) == 1:
        return list(vectors.vocabulary_), vectors.vectors_
    words = list(arm.words)[:CANDIDATES]
    return words, arm.transform(words) if words else None


def _neighbours(arm: ArmView, text: str, count: int) -> tuple[Sequence[tuple[str, float]], int]:
    """The words with a cosine above 0, the nearest first, and how many words were tried."""
    words, rows = candidates(arm)
    own = {text.casefold()}
    if arm.fitted("vectors_") and len(tokens := arm.tokens_of([text])[0]) == 1:
        own.add(tokens[0].casefold())  # After a stemmer, the word's vector is under its stem.
    others = [index for index, each in enumerate(words) if each.casefold() not in own]
    if not others:
        return [], 0
    values = cosines(arm.transform([text]), rows)[0, others]
    found = [(words[others[index]], float(values[index])) for index in largest(values, count)]
    return [(name, cosine) for name, cosine in found if cosine > 0], len(others)


def nearest(arm: ArmView, text: str) -> Value:
    """The common word whose row is most like that of a word or a text."""
    found, _ = _neighbours(arm, text, 1)
    return word(found[0][0]) if found else Value("", "nothing")


def neighbours(arm: ArmView, text: str, count: int = 6) -> Bars:
    """The common words whose rows are most like that of a word or a text."""
    found, tried = _neighbours(arm, text, count)
    note = "" if found else "No other word has a similarity above 0."
    if not found and not arm.row(text).any():
        note += " Its row is all zeros: the vectorizer does not know it."
    return Bars(
        tuple(Bar(name, cosine, decimal(cosine).text) for name, cosine in found),
        title=f"Nearest to '{excerpt(text, 30)}' by cosine, of {tried:,} common words",
        note=note,
    )


def together(arm: ArmView, first: str, second: str) -> Value:
    """How many times as often two tokens share a document as they would by chance."""
    holders = []
    for token in first, second:
        found = {row for row, tokens in enumerate(arm.tokens) if token in tokens}
        if not found:
            raise TutorError(f"No document of {arm.documents.name} holds the token '{token}'.")
        holders.append(found)
    by_chance = len(holders[0]) * len(holders[1]) / len(arm.documents)
    return decimal(len(holders[0] & holders[1]) / by_chance)


def _usual_similarity(arm: ArmView, first: int | str, second: int | str) -> str:
    return cosine_of_words(arm, first, second) or "cosine_similarity({first}, {second})[0, 0]"


_USUAL_NEAREST = f"""
    from collections import Counter
    analyzer = vectorizer[0].build_analyzer()
    totals = Counter(word for text in texts for word in analyzer(text))
    words = [word for word, _ in totals.most_common({CANDIDATES}) if word != {{text}}]
    cosines = cosine_similarity(vectorizer.transform([{{text}}]), vectorizer.transform(words))
    words[cosines.argmax()]
"""


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(similarity, "features", usual=_usual_similarity),
        Probe(similarity_bars, "features"),
        Probe(similarities, "features"),
        Probe(nearest, "features", usual=_USUAL_NEAREST),
        Probe(neighbours, "features"),
        Probe(together, "nothing", seed=False),
    ]
