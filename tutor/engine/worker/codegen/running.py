"""The lines that fit each arm and print its figures. Arms that are run alike share one loop."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import call, in_f_string, quoted
from tutor.engine.worker.codegen.measures import Measure, plain_counting, renamed
from tutor.engine.worker.codegen.page import ProgramPage
from tutor.engine.worker.codegen.pipelines import reads_labels
from tutor.engine.worker.codegen.shorter.loops import loop_over_arguments
from tutor.engine.worker.fitting.choosing import TUNING_FOLDS
from tutor.engine.worker.fitting.eligible import class_sizes
from tutor.engine.worker.fitting.intervals import RISK
from tutor.engine.worker.run import ArmRun

# What a measure's code calls each of an arm's variables, and the functions that it need not import.
_MEASURED = {
    "vectorizer": "vectorizer",
    "model": "model",
    "texts": "X",
    "labels": "y",
    "rows": "rows",
    "splits": "cv",
    "grid": "grid",
    "scores": "scores",
}
_OFFERED = {
    "cosine_similarity": "sklearn.metrics.pairwise",
    "cross_val_predict": "sklearn.model_selection",
    "cross_val_score": "sklearn.model_selection",
}


@dataclass
class ArmCode:
    """An arm, and what has been written for it."""

    arm: ArmRun
    scored: bool
    risk: float = RISK
    """The risk of a wrong verdict, in each of its comparisons."""
    is_compared: bool = False
    is_prepared: bool = False
    """Whether it is given only the documents that take part."""
    shows_classes: bool = False
    keeps_labels: bool = False
    """Whether a verdict needs the label that it gives to each test document."""
    has_question: bool = False
    """Whether any arm has a measure to print."""
    measures: list[Measure] = field(default_factory=list)
    is_score_asked: bool = False
    names: dict[str, str] = field(default_factory=dict)
    """Its variables, by their roles. Each arm has only those that it needs:

    X, y: the data. test_X, test_y: a fixed test set. all_X, all_y: the two joined. cv: the splits.
    vectorizer: what is fitted once, on X. model, or else search: what is fitted on each split.
    points: the options at each point of the search. rows, grid: for a measure that uses them.
    scores: where a measure compares two arms' scores.
    """

    @property
    def has_grid(self) -> bool:
        return self.scored and bool(self.arm.points[0].params)

    @property
    def measures_model(self) -> bool:
        return self.measures_use("model")

    def measures_use(self, *names: str) -> bool:
        return any(each.uses(*names) for each in self.measures)

    @property
    def shows_matrix(self) -> bool:
        """A snippet prints the matrix of a lesson's own few texts, if nothing else was asked."""
        if self.scored or self.has_question or self.arm.experiment.data.name:
            return False
        parts = plain_counting(self.arm)
        return bool(parts and not parts.hashes and not reads_labels(self.arm))

    @property
    def fits_on_all(self) -> bool:
        return self.arm.experiment.fit_on == "all"

    @property
    def whole(self) -> list[str]:
        return [self.names[role] for role in ("X", "y") if role in self.names]

    @property
    def is_plain_search(self) -> bool:
        """Whether plain folds of the training data choose the point that the tutor chooses."""
        data = self.arm.data
        is_ready = self.is_prepared and self.arm.is_tuned and not self.has_tie
        return is_ready and class_sizes(data, self.arm.eligible.rows).min() >= TUNING_FOLDS

    @property
    def is_held_out(self) -> bool:
        """Whether it is enough to fit on the data as it is, and to score on the test set."""
        arm = self.arm
        if not arm.experiment.test_data or self.is_compared or self.shows_classes:
            return False
        if self.has_grid and not (self.is_plain_search or self.measures_use("grid")):
            return False
        uses_all = len(arm.eligible.rows) + len(arm.eligible.test) == len(arm.documents)
        return (uses_all or self.is_prepared) and not self.fits_on_all

    @property
    def has_tie(self) -> bool:
        """Whether the grid has two best points. Rounding errors would then choose between them."""
        if not self.has_grid:
            return False
        means = self.arm.evaluation.table.mean(axis=1).round(12).tolist()
        return bool(means.count(max(means)) > 1)

    @property
    def method(self) -> tuple[object, ...]:
        """Equal for arms that the same lines can run."""
        scored = self.scored and (self.arm.scorer.name, len(self.arm.splits) > 1, self.arm.is_tuned)
        kept = self.is_compared, self.keeps_labels, self.is_score_asked
        return [*self.names], scored, kept, self.has_tie, self.measures, self.shows_matrix


