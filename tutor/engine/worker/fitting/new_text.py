"""Turns one new text into a row, at a cost that does not grow with the training data."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text import chain, counting, stateless
from tutor.engine.worker.text.documents import Documents, from_texts, join
from tutor.engine.worker.text.features import (
    NO_ROWS,
    Features,
    fit_features,
    raw_inputs,
    side_by_side,
)
from tutor.engine.worker.text.feeding import checked_matrix, give_tokenizer


@dataclass(frozen=True)
class TextRow:
    tokens: list[str]
    without_column: list[str]
    row: Any
    names: dict[int, str]
    """For a column that has no name of its own: the words of this text that were hashed to it."""


class _Part:
    """One vectorizer, fitted."""

    def __init__(self, recipe: Recipe, features: Features, documents: Documents, seed: int) -> None:
        self.recipe, self.features, self.documents = recipe, features, documents
        self.counter, self.width = features.counter, features.matrix.shape[1]
        self.hashes = hasattr(self.counter, "n_features")
        # Weighting keeps a column for each term. Dimensions, such as those of LSA, do not.
        self.keeps_terms = self.counter is not None and features.counts.shape[1] == self.width
        self._encoder = None
        if features.is_stateless:
            # Its rows are kept on disk, where a half-typed sentence does not belong.
            self._encoder = recipe.vectorizer.estimator(seed)
            if recipe.vectorizer.shape == "text":
                give_tokenizer(self._encoder, recipe.techniques)
            stateless.get_ready(recipe.vectorizer, self._encoder)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.features.terms or ())}

    def terms(self, tokens: list[str], text: str) -> list[str]:
        """What the counter counts: the tokens and their runs, or runs of the text's characters."""
        counter = copy(self.counter)
        if counter.analyzer == "word":
            counter.tokenizer, counter.token_pattern = (lambda _: tokens), None
        return list(counter.build_analyzer()(text))

    def row(self, tokens: list[str], text: str, new: Documents) -> Any:
        row = self._raw(new) if self.counter is None else self._counts(self.terms(tokens, text))
        step = self.recipe.vectorizer
        if self._encoder is not None:
            return stateless.transformed(step, self._encoder, row)
        with channel.inside(step.name):
            for transformer in self.features.transformers:
                row = checked_matrix(step, transformer.transform(row), row)
        return row

    def _raw(self, new: Documents) -> Any:
        if not chain.is_fitted(self.recipe.techniques):
            return raw_inputs(self.recipe, new, new.rows, NO_ROWS).matrix
        both, rows = join(self.documents, new), self.documents.rows
        return raw_inputs(self.recipe, both, rows, len(rows) + new.rows).others

    def _counts(self, terms: list[str]) -> Any:
        if self.hashes:
            columns, amounts = counting.buckets(self.counter, terms)
        else:
            columns = np.array([self.vocabulary[t] for t in terms if t in self.vocabulary], int)
            amounts = np.ones_like(columns)
        shape = 1, self.features.counts.shape[1]
        counts = sparse.csr_array((amounts, columns, [0, len(columns)]), shape=shape, dtype=float)
        counts.sum_duplicates()
        return counting.as_counted(self.counter, counts)

    def noticed(self, tokens: list[str], places: Any) -> set[str]:
        """The tokens that are in some term that has a column. Where that is unknown, all."""
        if self.counter is None:
            known = getattr(self.features.find("vocabulary_"), "vocabulary_", None)
            by_word = getattr(self.features.find("analyzer"), "analyzer", "word") == "word"
            return {token for token in tokens if known is None or not by_word or token in known}
        runs = self._runs(tokens)
        columns = self.columns([term for _, terms in runs for term in terms])
        kept = {term for term, column in columns.items() if places is None or places[column] >= 0}
        return {token for run, terms in runs if kept.intersection(terms) for token in run}

    def _runs(self, tokens: list[str]) -> list[tuple[Sequence[str], list[str]]]:
        """Each run of tokens, with the terms that it makes."""
        if self.counter.analyzer != "word":
            analyze = self.counter.build_analyzer()
            return [([token], [t for t in analyze(token) if t.strip()]) for token in tokens]
        low, high = self.counter.ngram_range
        sizes = range(low, high + 1)
        runs = [tokens[at : at + size] for size in sizes for at in range(len(tokens) - size + 1)]
        return [(run, [" ".join(run)]) for run in runs]

    def columns(self, terms: list[str]) -> dict[str, int]:
        """The column of each term that has one."""
        if self.hashes:
            return dict(zip(terms, counting.buckets(self.counter, terms)[0].tolist(), strict=True))
        return {term: self.vocabulary[term] for term in terms if term in self.vocabulary}


