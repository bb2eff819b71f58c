"""A study's figures as JSON and in words, without the facts that are needed only to cite them."""

from typing import Any

import msgspec

from tutor.engine.model.figures import Bars
from tutor.engine.model.records import Result, Value
from tutor.engine.model.search import SearchReport
from tutor.engine.model.studies import HELD_OUT, ArmOutcome, Outcome, Study, Verdict, text_probe
from tutor.engine.model.values import change, change_range, settings_text

_CONFUSION = "a.confusion_counts"


def json_probes(study: Study) -> list[str]:
    """What `as_json` needs, beyond the study's own job."""
    deciding = [text_probe("deciding", text) for text in study.texts]
    return [_CONFUSION, *deciding] if study.kind == "score" else account_probes(study)


def account_probes(study: Study) -> list[str]:
    return [each.probe for each in study.accounts]


def account_texts(study: Study, result: Result) -> dict[str, str]:
    """Each account in words, under its arm. They may quote the learner's own text."""
    return {each.arm: f"{each.about} {result.text(each.probe)}".strip() for each in study.accounts}


def _arm(arm: ArmOutcome) -> dict[str, Any]:
    scored = {
        "score": arm.score,
        "scores": arm.scores,
        "params": arm.params,
        "per_class": arm.per_class,
    }
    return {"features": arm.features, **({} if arm.score is None else scored)}


def _features_verdict(first: ArmOutcome, second: ArmOutcome) -> str:
    difference = second.features - first.features
    return "more" if difference > 0 else "fewer" if difference < 0 else "same"


def _tested(verdict: Verdict) -> dict[str, Any]:
    return {"interval": verdict.interval, "gap": verdict.gap, "test": verdict.test}


def _verdicts(outcome: Outcome) -> dict[str, dict[str, Any]]:
    return {each.arm: {"verdict": each.effect, **_tested(each)} for each in outcome.verdicts}


def _compared(outcome: Outcome) -> dict[str, Any]:
    record: dict[str, Any] = {arm.name: _arm(arm) for arm in outcome.arms}
    if len(outcome.arms) > 1:
        record["features"] = _features_verdict(*outcome.arms[:2])
    for verdict in outcome.verdicts:
        if verdict.arm == "b":
            record |= {"score": verdict.winner, **_tested(verdict)}
    return record


def _ablated(study: Study, outcome: Outcome) -> dict[str, Any]:
    whole, *others = outcome.arms
    verdicts = _verdicts(outcome)
    without = [
        {"step": step.name, "pipeline": arm.pipeline} | _arm(arm) | verdicts.get(arm.name, {})
        for arm, step in zip(others, study.left_out, strict=True)
    ]
    return {"whole": {"pipeline": whole.pipeline, **_arm(whole)}, "without": without}


def _scored(study: Study, result: Result, outcome: Outcome) -> dict[str, Any]:
    texts = []
    for text, label in zip(study.texts, study.labels(result), strict=True):
        bars = result.answers[text_probe("deciding", text)]
        assert isinstance(bars, Bars)
        deciding = [{"feature": bar.label, "push": bar.value} for bar in bars.bars]
        texts.append({"text": text, "label": label, "deciding": deciding})
    return _arm(outcome.arms[0]) | {"confusion": result.value(_CONFUSION), "texts": texts}


def _ranked(outcome: Outcome) -> dict[str, Any]:
    verdicts = _verdicts(outcome)
    arms = [
        {"arm": arm.name, "pipeline": arm.pipeline, "features": arm.features}
        | {"score": arm.score, "scores": arm.scores}
        | verdicts.get(arm.name, {"verdict": "best"})
        for arm in outcome.arms
    ]
    return {"arms": arms}


def _tuned(report: SearchReport, result: Result, outcome: Outcome) -> dict[str, Any]:
    baseline, winner, *_ = outcome.arms
    return {
        "pipeline": winner.pipeline,
        "score": winner.score,
        "baseline": baseline.score,
        "tried": len(report.trials),
        "baseline_pipeline": baseline.pipeline,
        "features": winner.features,
        "verdict": outcome.verdicts[0].effect,
        **_tested(outcome.verdicts[0]),
        **result.value(HELD_OUT),
        "choices": result.value(report.probe("worth")),
        "search": {
            "ending": report.ending,
            "method": report.method,
            "score": report.winner.score,
            "trials": report.trials,
        },
    }


def notes(study: Study, result: Result) -> list[str]:
    return [*(study.search.notes if study.search else ()), *result.notes]


def probe_values(study: Study, result: Result, changes: dict[str, Any]) -> dict[str, Any]:
    """What each of the study's further probes gave in one run: a value, or a figure's fields."""
    found = {}
    for name, text in study.asked(changes).items():
        answer = result.answers[text]
        found[name] = answer.value if isinstance(answer, Value) else msgspec.to_builtins(answer)
    return found


def as_json(study: Study, result: Result) -> dict[str, Any]:
    outcomes = study.outcomes(result)
    if study.kind == "sweep":
        pairs = zip(study.values, outcomes, strict=True)
        record = {"over": study.over, "points": [{"value": v, **_compared(o)} for v, o in pairs]}
    elif study.search:
        record = _tuned(study.search, result, outcomes[0])
    elif study.kind == "rank":
        record = _ranked(outcomes[0])
    elif study.kind == "score":
        record = _scored(study, result, outcomes[0])
    else:
        record = _ablated(study, outcomes[0]) if study.kind == "ablate" else _compared(outcomes[0])
    texts = account_texts(study, result)
    holders: Any = record["without"] if study.kind == "ablate" else [record]
    for holder, each in zip(holders, study.accounts, strict=False):
        holder["account"] = result.value(each.probe) | {"text": texts[each.arm]}
    if study.probes:
        runs: Any = record["points"] if study.kind == "sweep" else [record]
        for run, changes in zip(runs, study.changes, strict=True):
            run["probes"] = probe_values(study, result, changes)
    return record | {"notes": notes(study, result)}


def params_text(arm: ArmOutcome) -> str:
    return settings_text(arm.params or {})


def conclusion(outcome: Outcome) -> str:
    """What a comparison of two arms found. It holds none of the learner's own text."""
    features = _features_verdict(*outcome.arms[:2]).replace("same", "the same number of")
    sentences = [f"B has {features} features."]
    for verdict in outcome.verdicts:
        close = verdict.winner == "too_close"
        name = verdict.arm.upper()
        found = (
            "The scores are too close to call"
            if close
            else f"{verdict.winner.upper()} scores higher"
        )
        gap, interval = change(verdict.gap).text, change_range(*verdict.interval)
        sentences.append(f"{found}: {name} - A is {gap} (95% interval {interval}).")
    return " ".join(sentences)
