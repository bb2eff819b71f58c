"""An experiment as probes see it. Each part is computed when first asked for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from tutor.engine.digest import digest
from tutor.engine.model.experiment import arm_experiment, arm_labels, vary
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Experiment, arm_name
from tutor.engine.model.split import parse_split
from tutor.engine.worker.fitting.answers import Scorer, scorer_for
from tutor.engine.worker.fitting.comparison import Comparison, judge
from tutor.engine.worker.fitting.copies import Copies, find_copied_rows, find_copies
from tutor.engine.worker.fitting.eligible import Eligible, check_classes, eligible_rows
from tutor.engine.worker.fitting.intervals import RISK
from tutor.engine.worker.fitting.splitting import SplitRows, draw_splits, stored_splits
from tutor.engine.worker.plugins.recipe import Point, Recipe, arm_points
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import (
    LARGE,
    Documents,
    from_texts,
    join,
    load_documents,
    rows_digest,
)
from tutor.engine.worker.text.stream import Stream
from tutor.errors import TutorError

# These import scikit-learn, which reading data and tracing a sentence can do without.
if TYPE_CHECKING:
    from tutor.engine.worker.fitting.evaluation import Evaluation
    from tutor.engine.worker.text.features import Features

T = TypeVar("T")


class Run:
    def __init__(self, experiment: Experiment, manifest: Manifest) -> None:
        self.experiment, self.manifest = experiment, manifest
        labels = arm_labels(experiment)
        self.arms = [ArmRun(self, index, label) for index, label in enumerate(labels)]
        self.variations: dict[str, Run] = {}
        self.changes: Mapping[str, Any] = {}
        """For a variation, how it departs from the run that it was made from."""
        self.compared: dict[tuple[ArmRun, ArmRun], Comparison] = {}

    @cached_property
    def data(self) -> Documents:
        """The experiment's data, without any fixed test set."""
        return load_documents(self.experiment.data, self.experiment.seed, self.manifest)

    @property
    def metric_name(self) -> str:
        """For a title."""
        return self.arms[0].scorer.name

    @property
    def pair(self) -> tuple["ArmRun", "ArmRun"]:
        if len(self.arms) < 2:
            raise TutorError("A comparison needs two pipelines, a and b.")
        return self.arms[0], self.arms[1]

    def vary(self, changes: Mapping[str, Any]) -> "Run":
        if not changes:
            return self
        if (key := repr(changes)) not in self.variations:
            self.variations[key] = Run(vary(self.experiment, changes), self.manifest)
            self.variations[key].changes = changes
        return self.variations[key]

    @cached_property
    def comparison(self) -> Comparison:
        return compare(*self.pair)


