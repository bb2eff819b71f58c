"""The program itself: its data and splits, each arm in turn, and the verdicts."""

import shlex
from pathlib import Path

from tutor.engine.export import Program
from tutor.engine.model.syntax import format_pipeline, literal, parse_pipeline
from tutor.engine.worker.codegen import grids
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Expression, call, dict_of, list_of
from tutor.engine.worker.codegen.objects import write
from tutor.engine.worker.codegen.page import NotCopyableError, ProgramPage
from tutor.engine.worker.codegen.pipelines import StageWriter, numeric_columns
from tutor.engine.worker.codegen.reading import Reader, data_arguments, plugin_arguments
from tutor.engine.worker.codegen.splits import write_splits
from tutor.engine.worker.codegen.verdicts import Scored, write_verdict
from tutor.engine.worker.fitting import choosing
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun, Run, are_paired
from tutor.engine.worker.runtime.usage import module_name
from tutor.engine.worker.text.documents import respellings


def write_program(run: Run, copies: str, scored: bool, group: int) -> Program:
    """Each arm is tested against the first of its group of that many.

    With no folder of `copies`, the program looks for its files only beside itself.
    """
    apart: set[str] = set()
    while True:
        try:
            return ProgramWriter(run, copies, apart).program(scored, group)
        except NotCopyableError as error:
            # Start again, and load that module from its own files.
            assert error.module not in apart
            apart.add(error.module)


