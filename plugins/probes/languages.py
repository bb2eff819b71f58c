"""What a tokenizer makes of each class. In `udhr`, a class is one language."""

from collections import Counter
from functools import partial
from itertools import chain
from typing import Literal
from unicodedata import category

import numpy as np

from tutor import (
    ArmView,
    Bar,
    Bars,
    Lines,
    Probe,
    Table,
    Value,
    excerpt,
    hookimpl,
    percent,
    whole,
)

from ._documents import in_class


def _rows(arm: ArmView, label: str) -> list[int]:
    return [int(row) for row in np.flatnonzero(in_class(arm.documents, label))]


def _tokens(arm: ArmView, label: str) -> Counter[str]:
    return Counter(chain.from_iterable(arm.tokens[row] for row in _rows(arm, label)))


def _letters(text: str) -> Counter[str]:
    """The letters and the marks, such as the vowel signs of Hindi."""
    return Counter(character for character in text if category(character)[0] in "LM")


def class_tokens(arm: ArmView, label: str) -> Value:
    """The number of tokens in the documents of one class."""
    return whole(_tokens(arm, label).total())


def class_types(arm: ArmView, label: str) -> Value:
    """The number of different tokens in the documents of one class."""
    return whole(len(_tokens(arm, label)))


def class_hapax_share(arm: ArmView, label: str) -> Value:
    """The percentage of a class's tokens that occur only once in that class."""
    counts = _tokens(arm, label)
    if not counts:
        return Value(None, "undefined")
    return percent(list(counts.values()).count(1) / counts.total())


def token_ratio(arm: ArmView, label: str, other: str) -> Value:
    """How many times as many tokens one class has as another."""
    if not (base := class_tokens(arm, other).value):
        return Value(None, "undefined")
    ratio = class_tokens(arm, label).value / base
    return Value(ratio, f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2f}")


def letters_kept(arm: ArmView, label: str) -> Value:
    """Of the letters and marks that reach the tokenizer, the percentage that end up in a token."""
    texts, _ = arm.tokenizing
    rows = _rows(arm, label)
    given = [_letters(texts[row]) for row in rows]
    found = [_letters("".join(arm.tokens[row])) for row in rows]
    # GPT-2 writes each byte as another sign. Its letters cannot be matched with those of the text.
    has_new_letters = not set(chain(*found)) <= set(chain(*given))
    if not any(given) or has_new_letters:
        return Value(None, "undefined")
    kept = sum((before & after).total() for before, after in zip(given, found, strict=True))
    return percent(kept / sum(letters.total() for letters in given))


MEASURES = {
    "tokens": ("tokens", class_tokens),
    "types": ("different tokens", class_types),
    "letters": ("letters kept", letters_kept),
}


def token_table(arm: ArmView, labels: tuple[str, ...] = ()) -> Table:
    """The tokens, different tokens and letters kept of some classes, or else of all."""
    rows = tuple(
        (label, *(measure(arm, label).text for _, measure in MEASURES.values()))
        for label in labels or _all_classes(arm)
    )
    return Table(("", *(name for name, _ in MEASURES.values())), rows, title=arm.title)


def token_bars(
    arm: ArmView, labels: tuple[str, ...] = (), of: Literal["tokens", "types", "letters"] = "tokens"
) -> Bars:
    """One column of `token_table`, as bars."""
    name, measure = MEASURES[of]
    found = {label: measure(arm, label) for label in labels or _all_classes(arm)}
    bars = tuple(Bar(label, each.value or 0, each.text) for label, each in found.items())
    return Bars(bars, title=f"{arm.title}: {name}")


def _all_classes(arm: ArmView) -> list[str]:
    _ = arm.documents.labels  # This refuses data without labels.
    return arm.documents.classes


def side_by_side(arm: ArmView, number: int = 1, labels: tuple[str, ...] = ()) -> Lines:
    """The document with that number in each of some classes. In `udhr` they say the same."""
    lines = []
    for label in labels or _all_classes(arm):
        rows = _rows(arm, label)
        if not 1 <= number <= len(rows):
            raise ValueError(f"{label} has no document {number:,}: it has {len(rows):,}.")
        lines.append((label, excerpt(arm.documents.texts[rows[number - 1]], 300)))
    return Lines(tuple(lines))


_USUAL_TOKENS = "matrix[np.equal(labels, {class_name})].sum()"
_USUAL_TYPES = "np.count_nonzero(matrix[np.equal(labels, {class_name})].sum(axis=0))"
_USUAL_RATIO = f"{_USUAL_TOKENS} / matrix[np.equal(labels, {{other}})].sum()"
_USUAL_LETTERS = r"""
    import regex
    written = " ".join(text for text, label in zip(texts, labels) if label == {class_name})
    kept = " ".join(vectorizer.build_analyzer()(written))
    letters = regex.compile(r"[\p{{L}}\p{{M}}]").findall
    100 * len(letters(kept)) / len(letters(written))
"""


@hookimpl
def register_probes() -> list[Probe]:
    example = partial(Probe, needs="nothing", seed=False, example_data="udhr")
    one, some = {"label": "hindi"}, {"labels": ("english", "finnish", "hindi")}
    return [
        example(class_tokens, unit="count", example_options=one, usual=_USUAL_TOKENS),
        example(class_types, unit="count", example_options=one, usual=_USUAL_TYPES),
        example(class_hapax_share, unit="percent", example_options=one),
        example(
            token_ratio, example_options={"label": "hindi", "other": "english"}, usual=_USUAL_RATIO
        ),
        example(letters_kept, unit="percent", example_options=one, usual=_USUAL_LETTERS),
        example(token_table, example_options=some),
        example(token_bars, example_options=some),
        example(side_by_side, example_options=some),
    ]
