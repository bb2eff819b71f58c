"""A search on the training part, and the one test of its winner.

In a search, arm a is the baseline. In the test, b is the winner, and c is any bet against it.
"""

import time

import msgspec
import numpy as np
from msgspec.structs import replace

from tutor.api import hookimpl
from tutor.engine.model.figures import Bar, Bars
from tutor.engine.model.manifest import STEP_KINDS
from tutor.engine.model.records import Value
from tutor.engine.model.search import Budget, SearchTrial
from tutor.engine.model.values import change, change_range, signed
from tutor.engine.worker.fitting.comparison import Comparison
from tutor.engine.worker.run import ArmRun, Run, compare, score_arms
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.runtime.usage import usage
from tutor.errors import TutorError
from tutor.probe_api import Probe
from tutor.wording import counted

Choices = tuple[tuple[str, str], ...]
SHUFFLES, RARE_LUCK = 200, 0.99
"""A winner is above chance if it beats this share of so many shuffles of its own answers."""
_EFFECTS = {"b": "better", "a": "worse"}


def _use_every_step(run: Run) -> None:
    """The result may depend on any installed step, and so on the files that they read."""
    usage.sources |= {entry.source for entry in run.manifest.of_kind(*STEP_KINDS)}


def _whole_pipeline(arm: ArmRun) -> str:
    return f"{arm.points[0].recipe} | {arm.points[0].model.step}"


def search(
    arm: ArmRun,
    seconds: float = 60,
    candidates: int | None = None,
    keeps_model: bool = False,
    installed: str = "",
) -> Value:
    """The report of a search from this arm. `installed` sums up the steps, for the cache's key."""
    start = time.monotonic()
    from tutor.engine.worker.searching.climbing import Climb
    from tutor.engine.worker.searching.space import offers, read_candidate
    from tutor.engine.worker.searching.training import TrainingPart
    from tutor.engine.worker.searching.trials import Assessor

    budget = Budget(seconds, candidates)
    budget.check()
    _use_every_step(arm.run)
    part, manifest = TrainingPart(arm), arm.run.manifest
    offered, problems = offers(manifest, part.described())
    if keeps_model:
        offered = {name: each for name, each in offered.items() if each.start.phase != "model"}
    baseline = read_candidate(_whole_pipeline(arm), manifest)
    channel.progress("Scoring the baseline")
    with Assessor(part, manifest) as assessor:
        report = Climb(assessor, baseline, offered, budget, start, keeps_model).run()
    untried = (SearchTrial(name, problem=problem) for name, problem in problems.items())
    report = replace(report, left_out=tuple(untried))
    return Value(msgspec.to_builtins(report), report.winner.pipeline)


def _worth(arm: ArmRun, choices: Choices) -> tuple[list[float | None], str]:
    """What the arm loses without each choice, on the search's own folds; and which those are."""
    from tutor.engine.worker.searching.space import read_candidate
    from tutor.engine.worker.searching.training import TrainingPart
    from tutor.engine.worker.searching.trials import Assessment, Assessor

    _use_every_step(arm.run)
    part, manifest = TrainingPart(arm), arm.run.manifest
    whole = read_candidate(_whole_pipeline(arm), manifest)
    others = {text: read_candidate(text, manifest) for _, text in choices if text}
    found: dict[str, Assessment] = {}

    def patience() -> float:
        return 5 + 5 * found[whole.text].seconds if whole.text in found else np.inf

    with Assessor(part, manifest) as assessor:
        for ended in assessor.assess([whole, *others.values()], patience):
            found |= {candidate.text: assessment for candidate, assessment in ended}
            channel.progress("Weighing the choices", len(found), 1 + len(others))
    if (score := found[whole.text].score) is None:
        raise TutorError(found[whole.text].problem)
    without = [found[others[text].text].score if text else None for _, text in choices]
    return [None if each is None else round(score - each, 12) for each in without], part.method


def _weighed(arm: ArmRun, choices: Choices) -> tuple[list[float | None], str]:
    return store.remember(f"worth-{arm.key}-{choices}", lambda: _worth(arm, choices))


def worth(arm: ArmRun, choices: Choices) -> Value:
    """What each choice gains on the training part. Give its name and the pipeline without it."""
    pairs = list(zip(choices, _weighed(arm, choices)[0], strict=True))
    records = [{"choice": name, "without": other, "worth": gain} for (name, other), gain in pairs]
    return Value(records, "; ".join(f"{name} {_gain_text(gain)}" for (name, _), gain in pairs))


