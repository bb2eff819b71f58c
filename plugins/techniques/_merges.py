"""The merges of a trained `bpe`, one at a time.

SentencePiece keeps no list of pairs. It keeps its pieces in the order in which it learned them. To
cut a word, it always joins the two neighbours that make the earliest of those pieces.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

WORD_START = "▁"
MOST_SINGLE_MERGES = 4
LONGEST_TRACED_WORD = 200


class Merge(NamedTuple):
    number: int
    left: str
    right: str
    result: list[str]
    """The word's pieces after this merge."""


def merge_numbers(tokenizer: Any) -> dict[str, int]:
    """Each piece that a merge made, with the number of that merge, from 1."""
    model = tokenizer.processor
    pieces = (model.id_to_piece(i) for i in range(len(model)) if not model.is_unknown(i))
    merged = [piece for piece in pieces if len(piece) > 1]
    return {piece: number for number, piece in enumerate(merged, 1)}


def characters(word: str) -> list[str]:
    return [WORD_START, *word]


def merges(
    pieces: list[str], numbers: Mapping[str, int], last: float = math.inf
) -> Iterator[Merge]:
    """The merges that join these pieces, in order. Those after number `last` are not used."""
    while True:
        known = [
            (numbers[left + right], place)
            for place, (left, right) in enumerate(pairwise(pieces))
            if left + right in numbers
        ]
        if not known or min(known)[0] > last:
            return
        number, place = min(known)
        left, right = pieces[place : place + 2]
        pieces = [*pieces[:place], left + right, *pieces[place + 2 :]]
        yield Merge(number, left, right, pieces)


def joined(pieces: list[str], numbers: Mapping[str, int], last: float = math.inf) -> list[str]:
    """The pieces after the merges up to number `last`."""
    for merge in merges(pieces, numbers, last):
        pieces = merge.result
    return pieces


def stages(tokenizer: Any, text: str) -> list[tuple[str, list[str]]]:
    """A text as characters, and then after each of its merges or, if they are many, after some."""
    words, numbers = [*map(characters, text.split())], merge_numbers(tokenizer)
    # The time grows with the square of a word's length.
    if not words or max(map(len, words)) > LONGEST_TRACED_WORD:
        return []
    used = sorted({merge.number for word in words for merge in merges(word, numbers)})
    # The state after the last merge is the result, which the trace shows anyway.
    shown = used[:-1]
    if len(shown) > MOST_SINGLE_MERGES:
        shown = [shown[len(shown) // 3], shown[2 * len(shown) // 3]]

    def after(last: int) -> list[str]:
        return [piece for word in words for piece in joined(word, numbers, last)]

    return [("characters", after(0)), *((f"to merge {last:,}", after(last)) for last in shown)]