class RowMaker:
    """A recipe fitted on some documents, ready for any number of new texts."""

    def __init__(self, recipe: Recipe, documents: Documents, seed: int) -> None:
        self.recipe, self._documents = recipe, documents
        self.features = fit_features(recipe, documents, seed, documents.rows)
        self._parts = []
        for part in recipe.parts.values():
            is_whole = part.key == recipe.key
            fitted = (
                self.features if is_whole else fit_features(part, documents, seed, documents.rows)
            )
            self._parts.append(_Part(part, fitted, documents, seed))
        every = self.features.transformers
        self._after = every[len(every) - len(recipe.matrix_steps) :]
        self._places = self._final_places()

    def _final_places(self) -> Any:
        """Where each of the vectorizers' columns ends up, or -1. None if the columns are mixed."""
        width = sum(part.width for part in self._parts)
        kept = np.arange(width)
        for transformer in self._after:
            if not hasattr(transformer, "get_support"):
                return None
            kept = kept[transformer.get_support()]
        places = np.full(width, -1)
        places[kept] = np.arange(len(kept))
        return places

    def read(self, text: str) -> TextRow:
        new, steps = from_texts([text]), self.recipe.techniques
        [tokens] = chain.apply_fitted(steps, self._documents, new).documents()
        text = " ".join(tokens) if chain.is_tokenised(steps) else chain.apply_text(steps, [text])[0]
        rows = [part.row(tokens, text, new) for part in self._parts]
        row = side_by_side(rows) if len(rows) > 1 else rows[0]
        for step, transformer in zip(self.recipe.matrix_steps, self._after, strict=True):
            with channel.inside(step.name):
                row = checked_matrix(step, transformer.transform(row), row)
        if (own := self._own_tokens(text)) is not None:
            return TextRow(own, [], row, {})
        return TextRow(tokens, self._without_column(tokens), row, self._hashed(tokens, text))

    def _own_tokens(self, text: str) -> list[str] | None:
        """If the only vectorizer cuts the text itself, as an encoder does, its tokens."""
        step, *others = self.recipe.vectorizers
        if others or not step.plugin.own_tokens:
            return None
        with channel.inside(step.name):
            return list(step.plugin.own_tokens(text, **step.all_options))

    def _placed_parts(self) -> list[tuple[_Part, Any]]:
        """Each part, with the final places of its terms' columns if they have any."""
        placed, start = [], 0
        for part in self._parts:
            is_traceable = part.keeps_terms and self._places is not None
            placed.append(
                (part, self._places[start : start + part.width] if is_traceable else None)
            )
            start += part.width
        return placed

    def _without_column(self, tokens: list[str]) -> list[str]:
        noticed: set[str] = set()
        for part, places in self._placed_parts():
            noticed |= part.noticed(tokens, places)
        return [token for token in dict.fromkeys(tokens) if token not in noticed]

    def _hashed(self, tokens: list[str], text: str) -> dict[int, str]:
        words: dict[int, list[str]] = {}
        for part, places in self._placed_parts():
            if part.hashes and places is not None:
                for term, column in part.columns(part.terms(tokens, text)).items():
                    words.setdefault(int(places[column]), []).append(term)
        return {column: ", ".join(terms) for column, terms in words.items()}
