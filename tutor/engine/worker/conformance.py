"""The checks of the conformance kit that call a plugin's code.

Each gives a remark, or raises a TutorError that says what is wrong. Whatever is compared is run in
a forked child, so that every run starts from the same state of the plugin's module.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from tutor.engine.worker.codegen.usual import usual_estimator, usual_function
from tutor.engine.worker.fitting import models
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks, meanwhile
from tutor.engine.worker.runtime.stopwatch import own_seconds
from tutor.engine.worker.text import chain, stateless
from tutor.engine.worker.text.documents import Documents, Ints, from_texts, join
from tutor.engine.worker.text.features import fit_features, raw_inputs
from tutor.engine.worker.text.feeding import checked_matrix, give_tokenizer
from tutor.errors import TutorError
from tutor.settings import settings

T = TypeVar("T")

EMPTY = ("", " ", "\n\t", "?!")
UNICODE = (
    "naïve café Straße İstanbul ǅemal ﬁn",
    "cafe\u0301 zero\u200bwidth no\u00a0break nul\x00byte",
    "Привет ΟΔΥΣΣΕΥΣ 你好世界 مرحبا नमस्ते",
    "😀 👩‍🔬 ٣٤ x² ½ 𝔘𝔫𝔦",
)
SPEED_SHARE = 1 / 6
"""The share of the patience for a hang that a step may spend on the corpus of the speed check."""
REPEATS = 10
"""How often a trained step is shown the test documents, so that even a rare word would count."""
USE_TOKENS = 'A step that needs context or writes several tokens has the shape "tokens".'
UNSEEDED = "Seed any randomness: an option random_state=None gets the experiment's seed."


def apart(function: Callable[[], T]) -> T:
    """What the function gives in a child, whose random numbers are its own."""

    def reseeded() -> T:
        np.random.seed()
        return function()

    with meanwhile(reseeded) as result:
        return result()


class Subject:
    """A step, the steps before it, and documents: three quarters to train on, and the rest."""

    def __init__(self, step: Bound, before: Sequence[Bound], documents: Documents) -> None:
        self.step, self.before, self.documents = step, tuple(before), documents
        rows = documents.rows
        self.train, self.test = rows[rows % 4 > 0], rows[rows % 4 == 0]

    def empty(self) -> str:
        return self._survives(EMPTY)

    def unicode(self) -> str:
        return self._survives(UNICODE)

    def _survives(self, texts: Sequence[str]) -> str:
        raise NotImplementedError

    def _flaw(self, what: str) -> TutorError:
        return TutorError(f"{self.step.name} {what}")

    @property
    def _amount(self) -> str:
        return f"{len(self.documents):,} documents of {self.documents.name}"

    def _timed(self, work: Sequence[Callable[[], object]], amount: str) -> str:
        limit, start = settings().patience_seconds * SPEED_SHARE, own_seconds()
        for each in work:
            each()
            if (seconds := own_seconds() - start) > limit:
                raise self._flaw(
                    f"needs more than {limit:.3g} s for {amount}. Do slow set-up once, in a "
                    "helper with functools.cache, and not in every call."
                )
        return f"{seconds:.2f} s for {amount}"


class TechniqueSubject(Subject):
    @cached_property
    def _by_word(self) -> bool:
        return self.step.shape in ("word", "fitted")

    def _inputs(self, documents: Documents) -> list[Any]:
        if self.step.shape in ("text", "tokenizer"):
            return list(documents.texts)
        stream = chain.token_stream(self.before, documents, documents.rows)
        return list(stream.types) if self._by_word else stream.documents()

    def _counts(self, rows: Ints) -> Counter[str]:
        stream = chain.token_stream(self.before, self.documents, self.documents.rows)
        return chain.totals(stream, rows)

    def _run(self, inputs: Sequence[Any], counts: Counter[str] | None = None) -> list[Any]:
        call = self.step.call
        more = [counts or self._counts(self.train)] if self.step.shape == "fitted" else []
        with channel.inside(self.step.name):
            return [deepcopy(call(each, *more)) for each in inputs]

    def _warm_inputs(self) -> list[Any]:
        """The inputs, once the step has loaded whatever it needs, so that no child need do so."""
        self._run(self._inputs(from_texts(["warming up"])))
        return self._inputs(self.documents)

    def _same(self, inputs: Sequence[Any], first: list[Any], second: list[Any], why: str) -> None:
        for given, one, other in zip(inputs, first, second, strict=True):
            if one != other:
                raise self._flaw(f"gave {one!r:.40} and then {other!r:.40} for {given!r:.40}{why}")

    def _survives(self, texts: Sequence[str]) -> str:
        for text in texts:
            documents = join(self.documents, from_texts([text]))
            try:
                apart(lambda: self._through(documents))  # noqa: B023
            except TutorError as error:
                raise TutorError(f"On the text {text!a}: {error}") from None
        return ""

    def _through(self, documents: Documents) -> None:
        """The last document, through the engine's own checks of what a step returns."""
        steps = [*self.before, self.step]
        alone = documents if self.step.shape == "fitted" else documents.parts[1]
        chain.token_stream(steps, alone, self.train)

    def deterministic(self) -> str:
        inputs = self._warm_inputs()
        first, second = (apart(lambda: self._run(inputs)) for _ in range(2))
        self._same(inputs, first, second, ". The same input must always give the same result.")
        return ""

    def unchanged(self) -> str:
        inputs, counts = self._warm_inputs(), self._counts(self.train)
        copies = deepcopy((inputs, dict(counts)))
        self._run(inputs, counts)
        if (inputs, dict(counts)) != copies:
            given = "counts" if self.step.shape == "fitted" else "list of tokens"
            raise self._flaw(f"changes the {given} that it is given. Work on a copy.")
        return ""

    def _independent(self, why: str) -> list[Any]:
        """Its results, which must be the same when each input comes after others, and twice."""
        inputs = self._warm_inputs()
        forward = apart(lambda: self._run(inputs))
        backward = apart(lambda: self._run(deepcopy(inputs[::-1]) + deepcopy(inputs)))
        self._same(inputs, forward, backward[: len(inputs)][::-1], why)
        self._same(inputs, forward, backward[len(inputs) :], why)
        return forward

    def usual(self) -> bool:
        """Whether it has a usual spelling. If so, that must give what its function gives."""
        if (spelled := usual_function(self.step)) is None:
            return False
        if self.step.trained:
            given = chain.training_inputs([*self.before, self.step], self.documents, self.train)
            with channel.inside(self.step.name):
                spelled = spelled(given)
        odd = from_texts([self.step.entry.example, *EMPTY, *UNICODE])
        inputs = self._inputs(join(self.documents, odd))
        more = [self._counts(self.train)] if self.step.shape == "fitted" else []
        for given, own in zip(inputs, self._run(deepcopy(inputs), *more), strict=True):
            with channel.inside(self.step.name):
                other = spelled(given, *more)
            if other != ((own or None) if self._by_word else own):
                raise self._flaw(
                    f"gives {own!r:.40} for {given!r:.40}, but the usual spelling of "
                    f"{self.step.step} gives {other!r:.40}."
                )
        return True

    def word_level(self) -> str:
        results = self._independent(f", so it depends on other words. {USE_TOKENS}")
        self._one_word_each(self._inputs(self.documents), results)
        return ""

    def _one_word_each(self, words: list[str], results: list[Any]) -> None:
        """The example's words are tried too: the documents may hold none that the step changes."""
        example = self._inputs(from_texts([self.step.entry.example]))
        for word, result in zip(words + example, results + self._run(example), strict=True):
            if isinstance(result, str) and len(result.split()) > 1:
                raise self._flaw(
                    f"turns {word!r} into {result!r:.40}, which would be one column. {USE_TOKENS}"
                )

    def no_leak(self) -> str:
        if self.step.shape != "fitted":
            self._independent(
                ", so it remembers other documents, and test documents with them. "
                'A step that learns from the data has trained=True, or the shape "fitted".'
            )
            return ""
        # Not warmed up: its first call may be the one that it never forgets.
        inputs, everything = self._inputs(self.documents), self._counts(self.documents.rows)
        fresh = apart(lambda: self._run(inputs))
        later = apart(lambda: (self._run(inputs, everything), self._run(inputs))[1])
        why = " with the same counts, so it remembers another split's, and test words with them."
        self._same(inputs, fresh, later, why)
        self._one_word_each(inputs, fresh)
        return ""

    def speed(self) -> str:
        inputs, counts = self._warm_inputs(), self._counts(self.documents.rows)
        unit = "distinct words" if self._by_word else "documents"
        work = [partial(self._run, part, counts) for part in _timed_parts(inputs)]
        return self._timed(work, f"{len(inputs):,} {unit} of {self.documents.name}")


