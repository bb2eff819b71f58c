"""From documents to the matrix that a model receives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.text import chain, counting, stateless, unlabelled
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.emptiness import empty_vocabulary
from tutor.engine.worker.text.feeding import checked_matrix, give_tokenizer, text_inputs
from tutor.errors import TutorError, UnknownNameError
from tutor.wording import at

NO_ROWS: Ints = np.empty(0, dtype=np.int64)


@dataclass
class Features:
    """A recipe fitted on some rows, and applied to those and to others."""

    matrix: Any
    others: Any
    """None when there are no other rows."""
    counter: Any = None
    """The scikit-learn vectorizer whose counting the engine did, if it did."""
    counts: Any = None
    """That counter's matrix for the fitted rows, before any weighting."""
    transformers: list[Any] = field(default_factory=list)
    """Everything that scikit-learn fitted, in order."""
    list_terms: Callable[[], list[str] | None] = lambda: None
    is_stateless: bool = False
    """Whether the rows came from a stateless vectorizer, which is not among the `transformers`."""
    parts: dict[str, "Features"] = field(default_factory=dict)
    """Those of a union, by name. Its own `transformers` are then only the matrix steps."""

    @cached_property
    def terms(self) -> list[str] | None:
        """The names of the columns that the first of the `transformers` is given."""
        return self.list_terms()

    @cached_property
    def names(self) -> list[str] | None:
        """None where columns have no names, as after hashing."""
        names = self.terms
        if names is None and (self.counter is not None or self.is_stateless):
            return None
        for transformer in self.transformers:
            try:
                names = transformer.get_feature_names_out(names)
            except AttributeError:
                return None
        return None if names is None else [*map(str, names)]

    def find(self, attribute: str) -> Any:
        """The last fitted transformer that has the attribute, such as `idf_`, or None."""
        fitted = [
            inner
            for each in self.transformers
            for inner in ([step for _, step in each.steps] if hasattr(each, "steps") else [each])
        ]
        return next((each for each in reversed(fitted) if hasattr(each, attribute)), None)

    def holder(self, term: str, having: str = "") -> tuple["Features", str]:
        """The features that a term belongs to, and the term as they write it.

        In a union that is the part that it names, as in `tfidf__salt`. Without such a name it is
        the first part that has the term or, failing that, the first that counts any.
        `having` passes over the parts in which `find` does not find that attribute.
        """
        for name, part in self.parts.items():
            if term.startswith(f"{name}__"):
                return part, term.removeprefix(f"{name}__")
        parts = [part for part in self.parts.values() if not having or part.find(having)]
        holders = [part for part in parts if term in (part.terms or ())]
        counters = [part for part in parts if part.counts is not None and part.terms]
        return [*holders, *counters, self][0], term


def check_recipe(recipe: Recipe, seed: int) -> None:
    """Refuses bad options before any work is done."""
    for vectorizer in recipe.vectorizers:
        if parts := counting.take_apart(vectorizer.estimator(seed)):
            with channel.inside(vectorizer.name):
                counting.check_settings(parts.counter)
    for part in recipe.parts.values():
        if part.vectorizer.corpus:
            unlabelled.check_techniques(part)
    for step in recipe.matrix_steps:
        step.estimator(seed)


def prepare(recipe: Recipe, documents: Documents, seed: int, fits: Sequence[Ints]) -> None:
    """Does the work that all splits share, so that forked processes find it done.

    `fits` holds the training rows of each split.
    """
    for step in recipe.matrix_steps:
        step.prepare()
    for part in recipe.parts.values():
        if part.vectorizer.keeps_rows:
            # A fitted technique gives each split its own texts, though most are the same.
            for fit in fits if chain.is_fitted(part.techniques) else fits[:1]:
                stateless.find_rows(part, documents, seed, fit)
        else:
            _prepare_part(part, documents, seed)


def _prepare_part(recipe: Recipe, documents: Documents, seed: int) -> None:
    recipe.vectorizer.prepare()
    if recipe.vectorizer.corpus:
        unlabelled.with_corpus(recipe, documents, seed)
    steps, rows = recipe.techniques, documents.rows
    parts = counting.take_apart(recipe.vectorizer.estimator(seed))
    if parts and not chain.is_fitted(steps):
        count = counting.hashed_counts if parts.hashes else counting.all_terms
        count(parts.counter, steps, documents, rows)
    elif recipe.vectorizer.shape != "columns":
        chain.prepare(steps, documents)