class ArmRun:
    def __init__(self, run: Run, index: int, label: str) -> None:
        self.run, self.index, self.label = run, index, label
        self.name = arm_name(index)
        self.experiment = arm_experiment(run.experiment, index)
        self.pipeline = self.experiment.arms[index].pipeline
        self.scored: Evaluation | None = None
        """The evaluation, once something has asked for it."""
        self.vectorized: Recipe | None = None
        """The recipe whose features something has asked for."""
        self.was_split = False
        """Whether something has asked for the splits. A probe may fit on them by itself."""

    @property
    def title(self) -> str:
        """How figures name the arm."""
        return f"{self.name.upper()}  {self.label}" if len(self.run.arms) > 1 else self.label

    @property
    def full_title(self) -> str:
        """The title, with what tells this arm from the same one in a sweep's other runs."""
        changes = [f"{name}={value}" for name, value in self.run.changes.items()]
        return ", ".join([*changes, self.title])

    @cached_property
    def points(self) -> list[Point]:
        return arm_points(self.pipeline, self.experiment.model, self.run.manifest)

    @cached_property
    def data(self) -> Documents:
        """The arm's data, without any fixed test set."""
        return load_documents(self.experiment.data, self.experiment.seed, self.run.manifest)

    @cached_property
    def documents(self) -> Documents:
        """The data, followed by the fixed test set if there is one. Splits are rows of these."""
        if (test := self.experiment.test_with_classes) is None:
            return self.data
        seed, manifest = self.experiment.seed, self.run.manifest
        return join(self.data, load_documents(test, seed, manifest, is_test=True))

    @property
    def whole(self) -> Documents:
        """What "the whole data" means: a fixed test set is part of it only under fit_on="all"."""
        return self.documents if self.experiment.fit_on == "all" else self.data

    @property
    def reads_text(self) -> bool:
        return any(point.recipe.reads_text for point in self.points)

    @cached_property
    def copies(self) -> Copies:
        """All the arms judge copies alike, so that they are tested on the same documents."""
        if any(arm.reads_text for arm in self.run.arms):
            return find_copies(self.documents)
        return find_copied_rows(self.documents)

    @cached_property
    def eligible(self) -> Eligible:
        """The rows of `documents` that take part in scoring."""
        experiment = self.experiment
        # A lesson's own few texts repeat on purpose.
        drop_copies = experiment.data.name and experiment.duplicates == "drop"
        copies = self.copies if drop_copies else None
        return eligible_rows(self.documents, parse_split(experiment.split), copies)

    @cached_property
    def splits_key(self) -> str:
        documents, experiment = self.documents, self.experiment
        split = None if documents.parts else parse_split(experiment.split)
        rows = documents.labels(), self.eligible.rows, self.eligible.test
        return digest(documents.key, [*map(rows_digest, rows)], split, experiment.seed)

    @cached_property
    def splits(self) -> list[SplitRows]:
        self.was_split = True
        split, seed = parse_split(self.experiment.split), self.experiment.seed
        labels, groups = self.documents.labels(), self.documents.groups
        draw = partial(draw_splits, self.eligible, labels, split, seed, groups)
        if len(labels) < LARGE:
            return store.remember(self.splits_key, draw)
        return store.remember(self.splits_key, partial(stored_splits, self.splits_key, draw))

    @property
    def tested_copies(self) -> int:
        """How many test documents have a copy in their training part, added up over the splits."""
        return sum(len(self.copies.also_in(test, train)) for train, test in self.splits)

    @cached_property
    def scorer(self) -> Scorer:
        return scorer_for(self.experiment, self.documents, self.eligible)

    @cached_property
    def fits_key(self) -> str:
        """Names all that the fitted models depend on. The metric is no part of it."""
        points = [(point.recipe.key, point.model.key) for point in self.points]
        return digest(self.splits_key, points, self.experiment.fit_on)

    @cached_property
    def key(self) -> str:
        return digest(self.fits_key, self.scorer.metric, self.scorer.positive)

    def check(self) -> None:
        """Refuses bad options of the vectorizer and matrix steps before any work is done."""
        from tutor.engine.worker.text.features import check_recipe

        for recipe in {point.recipe.key: point.recipe for point in self.points}.values():
            store.remember(f"ok-{recipe.key}", partial(check_recipe, recipe, 0))

    @property
    def evaluation(self) -> "Evaluation":
        return self.scored or score_arms([self])[0]

    @property
    def is_tuned(self) -> bool:
        """Whether a grid is chosen on the training data, and then meets a fixed test set once."""
        return len(self.points) > 1 and self.experiment.test_data is not None

    @property
    def points_tested(self) -> int:
        """How many points were scored on the test rows, so that the best of them was chosen."""
        return 1 if self.is_tuned else len(self.points)

    @property
    def point(self) -> Point:
        """The best point. Without a grid, nothing need be scored to know it."""
        return self.points[self.evaluation.best if len(self.points) > 1 else 0]

    @property
    def recipe(self) -> Recipe:
        same = len({point.recipe.key for point in self.points}) == 1
        return (self.points[0] if same else self.point).recipe

    @cached_property
    def parts(self) -> list["ArmRun"]:
        """For a union, an arm for each part alone, with no matrix steps. Else just this arm."""
        if not self.recipe.is_union:
            return [self]
        arms = tuple(Arm(str(part), name) for name, part in self.recipe.parts.items())
        alone = (replace(self.experiment, arms=(arm,)) for arm in arms)
        return [Run(experiment, self.run.manifest).arms[0] for experiment in alone]

    @property
    def stream(self) -> Stream:
        """The whole data's tokens, after all the techniques."""
        return chain.token_stream(self.recipe.techniques, self.whole, self.whole.rows)

    @property
    def width(self) -> int:
        """How many columns `features` has."""
        return self.about_features("width", int, lambda: int(self.features.matrix.shape[1]))

    def about_features(self, name: str, kind: Any, make: Callable[[], T], *others: "ArmRun") -> T:
        """A fact about this arm's features and the others'. Once stored, it needs no matrix."""
        if len(self.whole) < LARGE:
            return make()
        arms = self, *others
        key = digest([arm.whole_key(arm.recipe) for arm in arms])
        found = store.persist_record(f"{name}-{key}", kind, make)
        for arm in arms:
            arm.vectorized = arm.recipe
        return found

    @property
    def features(self) -> "Features":
        """The recipe, fitted on the whole data."""
        return self.whole_features(self.recipe)

    def whole_features(self, recipe: Recipe) -> "Features":
        from tutor.engine.worker.text.features import fit_features

        def make() -> "Features":
            self.check()
            return fit_features(recipe, self.whole, self.experiment.seed, self.whole.rows)

        features = store.remember(f"features-{self.whole_key(recipe)}", make)
        self.vectorized = recipe
        return features

    def whole_key(self, recipe: Recipe) -> str:
        """Names all that the recipe's features of the whole data depend on."""
        labels = self.whole.facts.classes, rows_digest(self.whole.facts.labels)
        return digest(recipe.key, self.whole.key, labels, self.experiment.seed)

    def transform(self, texts: Sequence[str]) -> Any:
        """The rows that new texts get from the recipe fitted on the whole data."""
        from tutor.engine.worker.text.features import apply_features

        if readers := [step.name for step in self.recipe.vectorizers if step.shape == "columns"]:
            raise TutorError(
                f"{readers[0]} reads numeric columns, and a new text has none. "
                "To try a text, use a pipeline that reads only text."
            )
        fitted, new, seed = self.features, from_texts(texts), self.experiment.seed
        rows = self.whole.rows, len(self.whole) + new.rows
        return apply_features(fitted, self.recipe, join(self.whole, new), seed, *rows)

    @property
    def model(self) -> Any:
        """The best point's model, fitted on all of `data`. Its classes index `whole`'s."""
        from tutor.engine.worker.fitting.models import fit_model, model_input

        def make() -> Any:
            check_classes(self.data)
            model, rows = self.point.model, self.data.rows
            matrix = model_input(model, self.features.matrix[rows])
            channel.progress("Fitting a model on all the data")
            return fit_model(model, matrix, self.whole.labels()[rows], self.experiment.seed)

        return store.remember(digest(self.whole_key(self.recipe), self.point.model.key), make)