class TrainedSubject(TechniqueSubject):
    """A tokenizer or a tokens step that is trained before it is run."""

    def _given(self, rows: Any) -> list[Any]:
        return chain.training_inputs([*self.before, self.step], self.documents, rows)

    def _apply(self, learned: Bound, inputs: Sequence[Any]) -> list[Any]:
        with channel.inside(self.step.name):
            return [deepcopy(learned.call(each)) for each in inputs]

    def _run(self, inputs: Sequence[Any], counts: Counter[str] | None = None) -> list[Any]:
        return self._apply(self.step.train(self._given(self.train)), inputs)

    def _warm_inputs(self) -> list[Any]:
        """Not warmed up: its first training may be the one that it never forgets."""
        return self._given(self.documents.rows)

    def _through(self, documents: Documents) -> None:
        """The last document is trained on, as well as run."""
        rows = np.append(self.train, len(documents) - 1)
        chain.ready_to_run([*self.before, self.step], documents, rows)
        chain.apply_fitted([*self.before, self.step], self.documents, documents.parts[1])

    def unchanged(self) -> str:
        given = self._given(self.train), self._given(self.test)
        train, test = deepcopy(given)
        self._apply(self.step.train(train), test)
        if (train, test) != given:
            raise self._flaw("changes the list that it is given. Work on a copy.")
        return ""

    def no_leak(self) -> str:
        train, test = self._given(self.train), self._given(self.test)

        def trained_on(inputs: list[Any]) -> Bound:
            return self.step.train(deepcopy(inputs))

        def results(learned: Bound) -> list[Any]:
            return self._apply(learned, deepcopy(test))

        def after_use() -> list[Any]:
            learned = trained_on(train)
            self._apply(learned, [deepcopy(each) for each in test[::-1] * REPEATS])
            return results(learned)

        def after_another_training() -> list[Any]:
            results(trained_on(test * REPEATS))
            return results(trained_on(train))

        def before_another_training() -> list[Any]:
            learned = trained_on(train)
            trained_on(test * REPEATS)
            return results(learned)

        fresh = apart(lambda: results(trained_on(train)))
        why = (
            ", so it goes on learning from the test documents that it is run on. "
            "Learn everything before returning the function."
        )
        self._same(test, fresh, apart(after_use), why)
        why = (
            ", so it remembers another training, and test documents with it. "
            "Keep what is learned inside the function, and not in the module."
        )
        self._same(test, fresh, apart(after_another_training), why)
        self._same(test, fresh, apart(before_another_training), why)
        return ""

    def speed(self) -> str:
        inputs = self._warm_inputs()
        learned: list[Bound] = []
        parts = _timed_parts(inputs)

        def train() -> None:
            learned.append(self.step.train(self._given(self.train)))

        def apply(part: list[Any]) -> None:
            self._apply(learned[0], part)

        work: list[Callable[[], object]] = [train, *(partial(apply, part) for part in parts)]
        return self._timed(work, self._amount)


