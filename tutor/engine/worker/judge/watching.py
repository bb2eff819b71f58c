"""Follows documents through a script: what was fitted on which, and which a model was tested on.

scikit-learn's methods are wrapped. A text is known by its words, and a row of a matrix by its
cells, so the script may clean, split and index its data in any way.
"""

import functools
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils import get_tags

_FITTING = ("fit", "fit_transform", "partial_fit")
_METHODS = (*_FITTING, "transform", "predict", "predict_proba")
UNKNOWN = -1
_LEAST_LIKENESS = 0.3


class FittedStep(NamedTuple):
    name: str
    settings: frozenset[str]
    """Each of its parts, with their options."""


Fitted = dict[FittedStep, frozenset[int]]
"""For each step that was fitted, the documents that it saw."""


class Fitting(NamedTuple):
    """One call of `fit`."""

    documents: list[int]
    digest: int
    """It changes if the texts, the cells or the vocabulary change."""

    def has_documents_of(self, other: "Fitting") -> bool:
        """Whether they are the same ones, as far as both could be traced."""
        if len(self.documents) != len(other.documents):
            return False
        pairs = zip(self.documents, other.documents, strict=True)
        traced = [ours == theirs for ours, theirs in pairs if UNKNOWN not in (ours, theirs)]
        return all(traced) and len(traced) > len(self.documents) / 2


@dataclass(frozen=True)
class Tested:
    """One call in which a model labelled some documents."""

    model: str
    size: int
    documents: list[int]
    """Those that could be told from all others."""
    right: int
    """How many of those got their true label."""
    fitted: Fitted
    """All the fitting that its answers depend on, from the first step to the last."""
    earlier_fits: int

    @functools.cached_property
    def settings(self) -> frozenset[str]:
        """What tells one model from another, whichever documents each was trained on."""
        return frozenset(part for step in self.fitted for part in step.settings)

    @property
    def is_baseline(self) -> bool:
        return any(part.startswith("DummyClassifier(") for part in self.settings)

    @functools.cached_property
    def unseen(self) -> set[int]:
        return set(self.documents).difference(*self.fitted.values())


@dataclass
class _Rows:
    documents: list[int]
    fitted: Fitted = field(default_factory=dict)


def _merged(*all_fitted: Fitted) -> Fitted:
    merged: Fitted = {}
    for fitted in all_fitted:
        for step, documents in fitted.items():
            merged[step] = merged.get(step, frozenset()) | documents
    return merged


def _estimator_classes(base: type) -> Iterator[type]:
    subclasses: list[type] = base.__subclasses__()
    for each in subclasses:
        yield each
        yield from _estimator_classes(each)


