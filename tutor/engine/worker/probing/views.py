"""What a plugin's probe is given. Each part is computed when it is first asked for."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from msgspec.structs import replace

from tutor.engine.digest import digest, record_digest
from tutor.engine.model.protocol import Inside
from tutor.engine.model.records import Value
from tutor.engine.model.values import decimal
from tutor.engine.worker.fitting.evaluation import split_features
from tutor.engine.worker.plugins import host
from tutor.engine.worker.probing import columns
from tutor.engine.worker.run import ArmRun, Run, are_paired
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints, from_texts, join, rows_digest
from tutor.errors import UnknownNameError
from tutor.probe_terms import ProbeNeeds

P = ParamSpec("P")
T = TypeVar("T")


class ProbeWatch:
    """Watches one call of a plugin's probe: its time, and what it asks the engine for."""

    def __init__(self, name: str, key: str, patience: float, remembers: bool = True) -> None:
        self.name, self.key, self.patience, self.remembers = name, key, patience, remembers
        self.needed: set[ProbeNeeds] = set()
        self._pauses = 0

    @contextmanager
    def paused(self, needs: ProbeNeeds) -> Iterator[None]:
        """While the engine works for a probe, the probe does not count as hung."""
        self.needed.add(needs)
        if not self._pauses:
            channel.send(Inside(os.getpid()))
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                channel.send(Inside(os.getpid(), self.name, self.patience))

    def remember(self, key: object, make: Callable[[], T], on_disk: bool) -> T:
        name = f"probe-{digest(self.key, key)}"
        if not self.remembers:
            return make()
        if not on_disk:
            return store.remember(name, make)
        value: T = store.persist(name, _Remembered, lambda: _Remembered(make())).value
        return value


@dataclass(frozen=True)
class _Remembered:
    value: Any


def _needs(needs: ProbeNeeds) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Marks a method of a view that makes the engine work."""

    def mark(method: Callable[P, T]) -> Callable[P, T]:
        @wraps(method)
        def paused(*arguments: P.args, **options: P.kwargs) -> T:
            view: Any = arguments[0]
            with view._watch.paused(needs):
                return method(*arguments, **options)

        return paused

    return mark


class DocumentsView:
    """Some documents. `len()` counts them."""

    def __init__(self, documents: Documents, watch: ProbeWatch, rows: Ints | None = None) -> None:
        self._documents, self._watch = documents, watch
        self._rows = documents.rows if rows is None else rows

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def name(self) -> str:
        """The dataset's name."""
        return self._documents.name

    @property
    def rows(self) -> Ints:
        """Each document's place in the data, from 0. A fixed test set comes after the data."""
        return self._rows

    @cached_property
    @_needs("nothing")
    def texts(self) -> Sequence[str]:
        """The texts, as they were read."""
        texts = self._documents.texts
        return [texts[row] for row in self._rows.tolist()]

    @property
    def classes(self) -> list[str]:
        """The names of the classes, in sorted order."""
        return list(self._documents.facts.classes)

    @cached_property
    def labels(self) -> Ints:
        """Each document's class, as an index into `classes`. Unlabelled data is refused."""
        return self._documents.labels()[self._rows]

    @cached_property
    def numbers(self) -> Mapping[str, Any]:
        """The numeric columns, each as an array under its name."""
        facts = self._documents.facts
        return dict(zip(facts.column_names, facts.columns[self._rows].T, strict=True))