def scoring(page: ProgramPage, arm: ArmRun) -> dict[str, str]:
    """The argument that names the metric. scikit-learn's default is accuracy."""
    metric = arm.experiment.metric
    if metric != "f1":
        return {} if metric == "accuracy" else {"scoring": literal(metric)}
    maker, f1 = (page.imported("sklearn.metrics", name) for name in ("make_scorer", "f1_score"))
    positive = literal(arm.documents.facts.classes[arm.scorer.positive])
    return {"scoring": page.define("scorer", call(maker, f1, pos_label=positive))}


def held_out(copier: Copier, arm: ArmRun) -> str:
    """The function that gives what a verdict needs of each test part."""
    is_ranked = arm.experiment.metric == "roc_auc"
    return copier.helper("held_out_leanings" if is_ranked else "held_out_labels")


def _define(copier: Copier, measure: Measure) -> None:
    """Brings in what a measure calls."""
    copier.spelling(measure.module, "\n".join([*measure.definitions, "None"]))
    for name, module in _OFFERED.items():
        if measure.uses(name):
            copier.page.imported(module, name)
    if measure.uses("np"):
        copier.page.numpy()


def write_runs(copier: Copier, arms: Sequence[ArmCode]) -> None:
    page = copier.page
    for measure in (measure for each in arms for measure in each.measures):
        _define(copier, measure)
    page.paragraph()
    if any(each.is_compared for each in arms):
        page.write(f"{page.variable('scores')} = {{}}")
    if any(each.keeps_labels for each in arms):
        page.write(f"{page.variable('tested')} = {{}}")
    for _, group in groupby(arms, lambda each: each.method):
        alike = list(group)
        cases = [{"name": literal(each.arm.name.upper()), **each.names} for each in alike]
        is_plain = page.is_question and len(alike) == len(arms) and not alike[0].measures
        with loop_over_arguments(page, cases) if is_plain else page.loop(cases) as names:
            RunWriter(copier, alike[0], names).write()
        page.paragraph()