class ProgramWriter:
    def __init__(self, run: Run, copies: str, apart: set[str]) -> None:
        self.run, self.page = run, ProgramPage()
        sources = {entry.source for entry in run.manifest.entries}
        packages = {module_name(source).partition(".")[0] for source in sources}
        self.copier = Copier(self.page, packages, apart, portable=not copies)
        numeric = any(arm.points[0].recipe.reads_columns for arm in run.arms)
        self.reader = Reader(self.copier, run.manifest, Path(copies), numeric)

    def program(self, scored: bool, group: int) -> Program:
        done: list[Scored] = []
        for arm in self.run.arms:
            arm.check()
            self.copier.remedy = _remedy(arm)
            self.page.paragraph()
            if scored and arm.data.facts.classes:
                done.append(self._scored(arm))
            else:
                self._counted(arm)
        for index, other in enumerate(done):
            first = done[index - index % group]
            if first is not other and are_paired(first.arm, other.arm):
                write_verdict(self.copier, first, other)
        versions = self.run.manifest.versions
        return self.page.program(
            f"An experiment from text-tutor {versions['text-tutor']}, written for scikit-learn "
            f"{versions['scikit-learn']} and NLTK {versions['nltk']}."
        )

    def _rows(self, arm: ArmRun) -> tuple[str, str]:
        """The arm's data, and that followed by any fixed test set."""
        experiment = arm.experiment
        rows = self.reader.rows("rows", experiment.data, experiment.seed)
        if experiment.test_data is None:
            return rows, rows
        test = self.reader.rows("test_rows", experiment.test_data, experiment.seed)
        if spellings := respellings(*arm.documents.parts):
            pairs = dict_of((literal(old), literal(new)) for old, new in spellings.items())
            respell = self.copier.helper("respell_labels")
            test = self.page.define("matched_test_rows", call(respell, test, pairs))
        return rows, self.page.define("all_rows", f"{rows} + {test}")

    def _columns(self, arm: ArmRun, rows: str) -> tuple[str, str]:
        """The variables for what the vectorizers read, and for the labels."""
        prefix, recipe = "all_" if rows.startswith("all_") else "", arm.points[0].recipe
        if recipe.reads_columns and recipe.reads_text:
            inputs = rows
        elif recipe.reads_columns:
            table = call(self.copier.helper("numbers_of"), rows, literal(numeric_columns(arm)))
            inputs = self.page.define(f"{prefix}values", table)
        else:
            inputs = self.page.define(f"{prefix}texts", f'[row["text"] for row in {rows}]')
        if not arm.data.facts.classes:
            return inputs, "None"
        return inputs, self.page.define(f"{prefix}labels", f'[row["label"] for row in {rows}]')

    def _announce(self, arm: ArmRun, scored: bool) -> None:
        steps = parse_pipeline(arm.pipeline)
        if scored and len(steps) == len(arm.points[0].recipe.steps):
            steps += parse_pipeline(arm.experiment.model)
        changes = arm.experiment.arms[arm.index].changes
        more = "".join(f", with {key}={literal(value)}" for key, value in changes.items())
        self.page.paragraph()
        self.page.comment(f"{arm.name.upper()}: {format_pipeline(steps)}{more}")
        if scored and arm.experiment.fit_on == "all":
            self.page.comment("The features are fitted on all the documents, test parts too.")

    def _matrix(self, arm: ArmRun, features: Expression, whole: tuple[str, str]) -> str:
        fitted = self.page.assign(f"features_{arm.name}", features)
        fit = call(f"{fitted}.fit_transform", *(each for each in whole if each != "None"))
        return self.page.assign(f"matrix_{arm.name}", fit)

    def _print_features(self, arm: ArmRun, matrix: str) -> None:
        self.page.write(f'print(f"{arm.name.upper()}: {{{matrix}.shape[1]:,}} features")')

    def _counted(self, arm: ArmRun) -> None:
        rows, everything = self._rows(arm)
        whole = self._columns(arm, everything if arm.experiment.fit_on == "all" else rows)
        stages = StageWriter(self.copier, arm)
        self._announce(arm, scored=False)
        features = stages.as_one(stages.features(arm.recipe))
        self._print_features(arm, self._matrix(arm, features, whole))

    def _scored(self, arm: ArmRun) -> Scored:
        page, name, on_all = self.page, arm.name, arm.experiment.fit_on == "all"
        rows, everything = self._rows(arm)
        inputs, labels = self._columns(arm, everything)
        whole = (inputs, labels) if on_all else self._columns(arm, rows)
        splits = write_splits(self.copier, arm, rows, everything, labels)
        how = {"cv": splits, "scoring": literal(arm.experiment.metric)}
        self._announce(arm, scored=True)
        stages, matrix = StageWriter(self.copier, arm), ""
        # For each point of the grid, the stages of its pipeline. The last is the model.
        points = [[*stages.features(each.recipe), *stages.model(each)] for each in arm.points]
        if on_all and all(each[:-1] == points[0][:-1] for each in points):
            inputs = matrix = self._matrix(arm, stages.as_one(points[0][:-1]), whole)
            points = [each[-1:] for each in points]
        elif on_all:
            points = self._with_fitted_features(stages, points, whole)
            inputs = page.define("documents", f"list(range(len({labels})))")
            whole = inputs, labels
        search = ""
        if arm.points[0].params:
            search = self._search(stages, points, inputs, labels, how)
            model, scores = self._best(arm, search, inputs, labels, how)
        else:
            model = page.assign(name, stages.as_one(points[0]))
            scores = page.assign(f"scores_{name}", self._scores(model, inputs, labels, how))
        if not matrix:
            matrix = str(call(f"{model}[:-1].fit_transform", *whole))
        self._print_features(arm, matrix)
        report = self.copier.helper("print_scores")
        page.write("", call(report, literal(name.upper()), how["scoring"], scores))
        return Scored(arm, model, inputs, labels, splits, scores, search)

    def _scores(self, model: str, inputs: str, labels: str, how: dict[str, str]) -> Expression:
        validate = self.page.imported("sklearn.model_selection", "cross_val_score")
        return call(validate, model, inputs, labels, **how)

    def _with_fitted_features(
        self, stages: StageWriter, points: list[list[Expression]], whole: tuple[str, str]
    ) -> list[list[Expression]]:
        """Makes each point's matrix once, from all the documents. Its model only looks rows up."""
        matrices: dict[str, str] = {}
        changed: list[list[Expression]] = []
        for *before, model in points:
            if str(features := stages.as_one(before)) not in matrices:
                matrices[str(features)] = self._matrix(stages.arm, features, whole)
            changed.append([call(self.copier.helper("rows_of"), matrices[str(features)]), model])
        return changed

    def _search(
        self,
        stages: StageWriter,
        points: list[list[Expression]],
        inputs: str,
        labels: str,
        how: dict[str, str],
    ) -> str:
        """Writes the search of a grid, and gives its variable."""
        page, arm = self.page, stages.arm
        estimator, grid = grids.search_arguments(stages, points)
        options: dict[str, Expression] = {**how, "refit": "False"}
        if arm.is_tuned:
            page.comment("The point is chosen on the training data, and then tested once.")
            train, count = f"{how['cv']}[0][0]", str(choosing.TUNING_FOLDS)
            folds = self.copier.helper("training_folds", choosing)
            options["cv"] = call(folds, labels, train, count, seed=str(arm.experiment.seed))
        model, grid = page.define("model", estimator), page.define("grid", grid)
        kind = page.imported("sklearn.model_selection", "GridSearchCV")
        search = page.assign(f"search_{arm.name}", call(kind, model, grid, **options))
        page.write(f"{search}.fit({inputs}, {labels})")
        return search

    def _best(
        self, arm: ArmRun, search: str, inputs: str, labels: str, how: dict[str, str]
    ) -> tuple[str, str]:
        """Gives the variables for the best model of a search, and for its scores."""
        page = self.page
        model, best, scores = (page.claim(each + arm.name) for each in ("", "best_", "scores_"))
        # The options as the learner wrote them. scikit-learn may have other names for them.
        values = {
            axis: dict.fromkeys(str(write(self.copier, each.params[axis])) for each in arm.points)
            for axis in arm.points[0].params
        }
        options = dict_of((literal(axis), list_of(each)) for axis, each in values.items())
        found = call(self.copier.helper("best_of"), search, page.define("options", options))
        if arm.is_tuned:
            page.write(f"{model}, {best}, _ = ", found)
            page.write(f"{scores} = ", self._scores(model, inputs, labels, how))
        else:
            page.write(f"{model}, {best}, {scores} = ", found)
        page.write(f'print("{arm.name.upper()}: best of the grid", {best})')
        return model, scores


def _steps(arm: ArmRun) -> list[Bound]:
    return [*arm.points[0].recipe.steps, arm.points[0].model]


def _remedy(arm: ArmRun) -> str:
    """Any dataset will do for the command, since it is asked only for the steps' own files."""
    data = arm.experiment.data
    named = [entry.name for entry in arm.run.manifest.of_kind("dataset")]
    source = data_arguments(data) if data.name else named[:1]
    command = ["text-tutor", "score", arm.pipeline, "--data", *source]
    command += plugin_arguments(step.entry for step in _steps(arm))
    return f"To write it, run: {shlex.join([*command, '--save', 'steps.py'])}"
