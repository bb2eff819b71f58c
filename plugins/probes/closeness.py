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

CANDIDATES = 3000
"""Neighbours are sought among this many of the commonest words: rare words have noisy rows."""


def _cosines(rows: Any, others: Any) -> Any:
    from sklearn.metrics.pairwise import cosine_similarity

    # Rounded, so that rows which are equally alike compare as equal. Adding 0.0 removes a -0.0.
    return cosine_similarity(rows, others).round(12) + 0.0


def similarity(arm: ArmView, first: int | str, second: int | str) -> Value:
    """The cosine of two texts, words or documents' numbers; 0 if a row is all zeros."""
    return decimal(_cosines([arm.row(first)], [arm.row(second)])[0, 0])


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
    cosines = [[round(value, 2) + 0.0 for value in row] for row in _cosines(rows, rows).tolist()]
    return Table(
        ("", *labels),
        tuple(
            (label, *(f"{value:.2f}" for value in row))
            for label, row in zip(labels, cosines, strict=True)
        ),
        shades=tuple(map(tuple, cosines)),
        title=f"Cosine similarity in {arm.title}",
    )


def _neighbours(arm: ArmView, text: str, count: int) -> tuple[Sequence[tuple[str, float]], int]:
    """The words with a cosine above 0, the nearest first, and how many words were tried."""
    common = list(arm.words)[:CANDIDATES]
    words = [each for each in common if each.casefold() != text.casefold()]
    if not words:
        return [], 0
    rows = arm.transform([text, *words])
    cosines = _cosines(rows[:1], rows[1:])[0]
    found = [(words[index], float(cosines[index])) for index in largest(cosines, count)]
    return [(name, cosine) for name, cosine in found if cosine > 0], len(words)


def nearest(arm: ArmView, text: str) -> Value:
    """The common word whose row is most like that of a word or a text."""
    found, _ = _neighbours(arm, text, 1)
    return word(found[0][0]) if found else Value("", "nothing")


def neighbours(arm: ArmView, text: str, count: int = 6) -> Bars:
    """The common words whose rows are most like that of a word or a text."""
    found, tried = _neighbours(arm, text, count)
    return Bars(
        tuple(Bar(name, cosine, decimal(cosine).text) for name, cosine in found),
        title=f"Nearest to '{excerpt(text, 30)}' by cosine, of {tried:,} common words",
        note="" if found else "No other word has a similarity above 0.",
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


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(similarity, "features"),
        Probe(similarity_bars, "features"),
        Probe(similarities, "features"),
        Probe(nearest, "features"),
        Probe(neighbours, "features"),
        Probe(together, "nothing", seed=False),
    ]