class Watcher:
    """Make one in a process, after the script's imports have been loaded."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._numbers = {text: number for number, text in enumerate(texts)}
        self._finder: tuple[TfidfVectorizer, Any] | None = None
        self.begin([])
        # Work in other processes could not be seen.
        joblib.parallel_config(backend="sequential")
        classes = {base for each in _estimator_classes(BaseEstimator) for base in each.__mro__}
        for owner in classes:
            for name in _METHODS:
                method = vars(owner).get(name)
                if inspect.isfunction(method):
                    setattr(owner, name, self._wrapped(method, name))
                elif hasattr(method, "fn"):  # It is behind scikit-learn's `available_if`.
                    method.fn = self._wrapped(method.fn, name)  # type: ignore[union-attr]

    def begin(self, labels: Sequence[str]) -> None:
        """Forgets the last run."""
        self.tests: list[Tested] = []
        self.fits: list[Fitting] = []
        self.has_guessed = False
        """Whether a text had been changed, so that its document was found only by likeness."""
        self._labels = labels
        self._inner: list[Any] | None = None
        """The estimators that have been called within the running outermost call."""
        self._fitted: dict[int, tuple[Any, Fitted]] = {}
        self._meanings: dict[Any, str] = {}
        """The label that each of the script's own classes, such as 0 and 1, stands for."""
        self._matrices: dict[tuple[int, ...], _Rows] = {}
        self._rows: dict[int, tuple[int, _Rows]] = {}

    def disguised(self, documents: Sequence[int]) -> list[str]:
        """All the texts, with other words in those of these documents."""
        texts = list(self._texts)
        for document in documents:
            texts[document] = f"{texts[document][::-1]} zzyzx"
            self._numbers[texts[document]] = document
        return texts

    def _wrapped(self, method: Callable[..., Any], name: str) -> Callable[..., Any]:
        @functools.wraps(method)
        def watched(estimator: Any, *arguments: Any, **options: Any) -> Any:
            if self._inner is not None:
                self._inner.append(estimator)
                return method(estimator, *arguments, **options)
            key = next((key for key in ("X", "raw_documents") if key in options), None)
            if not (arguments or key) or type(estimator).__name__.startswith("Label"):
                return method(estimator, *arguments, **options)
            data, *rest = (options.pop(key), *arguments) if key else arguments
            data = list(data) if isinstance(data, Iterator) else data
            inner = self._inner = [estimator]
            try:
                result = method(estimator, data, *rest, **options)
                self._inner = []
                self._note(inner, name, data, rest[0] if rest else options.get("y"), result)
            finally:
                self._inner = None
            return result

        return watched

    def _note(self, called: list[Any], name: str, data: Any, classes: Any, result: Any) -> None:
        estimator, rows = called[0], self._identify(data)
        learners = [each for each in called if _learns(each)]
        if name in _FITTING:
            seen = frozenset(rows.documents) - {UNKNOWN}
            step = FittedStep(type(estimator).__name__, frozenset(_parts(estimator)))
            own = _merged(rows.fitted, {step: seen})
            if learners:
                self.fits.append(Fitting(rows.documents, _digest(data, called)))
            for each in learners:
                earlier = self._fitting_of(each) if name == "partial_fit" else {}
                # The estimator is kept too, or a later one could be given its id.
                self._fitted[id(each)] = each, _merged(earlier, own) if earlier else own
            if classes is not None and np.ndim(classes) == 1:
                self._learn_meanings(rows.documents, classes)
        distinct = {id(fitted): fitted for fitted in map(self._fitting_of, learners)}
        fitted = _merged(rows.fitted, *distinct.values())
        if name.endswith("transform") and (keys := _row_keys(result)):
            made = self._matrices[keys] = _Rows(rows.documents, fitted)
            for key, document in zip(keys, rows.documents, strict=False):
                # Equal rows of two documents cannot be told apart once the matrix is cut up.
                is_shared = self._rows.get(key, (document,))[0] != document
                self._rows[key] = UNKNOWN if is_shared else document, made
        elif name.startswith("predict") and _is_classifier(estimator):
            answers = result if name == "predict" else estimator.classes_[result.argmax(axis=1)]
            right = sum(
                document != UNKNOWN and self._meanings.get(answer) == self._labels[document]
                for document, answer in zip(rows.documents, np.ravel(answers), strict=False)
            )
            known = [document for document in rows.documents if document != UNKNOWN]
            model, size = type(estimator).__name__, len(rows.documents)
            self.tests.append(Tested(model, size, known, int(right), fitted, len(self.fits)))

    def _fitting_of(self, estimator: Any) -> Fitted:
        return self._fitted.get(id(estimator), (None, {}))[1]

    def _learn_meanings(self, documents: list[int], classes: Any) -> None:
        votes: defaultdict[Any, Counter[str]] = defaultdict(Counter)
        for document, own in zip(documents, classes, strict=False):
            if document != UNKNOWN:
                votes[own][self._labels[document]] += 1
        for own, labels in votes.items():
            self._meanings[own] = own if own in self._labels else labels.most_common(1)[0][0]

    def _identify(self, data: Any) -> _Rows:
        if (keys := _row_keys(data)) is None:
            return _Rows(self._documents_of(list(map(_as_text, data))))
        if keys in self._matrices:
            return self._matrices[keys]
        found = [self._rows.get(key) for key in keys]
        if all(found):
            sources = {id(each[1]): each[1].fitted for each in found if each}
            return _Rows([each[0] for each in found if each], _merged(*sources.values()))
        # The script changed the matrix by hand. Its rows are those of the last one of that height.
        alike = [rows for rows in self._matrices.values() if len(rows.documents) == len(keys)]
        return alike[-1] if alike else _Rows([UNKNOWN] * len(keys))

    def _documents_of(self, texts: list[str]) -> list[int]:
        if changed := [text for text in dict.fromkeys(texts) if text not in self._numbers]:
            if self._finder is None:
                finder = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4))
                self._finder = finder, finder.fit_transform(self._texts).T.tocsr()
            likeness = (self._finder[0].transform(changed) @ self._finder[1]).toarray()
            for text, row in zip(changed, likeness, strict=True):
                self._numbers[text] = int(row.argmax()) if row.max() > _LEAST_LIKENESS else UNKNOWN
        documents = [self._numbers[text] for text in texts]
        pairs = zip(texts, documents, strict=True)
        self.has_guessed |= any(n != UNKNOWN and text != self._texts[n] for text, n in pairs)
        return documents


def _as_text(document: Any) -> str:
    """A script may give a list of tokens, or a dictionary of them, in place of a text."""
    if isinstance(document, list | tuple | dict):
        return " ".join(map(str, document))
    return str(document)


def _parts(estimator: Any) -> Iterator[str]:
    """A pipeline has the same parts as its steps have when they are fitted one by one."""
    if hasattr(estimator, "steps"):
        for _, step in estimator.steps:
            yield from _parts(step)
    else:
        yield repr(estimator)


def _digest(data: Any, estimators: list[Any]) -> int:
    keys = _row_keys(data)
    content = tuple(map(_as_text, data)) if keys is None else (keys, np.shape(data))
    words = {frozenset(vars(each).get("vocabulary_", ())) for each in estimators}
    return hash((content, frozenset(words)))


def _learns(estimator: Any) -> bool:
    """False for a step that keeps nothing from its fitting, and for a mere list of steps."""
    if hasattr(estimator, "steps") or hasattr(estimator, "transformer_list"):
        return False
    if type(estimator).__name__ == "CountVectorizer" and estimator.vocabulary is not None:
        return False
    return not isinstance(estimator, BaseEstimator) or bool(get_tags(estimator).requires_fit)


def _is_classifier(estimator: Any) -> bool:
    return isinstance(estimator, BaseEstimator) and bool(is_classifier(estimator))


def _row_keys(data: Any) -> tuple[int, ...] | None:
    """A key for each row, the same whether it is dense or sparse. None if it is no matrix."""
    try:
        matrix = sparse.csr_array(data, dtype=np.float32, copy=True)
    except (TypeError, ValueError):
        return None
    if matrix.ndim != 2:
        return None
    matrix.eliminate_zeros()
    matrix.sort_indices()
    columns, starts = matrix.indices.astype(np.int64), matrix.indptr
    return tuple(
        hash((columns[start:stop].tobytes(), matrix.data[start:stop].tobytes()))
        for start, stop in pairwise(starts)
    )