def fit_features(
    recipe: Recipe, documents: Documents, seed: int, fit: Ints, others: Ints = NO_ROWS
) -> Features:
    """Nothing that is fitted here sees any row but those in `fit`."""
    stages: list[tuple[Bound, Any]]
    if recipe.is_union:
        parts = {
            name: fit_features(part, documents, seed, fit, others)
            for name, part in recipe.parts.items()
        }
        features, stages = _union(parts), []
    else:
        features, stages = _start(recipe, documents, seed, fit, others)
        if recipe.vectorizer.corpus:
            stages = [(recipe.vectorizer, unlabelled.with_corpus(recipe, documents, seed))]
    stages += [(step, step.estimator(seed)) for step in recipe.matrix_steps]
    labels = np.array(documents.facts.classes or [""])[documents.facts.labels[fit]]
    for step, transformer in stages:
        _transform(features, step, transformer, labels if documents.facts.classes else None)
    return features


def apply_features(
    fitted: Features, recipe: Recipe, documents: Documents, seed: int, fit: Ints, others: Ints
) -> Any:
    """The rows of `others`, from transformers that were already fitted on the rows `fit`."""
    if recipe.is_union:
        blocks = [
            apply_features(fitted.parts[name], part, documents, seed, fit, others)
            for name, part in recipe.parts.items()
        ]
        rows, steps = side_by_side(blocks), []
    else:
        features, stages = _start(recipe, documents, seed, fit, others)
        rows, steps = features.others, [step for step, _ in stages]
    for step, transformer in zip(steps + recipe.matrix_steps, fitted.transformers, strict=True):
        with channel.inside(step.name, channel.patience_for(rows)):
            rows = checked_matrix(step, transformer.transform(rows), rows)
    return rows


def _union(parts: dict[str, Features]) -> Features:
    """The parts' columns side by side, as scikit-learn's `FeatureUnion` puts and names them."""
    widths = {name: part.matrix.shape[1] for name, part in parts.items()}

    def names() -> list[str]:
        return [
            f"{name}__{column}"
            for name, part in parts.items()
            for column in part.names or (f"#{index}" for index in range(widths[name]))
        ]

    matrix = side_by_side([part.matrix for part in parts.values()])
    others = [part.others for part in parts.values() if part.others is not None]
    for part in parts.values():
        part.matrix = part.others = None  # The union holds a copy of them.
    return Features(matrix, side_by_side(others) if others else None, list_terms=names, parts=parts)


def side_by_side(blocks: Sequence[Any]) -> Any:
    if any(map(sparse.issparse, blocks)):
        # SciPy is several times quicker if every block is in this format.
        return sparse.hstack([*map(sparse.csr_matrix, blocks)], format="csr")
    return np.hstack(blocks)


def _start(
    recipe: Recipe, documents: Documents, seed: int, fit: Ints, others: Ints
) -> tuple[Features, list[tuple[Bound, Any]]]:
    """What the first transformer is given, and the vectorizer's transformers, unfitted."""
    vectorizer = recipe.vectorizer
    if vectorizer.keeps_rows:
        table, places = stateless.find_rows(recipe, documents, seed, fit)
        rest, names = table.matrix[places[others]] if len(others) else None, table.names
        return Features(
            table.matrix[places[fit]], rest, list_terms=lambda: names, is_stateless=True
        ), []
    made = vectorizer.estimator(seed)
    if vectorizer.shape == "text" and (parts := counting.take_apart(made)):
        features, pending = _count(recipe, parts, documents, fit, others), parts.after
    else:
        features, pending = raw_inputs(recipe, documents, fit, others), [made]
        if vectorizer.shape == "text":
            give_tokenizer(made, recipe.techniques)
    return features, [(vectorizer, each) for each in pending]


def take_rows(matrix: Any, rows: Ints) -> Any:
    if len(rows) == matrix.shape[0] and (np.diff(rows) == 1).all():
        return matrix
    return matrix[rows]