def _gain_text(gain: float | None) -> str:
    return "unknown" if gain is None else signed(gain).text


def worth_bars(arm: ArmRun, choices: Choices) -> Bars:
    """A bar for each value of `worth`, the largest first."""
    gains, method = _weighed(arm, choices)
    bars = [
        Bar(name, gain or 0, _gain_text(gain))
        for (name, _), gain in zip(choices, gains, strict=True)
    ]
    note = f"Each was undone alone, on {method}."
    if None in gains:
        note += " It is unknown where the pipeline then failed, or was too slow."
    bars.sort(key=lambda bar: -bar.value)
    return Bars(tuple(bars), title="What each choice was worth", note=note)


def _chance(arm: ArmRun) -> tuple[float, bool]:
    """The score of guessing, and whether the arm is clearly above it.

    A guess gives the commonest label every time, or deals out the arm's own answers at random.
    """
    from tutor.engine.worker.caveats import majority_score

    [(_, test)] = arm.splits
    truth, answers = arm.documents.labels()[test], arm.evaluation.answers
    random = np.random.default_rng(arm.experiment.seed)
    dealt = [arm.scorer.score(random.permutation(truth), answers) for _ in range(SHUFFLES)]
    majority = majority_score(arm)[1]
    is_above = arm.evaluation.mean > max(float(np.quantile(dealt, RARE_LUCK)), majority)
    return max(float(np.mean(dealt)), majority), is_above


def _tested(found: Comparison) -> str:
    verdict = _EFFECTS.get(found.verdict, "too close to call")
    return f"{verdict} ({change(found.gap).text}, 95% interval {change_range(*found.interval)})"


def _copies(arm: ArmRun) -> tuple[int, list[str]]:
    """How many held-out documents have a copy in the training part, and what to say of them."""
    [(train, test)] = arm.splits
    is_copy = np.isin(test, arm.copies.also_in(test, train))
    if not (count := int(is_copy.sum())):
        return 0, []
    said = [
        f"A model can answer {count:,} of the held-out documents from memory: "
        "each has a copy in the training part."
    ]
    if count < len(test):
        truth, answers = arm.documents.labels()[test], arm.evaluation.answers
        score = arm.scorer.score(truth[~is_copy], answers[~is_copy])
        if not np.isnan(score):  # One class alone has no ROC AUC.
            said.append(f"On the others, the winner scores {score:.3f}.")
    return count, said


def held_out(run: Run) -> Value:
    """A search's winner against the baseline, against chance and against any bet, in words."""
    baseline, winner = run.pair
    if len(winner.splits) > 1:
        raise TutorError("held_out needs one test part: a fixed test set, or a single split.")
    score_arms(run.arms)
    size, found = len(winner.splits[0][1]), compare(baseline, winner)
    chance, is_above = _chance(winner)
    tested = counted(size, "held-out document")
    said = [f"On {tested}, the winner scores {winner.evaluation.mean:.3f}"]
    if winner.key == baseline.key:
        said[0] += ". It is the baseline itself: the search found nothing better."
    else:
        said[0] += f" and the baseline {baseline.evaluation.mean:.3f}."
        said.append(f"That is {_tested(found)}.")
    if not is_above:
        said.append(f"The winner is not clearly better than chance, which scores {chance:.3f}.")
    copies, warning = _copies(winner)
    said += warning
    record: dict[str, object] = {
        "held_out": size,
        "held_out_copies": copies,
        "chance": chance,
        "above_chance": is_above,
    }
    for bet in run.arms[2:3]:
        found = compare(winner, bet)
        score = bet.evaluation.mean
        said.append(f"Your bet scores {score:.3f}. Against the winner, that is {_tested(found)}.")
        record["bet"] = {
            "pipeline": _whole_pipeline(bet),
            "score": score,
            "verdict": _EFFECTS.get(found.verdict, found.verdict),
            "gap": found.gap,
            "interval": found.interval,
        }
    return Value(record, " ".join(said))


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(search, "splits"),
        Probe(worth, "splits"),
        Probe(worth_bars, "splits"),
        Probe(held_out, "splits"),
    ]