class RunWriter:
    def __init__(self, copier: Copier, code: ArmCode, names: dict[str, str]) -> None:
        self.copier, self.page, self.code, self.names = copier, copier.page, code, names
        self.label = in_f_string(names["name"])
        self.whole = [names[role] for role in ("X", "y") if role in names]
        self.data = [names["all_X"], names["all_y"]] if "all_X" in names else [*self.whole]

    def write(self) -> None:
        page, code, names = self.page, self.code, self.names
        features = ""
        if "vectorizer" in names:
            if code.scored:
                page.comment("The features are fitted on all the documents, test parts too.")
            given = self.whole if reads_labels(code.arm) else self.whole[:1]
            matrix = self._matrix(given)
            self.data[0], features = matrix, f"{matrix}.shape[1]"
        if not code.scored:
            if not (page.is_question and code.measures):
                self._print(features)
            self._measure()
            return
        model = names.get("model", "")
        if "search" in names:
            search = names["search"]
            page.write("", call(f"{search}.fit", *self.data))
            if page.brief and (features or page.is_question) and not code.arm.is_tuned:
                self._print(features, f"{search}.best_score_")
                return
            model = self._best(search)
        if not features and not page.is_question:
            matrix = str(call(f"{model}[:-1].fit_transform", *self.whole))
            features = page.set("features", f"{matrix}.shape[1]")
        if not code.measures or code.is_score_asked or code.measures_use("scores"):
            if code.is_held_out:
                self._print(features, self._test_score(model))
            else:
                self._cross_validate(model, features)
        self._measure()

    def _matrix(self, given: list[str]) -> str:
        """The code for the matrix. It needs no variable where only a model reads it."""
        page, code, vectorizer = self.page, self.code, self.names["vectorizer"]
        made = call(f"{vectorizer}.fit_transform", *given)
        if page.is_question and not code.measures_use("matrix"):
            if code.scored or code.measures_model:
                return str(made)
            if code.measures:
                if not all(each.fits_vectorizer for each in code.measures):
                    page.write("", call(f"{vectorizer}.fit", *given))
                return ""
        return page.set("matrix", made)

    def _measure(self) -> None:
        page, names, matrix = self.page, self.names, self.data[0]
        if page.brief and self.code.shows_matrix:
            page.write(f"print({names['vectorizer']}.get_feature_names_out())")
            page.write(f"print({matrix}.toarray())")
        if any(each.needs_model and each.uses("model") for each in self.code.measures):
            page.write("", call(f"{names['model']}.fit", matrix, names["y"]))
        known = {"matrix": matrix, "scores": page.variable("scores")}
        known |= {name: names[role] for name, role in _MEASURED.items() if role in names}
        written: tuple[str, ...] = ()
        for each in self.code.measures:
            known |= {name: page.variable(name) for name in each.variables}
            # Two measures may start alike, as precision and recall do with their predictions.
            pairs = zip(written, each.statements, strict=False)
            shared = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
            for part in "\n".join(each.statements[shared:]).splitlines():
                page.write(renamed(part, known))
            written = each.statements
            title, value = f"{self.label}: {each.title}:", renamed(each.value, known)
            if not page.has_room(f"print({quoted(title)}, {value})"):
                value = page.set("value", value)
            page.print(title, value)

    def _best(self, search: str) -> str:
        """Gives the variable for the best model of the search."""
        page = self.page
        index, params = f"{search}.best_index_", f"{search}.best_params_"
        if self.code.has_tie:
            page.comment("In a tie, the first point wins.")
            index = page.set("index", f'{search}.cv_results_["mean_test_score"].round(12).argmax()')
            params = f'{search}.cv_results_["params"][{index}]'
        shown = f"{self.names['points']}[{index}]" if "points" in self.names else params
        page.print(f"{self.label}: best of the grid", shown)
        clone = page.imported("sklearn.base", "clone")
        return page.set("best", f"{clone}({search}.estimator).set_params(**{params})")

    def _test_score(self, model: str) -> str:
        page, test = self.page, (self.names["test_X"], self.names["test_y"])
        page.write("", call(f"{model}.fit", *self.whole))
        if not (metric := scoring(page, self.code.arm)):
            score = call(f"{model}.score", *test)
            return str(score) if page.is_question else page.set("test_score", score)
        scorer = call(page.imported("sklearn.metrics", "get_scorer"), metric["scoring"])
        return page.set("test_score", call(str(scorer), model, *test))

    def _cross_validate(self, model: str, features: str) -> None:
        page, code, name, splits = self.page, self.code, self.names["name"], self.names["cv"]
        scores = page.variable("scores" if code.is_compared or page.brief else "split_scores")
        if code.is_compared:
            scores += f"[{name}]".replace('"', "'")
        scores = self.names.get("scores", scores)
        validate = page.imported("sklearn.model_selection", "cross_val_score")
        page.write(
            f"{scores} = ", call(validate, model, *self.data, cv=splits, **scoring(page, code.arm))
        )
        if code.keeps_labels:
            labels = call(held_out(self.copier, code.arm), model, *self.data, splits)
            page.write(f"{page.variable('tested')}[{name}] = ", labels)
        each = ""
        if len(code.arm.splits) > 1 and not page.brief:
            each = page.set("each", f'" ".join(f"{{score:.3f}}" for score in {scores})')
        self._print(features, f"{scores}.mean()", each)
        if code.shows_classes:
            page.write(
                "", call(self.copier.helper("print_classes"), name, model, *self.data, splits)
            )

    def _print(self, features: str, score: str = "", each: str = "") -> None:
        page, label = self.page, self.label
        scored = f"{self.code.arm.experiment.metric} {{{score}:.3f}}"
        if page.is_question and score:
            page.print(f"{label}: {scored}")
            return
        if page.brief:
            page.print(f"{label}: {{{features}}} features" + (f", {scored}" if score else ""))
            return
        page.print(f"{label}: {{{features}:,}} features")
        if score:
            page.print(f"{label}: {scored}" + (f" (on each split: {{{each}}})" if each else ""))
