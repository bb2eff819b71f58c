"""A program or a snippet, from the top: the data, the pipelines, the splits, the runs, the gaps."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tutor.engine.export import Program
from tutor.engine.model.syntax import format_pipeline, literal, parse_pipeline
from tutor.engine.worker.codegen import grids, verdicts
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Expression, call, fits, line
from tutor.engine.worker.codegen.measures import measures_of
from tutor.engine.worker.codegen.page import NotCopyableError, ProgramPage
from tutor.engine.worker.codegen.pipelines import StageWriter, reads_labels
from tutor.engine.worker.codegen.prepared import PreparedData
from tutor.engine.worker.codegen.reading import Reader, data_arguments, plugin_arguments
from tutor.engine.worker.codegen.running import ArmCode, scoring, write_runs
from tutor.engine.worker.codegen.shorter import token_lists
from tutor.engine.worker.codegen.splits import grouping, tuning_folds, write_splits
from tutor.engine.worker.fitting.choosing import TUNING_FOLDS
from tutor.engine.worker.run import ArmRun, Run, score_arms
from tutor.engine.worker.runtime.usage import module_name
from tutor.safe import printable

T = TypeVar("T")


def written(run: Run, copies: str, brief: bool, write: Callable[["ProgramWriter"], T]) -> T:
    """With no folder of `copies`, the program looks for its files only beside itself."""
    apart: set[str] = set()
    while True:
        try:
            return write(ProgramWriter(run, copies, apart, brief))
        except NotCopyableError as error:
            # Start again, and load that module from its own files.
            assert error.module not in apart
            apart.add(error.module)


class ProgramWriter:
    def __init__(self, run: Run, copies: str, apart: set[str], brief: bool) -> None:
        self.run, self.page = run, ProgramPage(brief)
        sources = {entry.source for entry in run.manifest.entries}
        packages = {module_name(source).partition(".")[0] for source in sources}
        self.copier = Copier(self.page, packages, apart, Path(copies) if copies else None)
        numeric = any(arm.points[0].recipe.reads_columns for arm in run.arms)
        self.reader = Reader(self.copier, run.manifest, numeric)
        self.per_class = False
        self.arms: Sequence[ArmRun] = run.arms

    def for_question(self, arms: Sequence[ArmRun], prepared: PreparedData | None) -> None:
        self.arms, self.page.is_question, self.reader.prepared = arms, True, prepared
        if prepared:
            self.page.write(f"# texts: {printable(prepared.description)}")
            for name in prepared.variables:
                self.page.claim(name)

    def snippet(self) -> Program:
        prepared = self.reader.prepared
        return self.page.snippet(self.reader.given(), prepared.variables if prepared else {})

    def program(
        self, scored: bool, group: int, ranked: bool = False, per_class: bool = False
    ) -> Program:
        """Each arm meets the first of its group of that many or, if `ranked`, the best."""
        self.per_class = per_class
        self.write(scored, group, ranked=ranked)
        versions = self.run.manifest.versions
        return self.page.program(
            f"An experiment from text-tutor {versions['text-tutor']}, written for scikit-learn "
            f"{versions['scikit-learn']} and NLTK {versions['nltk']}."
        )

    def write(
        self, scored: bool, group: int = 1, probes: Sequence[str] = (), ranked: bool = False
    ) -> list[ArmCode]:
        """Scores the arms only where the code depends on the result: for a verdict or a grid."""
        for arm in self.arms:
            arm.check()
        arms = [ArmCode(arm, scored and bool(arm.data.facts.classes)) for arm in self.arms]
        for each in arms:
            each.is_prepared = self.reader.prepared is not None
            each.shows_classes = self.per_class and each.scored
            if self.page.is_question or not each.scored:
                can_try = not self.copier.spelled_out
                each.measures = measures_of(
                    each.arm, probes, each.scored, can_try, each.is_prepared
                )
            each.is_score_asked = f"{each.arm.name}.score" in probes
        for each in arms:
            each.has_question = any(other.measures for other in arms)
        if any(each.measures_use("scores_a") for each in arms):
            for each in arms[:2]:
                each.names["scores"] = self.page.claim(f"scores_{each.arm.name}")
                each.is_score_asked = True
        pairs = verdicts.ranked(arms) if ranked else verdicts.paired(arms, group)
        score_arms([each.arm for each in arms if each.is_compared or each.has_grid])
        verdicts.mark_long_rules(pairs)
        for each in arms:
            self._data(each)
        if self._wrote_token_lists(arms):
            write_runs(self.copier, arms)
            return arms
        self.page.paragraph()
        stages = [self._stages(each) for each in arms]
        self.page.paragraph()
        for each, points in zip(arms, stages, strict=True):
            # Naming the classifier takes fewer lines than wrapping its pipeline.
            is_long = not fits(f"{each.arm.name} = {call('make_pipeline', *points[0])}")
            named = call("make_pipeline", *points[0][:-1], "classifier")
            # The versions of a sweep must be alike, whatever the length of the value.
            is_swept = bool(self.copier.spelled_out)
            helps = is_long and (is_swept or fits(f"{each.arm.name} = {named}"))
            is_shared = is_long and sum(other[0][-1] == points[0][-1] for other in stages) > 1
            if each.scored and not each.has_grid and (helps or is_shared or each.fits_on_all):
                self.page.define("classifier", points[0][-1])
        grid_points = [self._build(*each) for each in zip(arms, stages, strict=True)]
        self.page.paragraph()
        listed = any(each.keeps_labels for each in arms)
        for each, points in zip(arms, grid_points, strict=True):
            if each.scored and not each.is_held_out:
                each.names["cv"] = write_splits(self.reader, each.arm, listed)
            if each.scored:
                scoring(self.page, each.arm)  # Any scorer is made once, before the loops.
            if each.has_grid and each.is_held_out:
                self._refitted_search(each, points)
            elif each.has_grid:
                each.names |= grouping(self.reader, each.arm)
                self._search(each, points)
        write_runs(self.copier, arms)
        verdicts.write_verdicts(self.copier, pairs)
        return arms

    def summary(self, arm: ArmRun, scored: bool) -> str:
        """The lines that build one arm, with no imports and no helpers."""
        stages = StageWriter(self.copier, arm)
        features = [stages.features(point.recipe) for point in arm.points]
        models = [[stages.as_one(stages.model(point))] for point in arm.points]
        built = []
        if any(each != features[0] for each in features):
            points = [[*before, *model] for before, model in zip(features, models, strict=True)]
            search = call("GridSearchCV", *grids.search_arguments(stages, points))
            built.append(line(f"{arm.name} = ", search))
        else:
            built.append(line(f"{arm.name} = ", stages.as_one(features[0])))
            model = models[0][0]
            if len(models) > 1:
                model = call("GridSearchCV", *grids.search_arguments(stages, models))
            if scored:
                built.append(line("model = ", model))
        return "\n\n".join([*self.page.functions, "\n".join(built)])

    def _data(self, code: ArmCode) -> None:
        arm, names, reader = code.arm, code.names, self.reader
        on_all = code.fits_on_all
        may_need_labels = bool(arm.data.facts.classes) and reads_labels(arm)
        with_labels = code.scored or code.measures_use("model", "labels") or may_need_labels
        names["X"] = reader.inputs(arm, "all" if on_all else "train")
        if with_labels:
            names["y"] = reader.column("labels", arm, "all" if on_all else "train")
        if code.measures_use("rows"):
            names["rows"] = reader.column("rows", arm, "train")
        if code.scored and arm.experiment.test_data and not on_all:
            part = "test" if code.is_held_out else "all"
            names[f"{part}_X"] = reader.inputs(arm, part)
            names[f"{part}_y"] = reader.column("labels", arm, part)

    def _wrote_token_lists(self, arms: Sequence[ArmCode]) -> bool:
        if not self.page.is_question or self.copier.spelled_out:
            return False
        if any(each.scored or each.measures_use("model", "texts") for each in arms):
            return False
        if not all(token_lists.suits(each.arm, each.measures) for each in arms):
            return False
        writers = [StageWriter(self.copier, each.arm) for each in arms]
        for each, stages in zip(arms, writers, strict=True):
            each.names["X"] = token_lists.write(stages, each.names["X"])
        for each, stages in zip(arms, writers, strict=True):
            vectorizer = token_lists.vectorizer(stages)
            each.names["vectorizer"] = self.page.define("vectorizer", vectorizer)
        return True

    def _needs_only_texts(self, code: ArmCode) -> bool:
        """Whether a question's measures work from the data itself, so that no arm is built."""
        if code.scored or not self.page.is_question or not code.measures:
            return False
        return not code.measures_use("vectorizer", "matrix", "model")

    def _stages(self, code: ArmCode) -> list[list[Expression]]:
        """For each point of the grid, the stages of its pipeline. Any model comes last."""
        arm = code.arm
        self.copier.remedy = _remedy(arm)
        stages = StageWriter(self.copier, arm, self.reader.corpus)
        if self._needs_only_texts(code):
            return [[]]
        if not code.scored:
            stages.only_training = code.names["X"] if self.page.brief else ""
            return [stages.features(arm.recipe)]
        return [[*stages.features(each.recipe), *stages.model(each)] for each in arm.points]

    def _build(self, code: ArmCode, points: list[list[Expression]]) -> list[list[Expression]]:
        """Writes the arm's objects. Gives the stages that are left for a grid to search."""
        page, arm, names = self.page, code.arm, code.names
        stages, on_all = StageWriter(self.copier, arm), code.fits_on_all
        if self._needs_only_texts(code):
            return []
        if not code.scored:
            names["vectorizer"] = page.assign(arm.name, stages.as_one(points[0]), _title(code))
            if code.measures_model:
                names["model"] = page.define("model", stages.as_one(stages.model(arm.point)))
            return []
        if on_all and all(each[:-1] == points[0][:-1] for each in points):
            features = stages.as_one(points[0][:-1])
            names["vectorizer"] = page.assign(arm.name, features, _title(code))
            points = [each[-1:] for each in points]
        elif on_all:
            points = self._with_fitted_features(code, stages, points)
        if code.has_grid:
            return points
        *before, model = points[0]
        model = page.known(model)
        if before:
            model = page.assign(arm.name, stages.as_one([*before, model]), _title(code))
        names["model"] = str(model)
        return []

    def _with_fitted_features(
        self, code: ArmCode, stages: StageWriter, points: list[list[Expression]]
    ) -> list[list[Expression]]:
        """Makes each point's matrix once, from all the documents. Its model only looks rows up."""
        page, names, changed = self.page, code.names, []
        for *before, model in points:
            features = page.define("features", stages.as_one(before))
            matrix = page.define("matrix", call(f"{features}.fit_transform", *code.whole))
            changed.append([call(self.copier.helper("rows_of"), matrix), model])
        names["X"] = page.define("documents", f"list(range(len({names['y']})))")
        return changed

    def _refitted_search(self, code: ArmCode, points: list[list[Expression]]) -> None:
        """A search that is itself the model: it trains its best point on all the training data."""
        page, arm = self.page, code.arm
        model, grid = grids.search_arguments(StageWriter(self.copier, arm), points)
        if code.measures_use("grid"):
            code.names |= {"model": page.assign(arm.name, model), "grid": page.define("grid", grid)}
            return
        splitter, search = (
            page.imported("sklearn.model_selection", name)
            for name in ("StratifiedKFold", "GridSearchCV")
        )
        seed = str(arm.experiment.seed)
        folds = call(splitter, str(TUNING_FOLDS), shuffle="True", random_state=seed)
        given = page.assign(arm.name, model), page.define("grid", grid)
        made = call(search, *given, cv=folds, **scoring(page, arm))
        code.names["model"] = page.define("search", made)

    def _search(self, code: ArmCode, points: list[list[Expression]]) -> None:
        page, arm, names = self.page, code.arm, code.names
        model, grid = grids.search_arguments(StageWriter(self.copier, arm), points)
        folds = names["cv"]
        if arm.is_tuned:
            folds = tuning_folds(self.reader, arm, names.get("all_y", names["y"]), folds)
        if "vectorizer" not in names:
            model = page.assign(arm.name, model, _title(code))
        else:
            model = page.define("classifier", model)
        kind = page.imported("sklearn.model_selection", "GridSearchCV")
        how = {"cv": folds, **scoring(page, arm), "refit": "False"}
        if not page.brief or not fits(f"search_2 = {call(kind, model, grid, **how)}"):
            grid_name: Expression = page.define("grid", grid)
        else:
            grid_name = grid
        names["search"] = page.define("search", call(kind, model, grid_name, **how))
        if not page.brief and (named := grids.named_points(self.copier, arm, grid)):
            names["points"] = page.define("points", named)


def _title(code: ArmCode) -> str:
    arm = code.arm
    steps = parse_pipeline(arm.pipeline)
    if code.scored and len(steps) == len(arm.points[0].recipe.steps):
        steps += parse_pipeline(arm.experiment.model)
    changes = arm.experiment.arms[arm.index].changes
    more = "".join(f", with {key}={literal(value)}" for key, value in changes.items())
    return f"{arm.name.upper()}: {format_pipeline(steps)}{more}"


def _remedy(arm: ArmRun) -> str:
    """Any dataset will do for the command, since it is asked only for the steps' own files."""
    data, point = arm.experiment.data, arm.points[0]
    named = [entry.name for entry in arm.run.manifest.of_kind("dataset")]
    source = data_arguments(data) if data.name else named[:1]
    command = ["text-tutor", "score", arm.pipeline, "--data", *source]
    command += plugin_arguments(step.entry for step in [*point.recipe.steps, point.model])
    return f"To write it, run: {shlex.join([*command, '--save', 'steps.py'])}"