def _count(
    recipe: Recipe, parts: counting.Counting, documents: Documents, fit: Ints, others: Ints
) -> Features:
    counter, steps = parts.counter, recipe.techniques
    features = Features(None, None, counter)
    if parts.hashes:
        counts = counting.hashed_counts(counter, steps, documents, fit)
        fitted, rest = take_rows(counts, fit), counts[others]
    else:
        terms = counting.all_terms(counter, steps, documents, fit)
        fitted, rest = take_rows(terms.counts, fit), terms.counts[others]
        kept = counting.kept_columns(counter, fitted)
        if not len(kept):
            found = len(np.unique(fitted.indices))
            raise empty_vocabulary(steps, recipe.vectorizer, counter, documents, fit, found)
        fitted, rest = take_columns(fitted, kept), take_columns(rest, kept)
        features.list_terms = lambda: terms.names(kept)
    features.matrix = features.counts = counting.as_counted(counter, fitted)
    features.others = counting.as_counted(counter, rest) if len(others) else None
    return features


def take_columns(matrix: Any, columns: Ints) -> Any:
    """`matrix[:, columns]` for a CSR matrix and rising columns, in a third of SciPy's time."""
    if len(columns) == matrix.shape[1]:
        return matrix
    places = np.full(matrix.shape[1], -1, dtype=matrix.indices.dtype)
    places[columns] = np.arange(len(columns))
    data, indices, starts = matrix.data, places.take(matrix.indices), matrix.indptr
    if len(dropped := np.flatnonzero(indices < 0)):
        kept = indices >= 0
        data, indices = data[kept], indices[kept]
        starts = starts - np.searchsorted(dropped, starts).astype(starts.dtype)
    return type(matrix)((data, indices, starts), shape=(matrix.shape[0], len(columns)))


def raw_inputs(recipe: Recipe, documents: Documents, fit: Ints, others: Ints) -> Features:
    """What a transformer that does its own work is given."""
    vectorizer = recipe.vectorizer
    if vectorizer.shape == "columns":
        names = column_names(vectorizer, documents)
        table = documents.facts.columns[:, [*map(documents.facts.column_names.index, names)]]
        for name, values in zip(names, table.T, strict=True):
            _check_complete(vectorizer, name, values, documents)
        return Features(
            table[fit], table[others] if len(others) else None, list_terms=lambda: names
        )
    inputs = text_inputs(recipe, documents, fit)
    fitted, rest = ([inputs[row] for row in rows.tolist()] for rows in (fit, others))
    return Features(fitted, rest or None)


def column_names(vectorizer: Bound, documents: Documents) -> list[str]:
    known = documents.facts.column_names
    if not known:
        raise TutorError(
            f"{vectorizer.name} reads numeric columns, and there are none in {documents.name}."
        )
    measured = [name for name in known if name not in documents.facts.identifiers]
    names = list(vectorizer.option("columns") or measured)
    if not names:
        raise TutorError(
            f"The only numeric columns in {documents.name} identify its rows. To use one even so, "
            f'name it: {vectorizer.name}(columns=("{known[0]}",)).'
        )
    for name in names:
        if name not in known:
            raise UnknownNameError("numeric column", name, known, f"in {documents.name}")
    return names


def _check_complete(vectorizer: Bound, name: str, values: Any, documents: Documents) -> None:
    """Any filling-in would change the result unseen, so the learner must choose one."""
    if gaps := (np.flatnonzero(~np.isfinite(values)) + 1).tolist():
        raise TutorError(
            f"{vectorizer.name} needs a number in every row, but the column '{name}' of "
            f"{documents.name} has none in {at('document', gaps)}. Fill in or remove those rows, "
            f"or name only the other columns with {vectorizer.name}(columns=...)."
        )


def _transform(features: Features, step: Bound, transformer: Any, labels: Any) -> None:
    step.prepare()
    checked = partial(checked_matrix, step)
    with channel.inside(step.name, channel.patience_for(features.matrix)):
        given = features.matrix
        if hasattr(transformer, "fit_transform"):
            features.matrix = checked(transformer.fit_transform(given, labels), given)
        else:
            transformer.fit(given, labels)
            features.matrix = checked(transformer.transform(given), given)
        if features.others is not None:
            features.others = checked(transformer.transform(features.others), features.others)
    features.transformers.append(transformer)
