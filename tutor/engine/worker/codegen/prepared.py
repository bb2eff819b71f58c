"""The documents that a lesson's snippet is given: already sampled, and without their copies."""

from collections.abc import Sequence
from dataclasses import dataclass

from tutor.engine.model.syntax import parse_probe
from tutor.engine.worker.probing.retesting import on_part
from tutor.engine.worker.run import ArmRun
from tutor.wording import counted


@dataclass(frozen=True)
class PreparedData:
    variables: dict[str, list[str]]
    description: str


def prepared_data(arms: Sequence[ArmRun], scored: bool) -> PreparedData | None:
    """None if the data is used as it stands, or if the arms do not all use the same documents."""
    first, *others = (_for_arm(arm, scored) for arm in arms)
    return first if all(each == first for each in others) else None


def other_test(arm: ArmRun, probes: Sequence[str]) -> dict[str, list[str]] | None:
    """A second test set that a probe asks about, with the training documents that it leaves."""
    has_test = len(arm.run.arms) == 1 and arm.experiment.test_data
    for asked in map(parse_probe, probes if has_test else ()):
        if asked.changes.keys() == {"test_data"}:
            again = arm.run.vary(asked.changes).arms[0]
        elif asked.call.name == "retest":
            again = on_part(arm, *asked.call.arguments, **asked.call.options)
        else:
            continue
        if other := _for_arm(again, scored=True):
            return {f"{name}_2": values for name, values in other.variables.items()}
    return None


def _for_arm(arm: ArmRun, scored: bool) -> PreparedData | None:
    arm.check()
    data, documents, recipe = arm.experiment.data, arm.documents, arm.points[0].recipe
    has_corpus = any(step.corpus for step in recipe.vectorizers)
    if not data.name or recipe.reads_columns or has_corpus or arm.data.groups is not None:
        return None
    parts, source = {"": arm.data.rows}, data.name
    if data.sample is not None or data.part:
        source = f"a sample of {source}"
    if data.shuffle_labels:
        source += ", with shuffled labels"
    if scored and documents.facts.classes:
        eligible = arm.eligible
        parts = {"": eligible.rows} | ({"test_": eligible.test} if documents.parts else {})
        # Features that are fitted on all the documents need those that are not scored too.
        if arm.experiment.fit_on == "all" and len(eligible.rows) < len(documents):
            return None
        if eligible.without_copies or eligible.test_without_copies:
            source += ", without copies"
        if eligible.without_small_classes:
            source += ", without its small classes"
    elif documents.parts:
        return None
    if source == data.name:
        return None
    variables, classes = {}, documents.facts.classes
    for prefix, rows in parts.items():
        variables[f"{prefix}texts"] = [documents.texts[row] for row in rows.tolist()]
        if classes:
            variables[f"{prefix}labels"] = [classes[each] for each in documents.labels()[rows]]
    return PreparedData(variables, f"{counted(len(parts['']), 'document')} from {source}")
