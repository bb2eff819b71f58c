"""The lines of a program that give a verdict. They call the tutor's own statistics, quoted."""

from dataclasses import dataclass, replace

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.expressions import Expression, call, line, list_of
from tutor.engine.worker.codegen.quoting import Quoter
from tutor.engine.worker.fitting import choosing, intervals
from tutor.engine.worker.run import ArmRun


@dataclass(frozen=True)
class Scored:
    """The variables that hold a scored arm: `model` takes `inputs`."""

    arm: ArmRun
    model: str
    inputs: str
    grid_inputs: str
    """What a point that is newly built from the grid takes."""
    labels: str
    splits: str
    scores: str
    grid: tuple[str, ...]
    """The function that builds a point, and the grid; or nothing."""
    features_apart: bool
    """Whether each point's features are fitted on all the documents, apart from its model."""


def write_verdict(quoter: Quoter, first: Scored, other: Scored) -> None:
    page, pair, experiment = quoter.page, (first, other), first.arm.experiment
    names = [each.arm.name.upper() for each in pair]
    page.comment(f"Is {names[1]} better than {names[0]}, or could the gap be chance?")
    usual = "t_interval" if len(first.arm.splits) > 1 else "bootstrap_interval"
    settings = quoter.name(intervals, usual), first.splits, literal(experiment.metric)
    made = call(quoter.name(intervals, "Design"), *settings, seed=str(experiment.seed))
    design = page.define("design", made)
    tested = [_tested(quoter, each) for each in pair]
    checked = call(quoter.name(intervals, "checked_interval"), design, *tested)
    interval = page.assign(f"interval_{other.arm.name}", checked)
    sizes = [each.arm.points_tested for each in pair]
    if max(sizes) > 1:
        nested = list_of(_nested(quoter, each, design) for each in pair)
        allowed = call(
            quoter.name(choosing, "allow_for_choosing"),
            interval,
            design,
            list_of(tested),
            grid_sizes=str(sizes),
            nested=replace(nested, opening="lambda: ["),
        )
        page.body.append(line(f"{interval} = ", allowed))
    gap = f"({other.scores} - {first.scores}).mean()"
    verdict = call(quoter.helper("print_verdict"), *map(literal, names), gap, f"*{interval}")
    page.body.append(line("", verdict))


def _tested(quoter: Quoter, scored: Scored) -> str:
    data = scored.inputs, scored.labels, scored.splits
    labels = call(quoter.helper("held_out_labels"), scored.model, *data)
    return quoter.page.define(f"tested_{scored.arm.name}", labels)


def _nested(quoter: Quoter, scored: Scored, design: str) -> Expression:
    if scored.arm.points_tested == 1:
        return _tested(quoter, scored)
    options = {"fit_on_all": "True"} if scored.features_apart else {}
    data = scored.grid_inputs, scored.labels, design
    return call(quoter.helper("nested_labels"), *scored.grid, *data, **options)
