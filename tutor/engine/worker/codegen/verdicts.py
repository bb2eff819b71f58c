"""The lines of a program that give a verdict. They call the tutor's own statistics."""

from dataclasses import dataclass, replace

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Expression, call, list_of
from tutor.engine.worker.fitting import choosing, intervals
from tutor.engine.worker.fitting.comparison import sizes_to_allow_for
from tutor.engine.worker.run import ArmRun


@dataclass(frozen=True)
class Scored:
    """The variables that hold a scored arm: `model` takes `inputs`."""

    arm: ArmRun
    model: str
    inputs: str
    labels: str
    splits: str
    scores: str
    search: str
    """The search of its grid, if it has one."""


def write_verdict(copier: Copier, first: Scored, other: Scored) -> None:
    page, pair, experiment = copier.page, (first, other), first.arm.experiment
    names = [each.arm.name.upper() for each in pair]
    page.paragraph()
    page.comment(f"Is {names[1]} better than {names[0]}, or could the gap be chance?")
    usual = "t_interval" if len(first.arm.splits) > 1 else "bootstrap_interval"
    settings = copier.helper(usual, intervals), first.splits, literal(experiment.metric)
    made = call(copier.helper("Design", intervals), *settings, seed=str(experiment.seed))
    design = page.define("design", made)
    tested = [_tested(copier, each) for each in pair]
    checked = call(copier.helper("checked_interval", intervals), design, *tested)
    interval = page.assign(f"interval_{other.arm.name}", checked)
    sizes = sizes_to_allow_for(first.arm, other.arm)
    if max(sizes) > 1:
        nested = list_of(_nested(copier, each, design) for each in pair)
        allowed = call(
            copier.helper("allow_for_choosing", choosing),
            interval,
            design,
            list_of(tested),
            grid_sizes=str(sizes),
            nested=replace(nested, opening="lambda: ["),
        )
        page.write(f"{interval} = ", allowed)
    gap = f"({other.scores} - {first.scores}).mean()"
    verdict = call(copier.helper("print_verdict"), *map(literal, names), gap, f"*{interval}")
    page.write("", verdict)


def _tested(copier: Copier, scored: Scored) -> str:
    data = scored.inputs, scored.labels, scored.splits
    labels = call(copier.helper("held_out_labels"), scored.model, *data)
    return copier.page.define(f"tested_{scored.arm.name}", labels)


def _nested(copier: Copier, scored: Scored, design: str) -> Expression:
    if scored.arm.points_tested == 1:
        return _tested(copier, scored)
    return call(copier.helper("nested_labels"), scored.search, scored.inputs, scored.labels, design)
