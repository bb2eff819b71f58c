"""Many arms in order, each against the best."""

from itertools import pairwise

import msgspec

from tutor.api import hookimpl
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Value
from tutor.engine.model.studies import Outcome, Verdict
from tutor.engine.model.values import change, whole
from tutor.engine.worker.fitting.choosing import risk_among
from tutor.engine.worker.probes.outcomes import arm_outcome
from tutor.engine.worker.run import Run, are_paired, best_first, compare
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted


def _ranked(run: Run) -> Outcome:
    """The arms, best first, and the verdict of each later one against the best."""
    if len(run.arms) < 2 or not all(are_paired(run.arms[0], arm) for arm in run.arms):
        raise TutorError("A ranking needs two or more pipelines, tested on the same splits.")
    if any(arm.points_tested > 1 for arm in run.arms):
        raise TutorError("A ranking takes no grid. Give each of its points as a pipeline.")
    arms = best_first(run.arms)
    verdicts = []
    for arm in arms[1:]:
        found = compare(arms[0], arm, risk_among(len(arms)))
        winner = arms[0].name if found.verdict == "a" else "too_close"
        verdicts.append(Verdict(arm.name, found.gap, found.interval, found.test, winner))
    return Outcome(tuple(arm_outcome(arm, scored=True) for arm in arms), tuple(verdicts))


def ranking(run: Run) -> Value:
    """As `outcome`, but best first, and against the best, allowing for the number of arms."""
    found = _ranked(run)
    best, others = found.arms[0], len(found.verdicts)
    level = [each.arm.upper() for each in found.verdicts if each.effect == "too_close"]
    text = f"{best.name.upper()} scores highest, with {best.score:.3f}. "
    if not level:
        text += "It is clearly better than " + ("the other." if others == 1 else "all the others.")
    elif len(level) == others:
        text += "But its lead could be luck: no other pipeline is clearly worse."
    else:
        text += f"These cannot be told from it: {', '.join(level)}. "
        text += f"That leaves {counted(others - len(level), 'pipeline')} clearly worse."
    return Value(msgspec.to_builtins(found), text)


def contenders(run: Run) -> Value:
    """How many arms cannot be told from the best, counting the best itself."""
    return whole(1 + sum(each.effect == "too_close" for each in _ranked(run).verdicts))


def ranking_table(run: Run) -> Table:
    """A row for each arm, best first, with its gap and verdict against the best."""
    found = _ranked(run)
    verdicts = [(change(each.gap).text, each.effect.replace("_", " ")) for each in found.verdicts]
    rows = tuple(
        (arm.name.upper(), arm.pipeline, f"{arm.features:,}", f"{arm.score:.3f}", *verdict)
        for arm, verdict in zip(found.arms, [("", "best"), *verdicts], strict=True)
    )
    note = f"The verdicts allow for comparing {len(rows)} pipelines at once."
    effects = [each.effect for each in found.verdicts]
    if ("worse", "too_close") in pairwise(effects):
        note += " A larger gap can be too close if it is less steady."
    return Table(
        ("", "pipeline", "features", "score", "gap", "verdict"),
        rows,
        title=f"{run.metric_name}, each against the best",
        note=note,
    )


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(ranking, "splits"),
        Probe(contenders, "splits", unit="count"),
        Probe(ranking_table, "splits"),
    ]