def score_arms(arms: Sequence[ArmRun]) -> list["Evaluation"]:
    """Asking for several arms at once keeps every core busy."""
    from tutor.engine.worker.fitting.evaluation import evaluate

    evaluations = evaluate(arms)
    for arm, evaluation in zip(arms, evaluations, strict=True):
        arm.scored = evaluation
    return evaluations


def are_paired(a: ArmRun, b: ArmRun) -> bool:
    """Whether both were tested on the same documents in the same way."""
    same_classes = a.documents.facts.classes == b.documents.facts.classes
    same_metric = a.scorer.name == b.scorer.name
    return _test_key(a) == _test_key(b) and same_classes and same_metric


def _test_key(arm: ArmRun) -> str:
    if not arm.documents.parts:
        return arm.splits_key
    train, test = arm.documents.parts
    return digest(test.key, rows_digest(arm.eligible.test - len(train)))


def best_first(arms: Sequence[ArmRun]) -> list[ArmRun]:
    score_arms(arms)
    # Rounded, so that the order of a sum cannot break a tie.
    return sorted(arms, key=lambda arm: -round(arm.evaluation.mean, 12))


def compare(a: ArmRun, b: ArmRun, risk: float = RISK) -> Comparison:
    if not are_paired(a, b):
        raise TutorError(
            f"Arms {a.name} and {b.name} were tested on different splits: there is no verdict."
        )
    if (a, b) not in a.run.compared or a.run.compared[a, b].risk != risk:
        score_arms([a, b])
        a.run.compared[a, b] = judge(a, b, risk)
    return a.run.compared[a, b]
