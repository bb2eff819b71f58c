"""Runs a stateless vectorizer on each distinct document once, and finds its rows ever after."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import msgspec
import numpy as np
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils.validation import check_is_fitted

from tutor.engine.cache import Cache, vectors_prefix
from tutor.engine.digest import digest
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.runtime.vector_files import HASH_BYTES, VectorFiles, Vectors
from tutor.engine.worker.text import chain, tokenizer
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.feeding import checked_matrix, give_tokenizer, text_inputs
from tutor.errors import TutorError

BATCH = 5000
"""The most documents in one call. Each batch is kept as it ends, in case the job is cancelled."""


@dataclass
class VectorTable:
    """The rows that this process has of one vectorizer."""

    places: dict[bytes, int] = field(default_factory=dict)
    matrix: Any = None
    names: list[str] | None = None

    def add(self, step: Bound, found: Sequence[Vectors]) -> None:
        blocks = [each.matrix for each in found]
        self.matrix = stacked(step, blocks if self.matrix is None else [self.matrix, *blocks])
        self.names = found[0].names
        for each in found:
            first = len(self.places)
            self.places.update((key, row) for row, key in enumerate(each.hashes, first))


def stacked(step: Bound, blocks: Sequence[Any]) -> Any:
    if len(widths := {block.shape[1] for block in blocks}) > 1:
        raise TutorError(
            f"{step.name} is marked stateless, but it gave some documents {min(widths):,} columns "
            f"and others {max(widths):,}. Give all the same columns, or remove stateless=True."
        )
    if any(map(sparse.issparse, blocks)):
        return sparse.vstack([*map(sparse.csr_matrix, blocks)], format="csr")
    return np.vstack(blocks)


def find_rows(
    recipe: Recipe, documents: Documents, seed: int, fit: Ints
) -> tuple[VectorTable, Ints]:
    """A table that holds every document, and the row of each. Only techniques are given `fit`."""
    step, steps = recipe.vectorizer, recipe.techniques
    made = step.estimator(seed)
    counts_words = step.shape == "text" and bool(tokenizer.word_counters(made))

    def hash_inputs() -> list[bytes]:
        return [*map(_hash, text_inputs(recipe, documents, fit))]

    hashes = chain.shared(("hashes", step.shape, counts_words), steps, documents, fit, hash_inputs)
    # A key has neither the techniques nor the data, as each row is found by its own input.
    key = digest(step.key, _seeds(made), counts_words and chain.is_tokenised(steps))
    table = store.remember(f"vectors-{key}", VectorTable)
    if missing := {each: row for row, each in enumerate(hashes) if each not in table.places}:

        def transform(wanted: list[bytes]) -> Iterator[Vectors]:
            inputs = text_inputs(recipe, documents, fit)
            if counts_words:
                give_tokenizer(made, steps)
            return _batches(step, made, wanted, [inputs[missing[each]] for each in wanted])

        table.add(step, _load_or_make(step, key, list(missing), transform))
        store.keep(f"vectors-{key}", table)
    return table, np.array([table.places[each] for each in hashes], dtype=np.int64)


def _hash(given: Any) -> bytes:
    """`given` is a text or a list of tokens."""
    is_text = isinstance(given, str)
    content = given.encode(errors="surrogatepass") if is_text else msgspec.json.encode(given)
    return hashlib.sha256(content).digest()[:HASH_BYTES]


def _seeds(made: Any) -> dict[str, object]:
    """The experiment's seed counts only for a vectorizer that takes one."""
    options = made.get_params() if hasattr(made, "get_params") else {}
    seeds = {name: value for name, value in options.items() if name.endswith("random_state")}
    return {name: value for name, value in seeds.items() if isinstance(value, int)}


def _load_or_make(
    step: Bound, key: str, wanted: list[bytes], make: Callable[[list[bytes]], Iterator[Vectors]]
) -> list[Vectors]:
    prefix, source = vectors_prefix(store.salt, step.entry.digest) + key, step.entry.source
    personal = VectorFiles(Cache.personal(), prefix, source)
    files = VectorFiles(store.site, prefix, source) if store.site else personal
    found = [] if store.fresh else [*files.load(wanted)]
    if store.site and not store.fresh:
        # Only the rows that this job needs are copied: the others may be of private data.
        for vectors in personal.load(_lacking(wanted, found)):
            files.save(vectors)
            found.append(vectors)
    if lacking := _lacking(wanted, found):
        for vectors in make(lacking):
            files.save(vectors)
            found.append(vectors)
    return found


def _lacking(wanted: list[bytes], found: Sequence[Vectors]) -> list[bytes]:
    present = {each for vectors in found for each in vectors.hashes}
    return [each for each in wanted if each not in present]


def _batches(step: Bound, made: Any, hashes: list[bytes], inputs: list[Any]) -> Iterator[Vectors]:
    get_ready(step, made)
    total = len(inputs)
    for batch in chunks(total, ceil(total / ceil(total / BATCH))):
        with channel.part_of_work(step.name, batch, total):
            matrix = transformed(step, made, inputs[batch])
        yield Vectors(hashes[batch], matrix, _column_names(step, made))


def get_ready(step: Bound, made: Any) -> None:
    """Prepares the plugin. An object that must be fitted is shown only one empty document."""
    step.prepare()
    if _needs_fit(made):
        empty: Sequence[str] = [] if step.shape == "tokens" else ""
        try:
            # It may well load its model here.
            with channel.inside(step.name, channel.LONG):
                made.fit([empty], None)
        except TutorError as error:
            raise TutorError(
                f"{step.name} is marked stateless, so it is fitted on one empty document, with no "
                f"labels. If it learns from the data, remove stateless=True. {error}"
            ) from None


def _needs_fit(made: Any) -> bool:
    if isinstance(made, Pipeline | FeatureUnion):
        parts = made.steps if isinstance(made, Pipeline) else made.transformer_list
        return any(_needs_fit(part) for _, part in parts if hasattr(part, "fit"))
    try:
        check_is_fitted(made)
    except (NotFittedError, AttributeError):  # AttributeError means that it is no BaseEstimator.
        return True
    return False


def transformed(step: Bound, made: Any, inputs: list[Any]) -> Any:
    # An encoder takes far longer for each document than counting does.
    with channel.inside(step.name, 1 + len(inputs) / 20):
        matrix = checked_matrix(step, made.transform(inputs), inputs)
    if matrix.dtype.kind not in "biuf":
        raise step.wrong_type(matrix, "a matrix of numbers")
    # A copy, since a plugin may write its next answer into the same memory.
    return matrix.copy()


def _column_names(step: Bound, made: Any) -> list[str] | None:
    with channel.inside(step.name):
        try:
            return [*map(str, made.get_feature_names_out(None))]
        except AttributeError:
            return None