class ArmView:
    """One pipeline of an experiment. Do not change what it gives you: other probes share it."""

    def __init__(self, arm: ArmRun, run: "RunView", watch: ProbeWatch) -> None:
        self._arm, self._run, self._watch = arm, run, watch

    @property
    def run(self) -> "RunView":
        """The experiment that the arm belongs to."""
        return self._run

    @property
    def name(self) -> str:
        """`a`, `b` and so on."""
        return self._arm.name

    @property
    def index(self) -> int:
        """Its place among the arms, from 0."""
        return self._arm.index

    @property
    def title(self) -> str:
        """How a figure names the arm."""
        return self._arm.title

    @cached_property
    @_needs("nothing")
    def pipeline(self) -> str:
        """The steps before the model, for a message."""
        return str(self._arm.recipe)

    @property
    def seed(self) -> int:
        """The seed for any random choice."""
        return self._arm.experiment.seed

    @property
    def metric(self) -> str:
        """The metric, by its name in scikit-learn."""
        return self._arm.experiment.metric

    @property
    def metric_name(self) -> str:
        """The metric, for a title."""
        return self._arm.scorer.name

    @cached_property
    @_needs("nothing")
    def documents(self) -> DocumentsView:
        """The whole data: one document for each row of `matrix`."""
        return DocumentsView(self._arm.whole, self._watch)

    @cached_property
    @_needs("nothing")
    def tokens(self) -> list[list[str]]:
        """Each document's tokens, after all the techniques."""
        return self._arm.stream.documents()

    @_needs("nothing")
    def tokens_of(self, texts: Sequence[str]) -> list[list[str]]:
        """The tokens of new texts."""
        return columns.tokens_after(self._arm, self._arm.recipe.techniques, texts)

    @_needs("nothing")
    def cleaned(self, text: str) -> str:
        """A new text after the text steps, as the tokenizer is given it."""
        return chain.apply_text(self._arm.recipe.techniques, [text])[0]

    @cached_property
    @_needs("nothing")
    def words(self) -> dict[str, int]:
        """Each word as the tokenizer cut it, with its count. The commonest comes first."""
        steps, whole = chain.opening(self._arm.recipe.techniques), self._arm.whole
        if chain.trained_prefixes(steps):
            # Learned pieces are not words, so the default tokenizer finds those.
            steps = chain.text_steps(steps)
        stream = chain.token_stream(steps, whole, whole.rows)
        counts = stream.counts()
        return {stream.types[i]: int(counts[i]) for i in columns.largest(counts, len(counts))}

    @cached_property
    @_needs("nothing")
    def tokenizing(self) -> tuple[Sequence[str], Callable[[str], list[str]] | None]:
        """The texts that the tokenizer is given, and its function: None for scikit-learn's own."""
        from tutor.engine.worker.text.tokenizer import default_tokens
        from tutor.engine.worker.word_notes import differing_text

        recipe, whole = self._arm.recipe, self._arm.whole
        texts = chain.apply_text(recipe.techniques, whole.texts)
        if differing_text(recipe, whole):
            return texts, default_tokens
        steps = chain.ready_to_run(chain.opening(recipe.techniques), whole, whole.rows)
        tokenizers = (step.call for step in steps if step.shape == "tokenizer")
        return texts, next(tokenizers, None)

    @cached_property
    @_needs("features")
    def matrix(self) -> Any:
        """The matrix of the whole data, sparse or dense."""
        return self._arm.features.matrix

    @cached_property
    @_needs("features")
    def names(self) -> list[str]:
        """The columns' names. Columns without names are called `#0`, `#1` and so on."""
        return columns.column_names(self._arm)

    @_needs("features")
    def column(self, name: str) -> int:
        """The index of the column with that name. An unknown name is refused."""
        return columns.required(self._arm, self._arm.features.names, name)

    @_needs("features")
    def row(self, document: int | str) -> Any:
        """The dense row of a document, by its number from 1, or of a new text."""
        return columns.document_row(self._arm, document)

    @_needs("features")
    def transform(self, texts: Sequence[str]) -> Any:
        """The matrix of new texts."""
        return self._arm.transform(texts)

    @cached_property
    @_needs("features")
    def terms(self) -> list[str] | None:
        """The terms that were counted or the numeric columns that were read, if there are any."""
        return self._arm.features.terms

    @_needs("features")
    def counts(self, document: int) -> Any:
        """A document's count of each of `terms`, before any weighting."""
        counts, _ = columns.word_counts(self._arm)
        return columns.dense(counts[[columns.row_index(self._arm, document)]])[0]

    @cached_property
    @_needs("features")
    def transformers(self) -> list[Any]:
        """The fitted scikit-learn objects that come after `counter`, in order."""
        return self._arm.features.transformers

    @_needs("features")
    def fitted(self, attribute: str) -> Any:
        """The last of those that has an attribute, such as `idf_`, or None."""
        return self._arm.features.find(attribute)

    @cached_property
    @_needs("nothing")
    def parts(self) -> "list[ArmView]":
        """Each vectorizer that `+` joins, alone and with no matrix steps; else just this arm."""
        if not self._arm.recipe.is_union:
            return [self]
        return [RunView(part.run, self._watch).arms[0] for part in self._arm.parts]

    @cached_property
    @_needs("nothing")
    def reads(self) -> str:
        """What the vectorizer reads: `text`, `tokens` or `columns`; `parts` for a union."""
        recipe = self._arm.recipe
        return "parts" if recipe.is_union else recipe.vectorizer.shape

    @cached_property
    @_needs("nothing")
    def _counting(self) -> Any:
        from tutor.engine.worker.text.counting import take_apart

        self._arm.check()
        recipe = self._arm.recipe
        if recipe.is_union or recipe.vectorizer.keeps_rows:
            return None
        return take_apart(recipe.vectorizer.estimator(self.seed))

    @_needs("nothing")
    def new_vectorizer(self) -> Any:
        """The vectorizer as its plugin makes it: unfitted, and without the engine's shortcuts."""
        step = self._arm.recipe.vectorizer
        step.prepare()
        return step.estimator(self.seed)

    @property
    def counter(self) -> Any:
        """The unfitted scikit-learn vectorizer whose counting the engine does, or None."""
        return self._counting.counter if self._counting else None

    @property
    def only_counts(self) -> bool:
        """Whether `counter` alone makes the matrix."""
        parts = self._counting
        return bool(parts) and not parts.after and not self._arm.recipe.matrix_steps

    @cached_property
    @_needs("features")
    def all_terms(self) -> list[str]:
        """Every term that `counter` meets, before any is dropped or hashed; the commonest first."""
        from tutor.engine.worker.text.counting import all_terms

        if self.counter is None:
            return []
        whole = self._arm.whole
        terms = all_terms(self.counter, self._arm.recipe.techniques, whole, whole.rows)
        totals = np.asarray(terms.counts.sum(axis=0)).ravel()
        order = columns.largest(totals, int(np.count_nonzero(totals)))
        return terms.names(np.array(order, dtype=np.int64))

    @cached_property
    @_needs("nothing")
    def model_name(self) -> str:
        """The model's name, for a message."""
        return self._arm.points[0].model.name

    @cached_property
    @_needs("model")
    def model(self) -> Any:
        """The model, fitted on `training`. Its `classes_` are indices into `documents.classes`."""
        return self._arm.model

    @cached_property
    @_needs("nothing")
    def training(self) -> DocumentsView:
        """The documents without any fixed test set."""
        return DocumentsView(self._arm.whole, self._watch, self._arm.data.rows)

    @_needs("model")
    def class_index(self, label: str | None = None) -> int:
        """A class's place among the model's classes: by default the last, such as `pos`."""
        return columns.class_index(self._arm, label)

    @_needs("model")
    def model_input(self, matrix: Any) -> Any:
        """A matrix as the model takes it: some models need a dense one."""
        from tutor.engine.worker.fitting.models import model_input

        return model_input(self._arm.point.model, matrix)

    @_needs("model")
    def predict(self, matrix: Any) -> Ints:
        """The class that `model` gives each row."""
        from tutor.engine.worker.fitting.models import predict

        return predict(self._arm.point.model, self.model, self.model_input(matrix), self._arm.whole)

    @_needs("model")
    def fit(self, matrix: Any, labels: Ints) -> Any:
        """A new model, fitted on the rows that you give."""
        from tutor.engine.worker.fitting.models import fit_model

        return fit_model(self._arm.point.model, self.model_input(matrix), labels, self.seed)

    @_needs("model")
    def grid(self) -> list[Any]:
        """An unfitted model for each point of the grid."""
        return [point.model.estimator(self.seed) for point in self._arm.points]

    @cached_property
    @_needs("nothing")
    def has_one_matrix(self) -> bool:
        """Whether every split and every point of the grid takes its rows from `matrix`."""
        recipes = {point.recipe.key for point in self._arm.points}
        return self._arm.experiment.fit_on == "all" and len(recipes) == 1

    def score_of(self, labels: Ints, predicted: Ints) -> float:
        """The score of some predictions, by the experiment's metric."""
        return self._arm.scorer.of_labels(labels, predicted)

    @cached_property
    @_needs("splits")
    def splits(self) -> list[tuple[Ints, Ints]]:
        """The training rows and the test rows of each split."""
        return list(self._arm.splits)

    @cached_property
    @_needs("splits")
    def tested(self) -> DocumentsView:
        """The test documents of all the splits, one split after another."""
        rows = np.concatenate([test for _, test in self._arm.splits])
        return DocumentsView(self._arm.documents, self._watch, rows)

    @cached_property
    @_needs("splits")
    def predictions(self) -> Ints:
        """The class that each of `tested` was given. Compare it with `tested.labels`."""
        return self._arm.evaluation.predicted

    @cached_property
    @_needs("splits")
    def sureness(self) -> Any:
        """The probability that the model gave to each of `predictions`; None if it gives none."""
        answers = self._arm.evaluation.answers
        return answers.sureness if answers.has_probabilities else None

    @cached_property
    @_needs("splits")
    def leanings(self) -> Any:
        """With two classes, what ROC AUC ranks: higher for the last class. Otherwise NaN."""
        return self._arm.evaluation.answers.leaning

    @cached_property
    @_needs("splits")
    def scores(self) -> list[float]:
        """The score on each split."""
        return list(self._arm.evaluation.scores)

    @_needs("splits")
    def noise_of(self, scores: Sequence[float]) -> float:
        """How far luck could move the mean of a score for each split: the `noise` of a `Value`."""
        from tutor.engine.worker.fitting import noise

        return noise.scores_noise(self._arm, scores)

    @_needs("splits")
    def share_among(self, hits: Any, among: Any) -> Value:
        """The share of `hits` in `among`, with its noise. Each is true or false for each test."""
        from tutor.engine.worker.fitting import noise

        if not among.any():
            return Value(None, "undefined")
        share, documents = float(hits[among].mean()), len(np.unique(self.tested.rows[among]))
        return replace(decimal(share), noise=noise.share_noise(self._arm, share, documents))

    @_needs("splits")
    def fit_split(self, index: int) -> tuple[Any, Any]:
        """A model fitted on one split's training part, and that split's test matrix."""
        from tutor.engine.worker.fitting.models import fit_model, split_input

        arm = self._arm
        arm.check()
        train, test = arm.splits[index]
        _, *matrices = split_features(arm, arm.recipe, train, test)
        x_train, x_test = split_input(arm.point.model, *matrices)
        return fit_model(arm.point.model, x_train, arm.documents.labels()[train], self.seed), x_test

    @_needs("splits")
    def split_tokens(self, index: int) -> tuple[list[list[str]], list[list[str]]]:
        """The tokens of one split's training documents, and those of its test documents."""
        arm = self._arm
        train, test = arm.splits[index]
        if arm.experiment.fit_on == "all":
            every = arm.stream.documents()
        else:
            every = chain.token_stream(arm.recipe.techniques, arm.documents, train).documents()
        return [every[row] for row in train.tolist()], [every[row] for row in test.tolist()]

    @_needs("splits")
    def predict_split(self, index: int, texts: Sequence[str]) -> Ints:
        """The class that each new text gets from the pipeline and the model of one split."""
        from tutor.engine.worker.fitting.models import fit_model, predict, split_input
        from tutor.engine.worker.text.features import fit_features

        arm, step = self._arm, self._arm.point.model
        train, _ = arm.splits[index]
        if arm.experiment.fit_on == "all" or arm.recipe.reads_columns:
            # `transform` refuses numeric columns, which a new text does not have.
            matrices = arm.features.matrix[train], arm.transform(texts)
        else:
            arm.check()
            new = from_texts(texts)
            both, others = join(arm.documents, new), len(arm.documents) + new.rows
            features = fit_features(arm.recipe, both, self.seed, train, others)
            matrices = features.matrix, features.others
        x_train, x_new = split_input(step, *matrices)
        model = fit_model(step, x_train, arm.documents.labels()[train], self.seed)
        return predict(step, model, x_new, arm.documents)

    def ask(self, probe: str, *arguments: object) -> Value:
        """The value of one of the tutor's general probes, as in `arm.ask("df", "salt")`."""
        # Only these are in the cache key of every job.
        known = {
            info.name: info
            for info in self._arm.run.manifest.probes
            if info.is_general and info.per_arm and info.gives == "value"
        }
        if probe not in known:
            raise UnknownNameError("general probe", probe, known)
        with self._watch.paused(known[probe].needs):
            value: Value = host.probe_for(known[probe]).function(self._arm, *arguments)
        return value

    def remember(self, key: object, make: Callable[[], T], on_disk: bool = False) -> T:
        """What `make()` gives, kept for this arm and `key`. On disk, it must be plain JSON."""
        return self._watch.remember((self._identity, key), make, on_disk)

    @cached_property
    @_needs("nothing")
    def _identity(self) -> str:
        arm, facts = self._arm, self._arm.documents.facts
        return digest(
            record_digest(replace(arm.experiment, arms=())),
            [arm.documents.key, facts.classes, rows_digest(facts.labels)],
            [(point.recipe.key, point.model.key) for point in arm.points],
            any(each.reads_text for each in arm.run.arms),  # This decides which copies are dropped.
        )


