"""The program itself: its data and splits, each arm in turn, and the verdicts."""

import re
import shlex
from pathlib import Path

from tutor.engine.export import Program
from tutor.engine.model.syntax import format_pipeline, literal, parse_pipeline
from tutor.engine.worker.codegen.expressions import Expression, call, dict_of, line, list_of, merge
from tutor.engine.worker.codegen.objects import write
from tutor.engine.worker.codegen.page import ProgramPage
from tutor.engine.worker.codegen.pipelines import Stages, numeric_columns
from tutor.engine.worker.codegen.quoting import Quoter
from tutor.engine.worker.codegen.reading import Reader, data_arguments, plugin_arguments
from tutor.engine.worker.codegen.splits import write_splits
from tutor.engine.worker.codegen.verdicts import Scored, write_verdict
from tutor.engine.worker.fitting import choosing
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun, Run, are_paired
from tutor.engine.worker.text.documents import respellings


class ProgramWriter:
    def __init__(self, run: Run, copies: str) -> None:
        """With no folder of `copies`, the program looks for its files only beside itself."""
        self.run, self.page = run, ProgramPage()
        sources = {entry.source for entry in run.manifest.entries}
        used = {step.entry.source for arm in run.arms for step in _steps(arm)}
        packages = {source.partition(".")[0] for source in sources if not host.is_file(source)}
        packages |= {host.load_module(source).__name__ for source in used if host.is_file(source)}
        self.quoter = Quoter(self.page, packages, portable=not copies)
        numeric = any(arm.points[0].recipe.vectorizer.shape == "columns" for arm in run.arms)
        self.reader = Reader(self.quoter, run.manifest, Path(copies), numeric)

    def program(self, scored: bool, group: int) -> Program:
        """Each arm is tested against the first of its group of that many."""
        done: list[Scored] = []
        for arm in self.run.arms:
            arm.check()
            self.quoter.remedy = _remedy(arm)
            self.page.body.append("")
            if scored and arm.data.facts.classes:
                done.append(self._scored(arm))
            else:
                self._counted(arm)
        for index, other in enumerate(done):
            first = done[index - index % group]
            if first is not other and are_paired(first.arm, other.arm):
                write_verdict(self.quoter, first, other)
        return Program(self._source(), tuple(self.page.attachments))

    def _source(self) -> str:
        versions = self.run.manifest.versions
        head = (
            f'"""An experiment from text-tutor {versions["text-tutor"]}, as a program.\n\n'
            f"It was written for scikit-learn {versions['scikit-learn']} and NLTK "
            f'{versions["nltk"]}.\n"""\n\n{self.page.import_lines()}\n'
        )
        parts = [head]
        for block in self.quoter.blocks():
            is_definition = re.search(r"^(def|class) ", block, re.MULTILINE)
            parts.append(f"\n\n{block}\n\n" if is_definition else block)
        # Only the generated part is squeezed: quoted strings may hold blank lines.
        text = ""
        for part in [*parts, "\n" + re.sub(r"\n{4,}", "\n\n\n", "\n".join(self.page.body))]:
            gap = max(len(text) - len(text.rstrip("\n")), len(part) - len(part.lstrip("\n")))
            text = text.rstrip("\n") + "\n" * (1 + min(gap, 2)) + part.lstrip("\n")
        return text.strip("\n") + "\n"

    def _rows(self, arm: ArmRun) -> tuple[str, str]:
        """The arm's data, and that followed by any fixed test set."""
        experiment = arm.experiment
        rows = self.reader.rows("rows", experiment.data, experiment.seed)
        if experiment.test_data is None:
            return rows, rows
        test = self.reader.rows("test_rows", experiment.test_data, experiment.seed)
        if spellings := respellings(*arm.documents.parts):
            pairs = dict_of((literal(old), literal(new)) for old, new in spellings.items())
            respell = self.quoter.helper("respell_labels")
            test = self.page.define("matched_test_rows", call(respell, test, pairs))
        return rows, self.page.define("all_rows", f"{rows} + {test}")

    def _columns(self, arm: ArmRun, rows: str) -> tuple[str, str]:
        """The variables for what the vectorizer reads, and for the labels."""
        prefix = "all_" if rows.startswith("all_") else ""
        if arm.points[0].recipe.vectorizer.shape == "columns":
            names = self.page.define("columns", list_of(map(literal, numeric_columns(arm))))
            table = f"[[row[name] for name in {names}] for row in {rows}]"
            array = f"{self.page.imported('numpy', alias='np')}.array"
            inputs = self.page.define(f"{prefix}values", call(array, table, dtype="float"))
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
        self.page.comment(f"{arm.name.upper()}: {format_pipeline(steps)}{more}")
        if scored and arm.experiment.fit_on == "all":
            self.page.body.append("# The features are fitted on all the documents, test parts too.")

    def _print_features(self, arm: ArmRun, matrix: str) -> None:
        self.page.body.append(f'print(f"{arm.name.upper()}: {{{matrix}.shape[1]:,}} features")')

    def _counted(self, arm: ArmRun) -> None:
        rows, everything = self._rows(arm)
        whole = self._columns(arm, everything if arm.experiment.fit_on == "all" else rows)
        stages = Stages(self.quoter, arm)
        found = stages.features(arm.recipe)
        self._announce(arm, scored=False)
        name = self.page.assign(arm.name, stages.pipeline(found) if found[1:] else found[0])
        fit = call(f"{name}.fit_transform", *(each for each in whole if each != "None"))
        self._print_features(arm, self.page.assign(f"matrix_{arm.name}", fit))

    def _scored(self, arm: ArmRun) -> Scored:
        page, experiment, name = self.page, arm.experiment, arm.name
        rows, everything = self._rows(arm)
        inputs, labels = self._columns(arm, everything)
        on_all = experiment.fit_on == "all"
        whole = (inputs, labels) if on_all else self._columns(arm, rows)
        splits = write_splits(self.quoter, arm, rows, everything, labels)
        how = {"cv": splits, "scoring": literal(experiment.metric)}
        stages = Stages(self.quoter, arm)
        found = [[*stages.features(each.recipe), *stages.model(each)] for each in arm.points]
        self._announce(arm, scored=True)
        # Where the grid is the model's alone, features that see all the data are made just once.
        shared = on_all and all(each[:-1] == found[0][:-1] for each in found)
        if shared:
            features = stages.pipeline(found[0][:-1]) if found[0][2:] else found[0][0]
            fit = call(f"{page.assign(f'features_{name}', features)}.fit_transform", *whole)
            inputs = matrix = page.assign(f"matrix_{name}", fit)
        versions = [each[-1] if shared else stages.pipeline(each) for each in found]
        apart = on_all and not shared
        grid = self._grid(arm, versions) if arm.points[0].params else ()
        if grid:
            model, scores = self._search(arm, grid, inputs, labels, how, apart)
        else:
            model = page.assign(name, versions[0])
            scores = page.assign(
                f"scores_{name}", call(self._validator(apart), model, inputs, labels, **how)
            )
        given = inputs
        if not shared:
            matrix = page.assign(f"matrix_{name}", call(f"{model}[:-1].fit_transform", *whole))
        if apart:
            model, inputs = f"{model}[-1]", matrix
        self._print_features(arm, matrix)
        report = self.quoter.helper("print_scores")
        page.body.append(str(call(report, literal(name.upper()), how["scoring"], scores)))
        return Scored(arm, model, inputs, given, labels, splits, scores, grid, apart)

    def _validator(self, features_apart: bool) -> str:
        if features_apart:
            return self.quoter.helper("score_fitted_on_all")
        return self.page.imported("sklearn.model_selection", "cross_val_score")

    def _grid(self, arm: ArmRun, versions: list[Expression]) -> tuple[str, str]:
        """Writes a function that builds any point, and the grid. Gives their names."""
        page = self.page
        values = {
            axis: [str(write(self.quoter, point.params[axis])) for point in arm.points]
            for axis in arm.points[0].params
        }
        axes = {page.parameter(axis): each for axis, each in values.items()}
        body = line("return ", merge(versions, axes), indent="    ")
        build = page.function(f"build_{arm.name}", ", ".join(axes), [body])
        grid = dict_of((literal(k), list_of(dict.fromkeys(each))) for k, each in values.items())
        return build, page.assign(f"grid_{arm.name}", grid)

    def _search(
        self,
        arm: ArmRun,
        grid: tuple[str, ...],
        inputs: str,
        labels: str,
        how: dict[str, str],
        features_apart: bool,
    ) -> tuple[str, str]:
        """Writes the search of a grid. Gives the variables for its best model and its scores."""
        page, validate = self.page, self._validator(features_apart)
        model, best, scores = (page.claim(each + arm.name) for each in ("", "best_", "scores_"))
        options: dict[str, Expression] = {**how}
        if features_apart:
            options["validate"] = validate
        if arm.is_tuned:
            page.body.append("# The point is chosen on the training data, and then tested once.")
            train, count = f"{how['cv']}[0][0]", str(choosing.TUNING_FOLDS)
            folds = self.quoter.name(choosing, "training_folds")
            options["cv"] = call(folds, labels, train, count, seed=str(arm.experiment.seed))
        search = call(self.quoter.helper("search"), *grid, inputs, labels, **options)
        if arm.is_tuned:
            page.body.append(line(f"{model}, {best}, _ = ", search))
            page.body.append(line(f"{scores} = ", call(validate, model, inputs, labels, **how)))
        else:
            page.body.append(line(f"{model}, {best}, {scores} = ", search))
        page.body.append(f'print("{arm.name.upper()}: best of the grid", {best})')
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