class EstimatorSubject(Subject):
    """A vectorizer, a matrix step or a model."""

    def _inputs(self, documents: Documents, train: Any, test: Any) -> tuple[Any, Any]:
        if self.step.entry.kind == "vectorizer" and self.step.shape != "matrix":
            given = raw_inputs(Recipe((*self.before, self.step)), documents, train, test)
        else:
            given = fit_features(Recipe(self.before), documents, 0, train, test)
        if self.step.entry.kind == "model":
            return models.split_input(self.step, given.matrix, given.others)
        return given.matrix, given.others

    def _split(self) -> tuple[Any, Any]:
        self.step.estimator(0)  # Its imports and its set-up, once for every child.
        self.step.prepare()
        return self._inputs(self.documents, self.train, self.test)

    def _fit(self, inputs: Any, rows: Any) -> Any:
        labels = self.documents.labels()[rows]
        if self.step.entry.kind == "model":
            return models.fit_model(self.step, inputs, labels, 0)
        estimator = self._new()
        with channel.inside(self.step.name, channel.LONG if self.step.keeps_rows else 1):
            fit = getattr(estimator, "fit_transform", estimator.fit)
            fit(inputs, np.array(self.documents.facts.classes)[labels])
        return estimator

    def _new(self) -> Any:
        self.step.prepare()
        estimator = self.step.estimator(0)
        if self.step.shape == "text":
            give_tokenizer(estimator, self.before)
        return estimator

    def _apply(self, estimator: Any, inputs: Any) -> Any:
        if self.step.entry.kind == "model":
            return models.predict(self.step, estimator, inputs, self.documents)[:, None]
        with channel.inside(self.step.name):
            return checked_matrix(self.step, estimator.transform(inputs), inputs)

    def usual(self) -> bool:
        """Whether it has a usual object. If so, that must give what its own gives."""
        if (made := usual_estimator(self.step, 0)) is None:
            return False
        train, test = self._split()
        step = replace(self.step, function=lambda: made, options={})
        other = EstimatorSubject(step, self.before, self.documents)
        if not _equal(self._result(train, test), other._result(train, test)):
            raise self._flaw(f"and the usual object for {self.step.step} give different results.")
        return True

    def _result(self, train: Any, test: Any) -> Any:
        return self._apply(self._fit(deepcopy(train), self.train), deepcopy(test))

    def _survives(self, texts: Sequence[str]) -> str:
        if self.step.shape == "columns":
            return "it reads no text"
        extra = len(self.documents) + np.arange(len(texts))
        documents = join(self.documents, from_texts(texts))
        train, test = self._inputs(documents, np.concatenate([self.train, extra]), extra)
        try:
            fitted = self._fit(train, np.concatenate([self.train, self.train[: len(extra)]]))
            matrix = self._apply(fitted, test)
        except TutorError as error:
            raise TutorError(f"On texts such as {texts[0]!a}: {error}") from None
        if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
            raise self._flaw(
                f"gives NaN or infinity for texts such as {texts[0]!a}, and no model takes those. "
                "Give such a text a row of zeros."
            )
        return ""

    def deterministic(self) -> str:
        train, test = self._split()
        if not _equal(*(apart(lambda: self._result(train, test)) for _ in range(2))):
            raise self._flaw(f"gave two different results on the same data. {UNSEEDED}")
        return ""

    def unchanged(self) -> str:
        given = self._split()
        train, test = deepcopy(given)
        self._apply(self._fit(train, self.train), test)
        if not all(map(_equal, given, (train, test))):
            raise self._flaw("changes the input that it is given. Work on a copy.")
        return ""

    def no_leak(self) -> str:
        train, test = self._split()

        def in_pieces() -> Any:
            fitted, edges = self._fit(deepcopy(train), self.train), (0, 1, 5, len(self.test))
            pieces = [self._apply(fitted, deepcopy(test[a:b])) for a, b in pairwise(edges)]
            if len({piece.shape[1] for piece in pieces}) > 1:
                return None
            return sparse.vstack([*map(sparse.csr_array, pieces)])

        def after_another_split() -> Any:
            rows = self.documents.rows
            self._fit(deepcopy(self._inputs(self.documents, rows, self.test)[0]), rows)
            return self._result(train, test)

        fresh, pieces = apart(lambda: self._result(train, test)), apart(in_pieces)
        if pieces is None or not _equal(fresh, pieces):
            raise self._flaw(
                "learns from test data: a document's result depends on which others are tested "
                "with it. Compute every statistic in fit."
            )
        if not _equal(fresh, apart(after_another_split)):
            raise self._flaw(
                "remembers an earlier fit, and the test documents with it. Keep what is learned "
                "on the object, and return a new object from each call."
            )
        return ""

    def speed(self) -> str:
        train, test = self._split()
        return self._timed([lambda: self._result(train, test)], self._amount)

    def stateless(self) -> str:
        train, test = self._split()
        fitted_on_train = apart(lambda: self._result(train, test))
        fitted_on_test = apart(lambda: self._apply(self._fit(deepcopy(test), self.test), test))
        if not _equal(fitted_on_train, fitted_on_test):
            raise self._not_stateless("depends on the documents that it was fitted on")
        return ""

    def _not_stateless(self, how: str) -> TutorError:
        return self._flaw(
            f"is marked stateless, but a document's row {how}. Make the row depend on that "
            "document alone, or remove stateless=True."
        )


