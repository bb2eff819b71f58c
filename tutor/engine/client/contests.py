"""The studies that choose among many pipelines: a ranking, and the test of a search's winner."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model, check_pipeline, grid_axes, grid_points
from tutor.engine.model.records import Arm, Experiment, Job
from tutor.engine.model.search import Budget, SearchReport
from tutor.engine.model.split import Split, parse_split
from tutor.engine.model.studies import Study
from tutor.engine.model.syntax import Step, format_pipeline
from tutor.errors import TutorError

BASELINE = "lowercase | count"


def ranking(experiment: Experiment, manifest: Manifest, models: Sequence[str] = ()) -> Study:
    """Each arm with each of the `models`. Every point of a grid is ranked by itself."""
    usual = check_model(experiment.model, manifest)
    named = [check_model(model, manifest) for model in models]
    texts = []
    for arm in experiment.arms:
        pipeline = check_pipeline(arm.pipeline, manifest)
        if not (named or grid_axes([*pipeline.steps, pipeline.model or usual])):
            texts.append(arm.pipeline)
            continue
        for model in [pipeline.model] if pipeline.model else named or [usual]:
            texts += [format_pipeline(steps) for _, steps in grid_points([*pipeline.steps, model])]
    if len(texts) < 2:
        raise TutorError("A ranking needs two or more pipelines. Give more pipelines, or models.")
    return Study("rank", replace(experiment, arms=tuple(map(Arm, texts))), ("ranking_table",))


class TuningPlan(Struct, frozen=True):
    experiment: Experiment
    """It has one test part. Its arms are the baseline, and then any bet."""
    budget: Budget
    keeps_model: bool

    def job(self, installed: str) -> Job:
        """The search. It knows nothing of the bet."""
        options = {"seconds": self.budget.seconds, "candidates": self.budget.candidates}
        call = Step("search", options | {"keeps_model": self.keeps_model, "installed": installed})
        return Job(replace(self.experiment, arms=self.experiment.arms[:1]), (f"a.{call}",))

    def test(self, report: SearchReport) -> Study:
        baseline, *bets = self.experiment.arms
        arms = baseline, Arm(report.winner.pipeline, "winner"), *bets
        worth = [report.probe("worth_bars")] if report.choices else []
        experiment = replace(self.experiment, arms=arms)
        return Study("tune", experiment, ("against_first", *worth), search=report)


def tuning(
    experiment: Experiment,
    manifest: Manifest,
    budget: Budget,
    *,
    baseline: str = BASELINE,
    bet: str = "",
    keeps_model: bool = False,
) -> TuningPlan:
    """A bet without a model gets the experiment's. So does the baseline, if the model is kept."""
    budget.check()
    if experiment.fit_on == "all":
        raise TutorError(
            "A search never sees its held-out part, so it cannot fit on all the documents. "
            "Fit on train."
        )
    model = experiment.model if keeps_model else Experiment(experiment.data).model
    own = check_pipeline(baseline, manifest).model
    if keeps_model and own and own != check_model(model, manifest):
        raise TutorError(
            f"The search is to keep the model {model}, but the baseline ends in {own}.",
            "Name only one of them.",
        )
    arms = [Arm(_whole(baseline, model, manifest), "baseline")]
    if bet:
        arms.append(Arm(_whole(bet, experiment.model, manifest), "your bet"))
    split = parse_split(experiment.split)
    once = Split(1, split.train or round(1 - 1 / split.count, 3))
    return TuningPlan(replace(experiment, arms=tuple(arms), split=str(once)), budget, keeps_model)


def _whole(text: str, model: str, manifest: Manifest) -> str:
    pipeline = check_pipeline(text, manifest)
    steps = [*pipeline.steps, pipeline.model or check_model(model, manifest)]
    if grids := grid_axes(steps):
        raise TutorError(
            f"The held-out part tests a pipeline once, so it takes no grid. "
            f"Give {' and '.join(grids)} one value."
        )
    return format_pipeline(steps)
