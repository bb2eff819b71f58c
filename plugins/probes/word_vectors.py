"""Word vectors: the counts that they are made from, analogies, and a map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Probe,
    Scatter,
    Spot,
    Table,
    TutorError,
    Value,
    decimal,
    dense,
    excerpt,
    hookimpl,
    largest,
    percent,
    whole,
    word,
)

from ._vector_code import own_step, usual_analogy, usual_meetings, usual_ppmi
from .closeness import candidates, cosines

MOST_MAPPED, MAPPED_BY_DEFAULT, MOST_COLUMNS = 40, 20, 12
VERY_COMMON = 100
"""The commonest words say little, so a map skips this many unless it is given words."""


def _directions(arm: ArmView, words: Sequence[str]) -> Any:
    """The words' rows, each at length 1."""
    rows = dense(arm.transform(words))
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if missing := [each for each, length in zip(words, lengths, strict=True) if not length]:
        raise TutorError(f"'{excerpt(missing[0], 30)}' has no vector in {arm.pipeline}.")
    return rows / lengths


def _answers(arm: ArmView, words: list[str], exclude: bool, count: int) -> list[tuple[str, float]]:
    """The best answers to an analogy of three words, each with its cosine."""
    start, minus, plus = _directions(arm, words)
    names, rows = candidates(arm)
    inputs = {token.casefold() for tokens in (words, *arm.tokens_of(words)) for token in tokens}
    [found] = cosines([start - minus + plus], rows)
    ranked = [(names[index], float(found[index])) for index in largest(found, len(names))]
    if exclude:
        ranked = [(name, cosine) for name, cosine in ranked if name.casefold() not in inputs]
    return ranked[:count]


def analogy(arm: ArmView, start: str, minus: str, plus: str, exclude: bool = True) -> Value:
    """The word nearest to start - minus + plus. With `exclude`, it is none of those three."""
    found = _answers(arm, [start, minus, plus], exclude, 1)
    return word(found[0][0]) if found else Value("", "nothing")


def analogy_bars(
    arm: ArmView, start: str, minus: str, plus: str, exclude: bool = True, count: int = 5
) -> Bars:
    """The words nearest to start - minus + plus, with or without those three."""
    found = _answers(arm, [start, minus, plus], exclude, max(0, count))
    return Bars(
        tuple(Bar(name, cosine, decimal(cosine).text) for name, cosine in found),
        title=f"Nearest to {start} - {minus} + {plus}, by cosine",
        note="The three words themselves are left out." if exclude else "",
    )


def word_map(arm: ArmView, words: tuple[str, ...] = ()) -> Scatter:
    """Some words, or else common ones, placed by the two directions in which they differ most."""
    if not words:
        known, _ = candidates(arm)
        words = tuple(known[: VERY_COMMON + MAPPED_BY_DEFAULT][-MAPPED_BY_DEFAULT:])
    words = tuple(dict.fromkeys(words))
    if not 3 <= len(words) <= MOST_MAPPED:
        raise TutorError(f"A map needs from 3 to {MOST_MAPPED} different words, not {len(words)}.")
    rows = _directions(arm, words)
    places, strengths, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    if len(strengths) < 2 or strengths[0] < 1e-6:
        raise TutorError("A map needs words with different rows, in two dimensions or more.")
    # Either sign would be right. Putting the first word at the top left keeps the map steady.
    first_x, first_y = places[0, :2]
    signs = [1 if first_x < 0 else -1, -1 if first_y < 0 else 1]
    places = places[:, :2] * strengths[:2] * signs
    kept = percent((strengths[:2] ** 2).sum() / (strengths**2).sum())
    return Scatter(
        tuple(Spot(name, x, y) for name, (x, y) in zip(words, places.round(6), strict=True)),
        title=f"A map of {len(words)} words, which keeps {kept.text} of how they differ",
    )


def _counted(arm: ArmView) -> tuple[dict[str, int], Any, Any]:
    """The vocabulary, the counts of neighbours and their PPMI."""
    from ..vectorizers._word_vectors import count_neighbours, positive_pmi

    # After learning from a separate corpus it is wrapped, and these counts would not be its own.
    if not (step := own_step(arm)):
        raise TutorError(
            f"{arm.pipeline} does not count neighbours in this data. "
            "Use cooccurrence alone, with no corpus."
        )

    def count() -> tuple[dict[str, int], Any, Any]:
        counts = count_neighbours(arm.tokens, step.vocabulary_, step.window)
        return step.vocabulary_, counts, positive_pmi(counts, step.smoothing)

    return arm.remember("neighbours", count)


def _place(vocabulary: dict[str, int], token: str) -> int:
    if token not in vocabulary:
        raise TutorError(f"'{excerpt(token, 30)}' is not among the words that get a vector.")
    return vocabulary[token]


def meetings(arm: ArmView, token: str, neighbour: str) -> Value:
    """How often `cooccurrence` found one token inside the window of another."""
    vocabulary, counts, _ = _counted(arm)
    return whole(counts[_place(vocabulary, token), _place(vocabulary, neighbour)])


def ppmi(arm: ArmView, token: str, neighbour: str) -> Value:
    """The PPMI of a token and a neighbour: 0 unless they meet more often than by chance."""
    vocabulary, _, weights = _counted(arm)
    return decimal(weights[_place(vocabulary, token), _place(vocabulary, neighbour)])


def neighbour_table(
    arm: ArmView, tokens: tuple[str, ...], neighbours: tuple[str, ...] = (), as_ppmi: bool = False
) -> Table:
    """How often some tokens meet some neighbours, or else the commonest words; or their PPMI."""
    vocabulary, counts, weights = _counted(arm)
    neighbours = neighbours or tuple(vocabulary)[:MOST_COLUMNS]
    rows, columns = ([_place(vocabulary, each) for each in some] for some in (tokens, neighbours))
    cells = dense((weights if as_ppmi else counts)[rows][:, columns]).tolist()
    form = ".2f" if as_ppmi else ",.0f"
    return Table(
        ("", *neighbours),
        tuple(
            (token, *(format(cell, form) for cell in row))
            for token, row in zip(tokens, cells, strict=True)
        ),
        shades=tuple(map(tuple, cells)),
        title="The PPMI of each neighbour" if as_ppmi else "How often each neighbour was counted",
    )


@hookimpl
def register_probes() -> list[Probe]:
    def probe(
        function: Any, example: Mapping[str, object], seed: bool = True, usual: Any = ""
    ) -> Probe:
        pipeline = "lowercase | cooccurrence(n_components=10, min_count=2)"
        return Probe(
            function,
            "features",
            seed,
            example_options=example,
            example_pipeline=pipeline,
            usual=usual,
        )

    sum_of = {"start": "good", "minus": "easy", "plus": "poor"}
    pair = {"token": "battery", "neighbour": "life"}
    return [
        probe(analogy, sum_of, usual=usual_analogy),
        probe(analogy_bars, sum_of),
        probe(word_map, {}),
        probe(meetings, pair, seed=False, usual=usual_meetings),
        probe(ppmi, pair, seed=False, usual=usual_ppmi),
        probe(neighbour_table, {"tokens": ("battery", "easy")}, seed=False),
    ]