class RunView:
    """A whole experiment."""

    def __init__(self, run: Run, watch: ProbeWatch) -> None:
        self._run, self._watch = run, watch

    @cached_property
    def arms(self) -> list[ArmView]:
        """Every arm, in order."""
        return [ArmView(arm, self, self._watch) for arm in self._run.arms]

    @property
    def pair(self) -> tuple[ArmView, ArmView]:
        """The arms a and b. An experiment with fewer is refused."""
        first, second = self._run.pair
        return self.arms[first.index], self.arms[second.index]

    @cached_property
    @_needs("nothing")
    def documents(self) -> DocumentsView:
        """The experiment's data, without any fixed test set."""
        return DocumentsView(self._run.data, self._watch)

    @cached_property
    @_needs("splits")
    def is_paired(self) -> bool:
        """Whether a and b are tested on the same documents, so that their predictions line up."""
        return are_paired(*self._run.pair)

    @_needs("nothing")
    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Shows how far slow work has come, so that it does not count as hung."""
        channel.progress(stage, done, total)

    def remember(self, key: object, make: Callable[[], T], on_disk: bool = False) -> T:
        """As an arm's `remember`, for something that depends on all the arms."""
        data = self._run.data
        identities = [arm._identity for arm in self.arms]
        whole = data.key, data.facts.classes, rows_digest(data.facts.labels), identities
        return self._watch.remember((whole, self._run.experiment.seed, key), make, on_disk)