class StatelessSubject(EstimatorSubject):
    """A vectorizer whose rows the engine keeps, and which it never fits on the data."""

    def _ready(self) -> Any:
        stateless.get_ready(self.step, made := self._new())
        return made

    def _apply(self, estimator: Any, inputs: Any) -> Any:
        return stateless.transformed(self.step, estimator, inputs)

    def _in_batches(self, *batches: list[Any]) -> Any:
        """The rows as the engine would make them, in a process that has seen none of them."""

        def rows() -> Any:
            made = self._ready()
            blocks = [self._apply(made, deepcopy(batch)) for batch in batches]
            return stateless.stacked(self.step, blocks)

        return apart(rows)

    def stateless(self) -> str:
        super().stateless()
        train, test = self._split()
        alone = self._in_batches(test)
        if not _equal(alone, apart(lambda: self._result(train, test))):
            raise self._not_stateless("changes once the step has seen other documents")
        if not _equal(alone, self._in_batches(test[::-1])[::-1]):
            raise self._not_stateless("depends on the order of the documents")
        if not _equal(alone, self._in_batches(test[:1], test[1:5], test[5:])):
            raise self._not_stateless("depends on the other documents in its batch")
        return ""

    def speed(self) -> str:
        """It may be slow, as it meets each document only once."""
        train, test = self._split()

        def seconds() -> float:
            made, start = self._ready(), time.perf_counter()
            self._apply(made, train + test)
            return time.perf_counter() - start

        return f"{apart(seconds):.2f} s for {self._amount}, once"


def subject_for(step: Bound) -> type[Subject]:
    if step.entry.kind != "technique":
        return StatelessSubject if step.keeps_rows else EstimatorSubject
    return TrainedSubject if step.trained else TechniqueSubject


def _timed_parts(inputs: list[Any]) -> list[list[Any]]:
    """The clock is read after each part, so that a slow step is stopped early."""
    return [inputs[part] for part in chunks(len(inputs), len(inputs) // 40 + 1)]


def _equal(first: Any, second: Any) -> bool:
    if isinstance(first, list):
        return bool(first == second)
    if first.shape != second.shape:
        return False
    first, second = (sparse.csr_array(each, dtype=float) for each in (first, second))
    # Sums in another order differ in their last bits, and single precision has few.
    return bool(abs(first - second).max() <= 1e-5 * max(1, abs(first).max()))
