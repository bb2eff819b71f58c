"""Says what an experiment is, so that the learner sees the data before being asked about it."""

from pathlib import PurePath

from tutor.engine.model.figures import Lines
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Data, Experiment, arm_name, metric_words
from tutor.engine.model.syntax import abridged, literal, parse_pipeline


def data_name(data: Data) -> str:
    name = PurePath(data.name).name if data.name else "these documents"
    return f"a sample of {name}" if data.sample else name


def names(experiment: Experiment) -> dict[str, str]:
    """The variables that every text may use."""
    arms = {arm_name(i): arm.label or arm_name(i).upper() for i, arm in enumerate(experiment.arms)}
    return {"data": data_name(experiment.data), **arms}


def describe(
    experiment: Experiment,
    manifest: Manifest,
    *,
    scored: bool,
    fitted: bool = False,
    disguised: bool = False,
    dev: Data | None = None,
    test_is_dev: bool = False,
) -> Lines:
    """`scored` adds the model and split, `fitted` the model alone. `disguised` hides pipelines."""
    lines = _data("Train" if experiment.test_data else "Data", experiment.data)
    for label, data in (("Dev", dev), ("Dev" if test_is_dev else "Test", experiment.test_data)):
        lines += _data(label, data) if data else []
    arms: list[int | None] = [None] * len(lines)
    pipelines = abridged([arm.pipeline for arm in experiment.arms])
    for index, whole in enumerate(experiment.arms):
        arm = Arm(pipelines[index], whole.label, whole.changes)
        label = arm_name(index).upper() if len(experiment.arms) > 1 else "Steps"
        lines.append((label, (arm.label or "(not shown)") if disguised else arm_text(arm)))
        arms.append(index if len(experiment.arms) > 1 else None)
    own_models = [_has_own_model(arm, manifest) for arm in experiment.arms]
    is_model_used = not (own_models and all(own_models))
    if scored:
        parts = [experiment.model] if is_model_used else []
        if not experiment.test_data:
            parts.append(experiment.split)
        has_positive = experiment.metric == "f1" and experiment.positive
        parts.append(
            f"F1 of '{experiment.positive}'" if has_positive else metric_words(experiment.metric)
        )
        if experiment.fit_on == "all":
            parts.append("steps fitted on all the data")
        if experiment.duplicates == "keep":
            parts.append("duplicates kept")
        lines.append(("Model" if is_model_used else "Score", ", ".join(parts)))
    elif fitted and is_model_used:
        lines.append(("Model", experiment.model))
    return Lines(tuple(lines), tuple(arms))


def _has_own_model(arm: Arm, manifest: Manifest) -> bool:
    models = {entry.name for entry in manifest.of_kind("model")}
    return "model" in arm.changes or parse_pipeline(arm.pipeline)[-1].name in models


def _data(label: str, data: Data) -> list[tuple[str, str]]:
    if data.texts:
        prefix = "" if label == "Data" else f"{label} "
        tags = [f" {each}" for each in data.labels] or [""] * len(data.texts)
        return [
            (f"{prefix}{number}{tag}", text or "(empty)")
            for number, (text, tag) in enumerate(zip(data.texts, tags, strict=False), 1)
        ]
    return [(label, data_text(data))]


def data_text(data: Data) -> str:
    words = PurePath(data.name).name or data.name
    if data.table:
        words += f" ({data.table})"
    if data.classes:
        words += f", with the classes {data.classes}"
    if data.group_column:
        words += f", grouped by {data.group_column}"
    if data.part:
        words += f", the part from {data.part[0]:.0%} to {data.part[1]:.0%}"
    if data.sample:
        words += f", a sample of up to {data.sample:,} documents"
    return words + (", labels shuffled" if data.shuffle_labels else "")


def arm_text(arm: Arm) -> str:
    words = f"{arm.label}: {arm.pipeline}" if arm.label else arm.pipeline
    changes = ", ".join(f"{key}={_change(value)}" for key, value in arm.changes.items())
    return f"{words}, with {changes}" if changes else words


def _change(value: object) -> str:
    if isinstance(value, dict):
        name = data_name(Data(value.get("name", ""), sample=value.get("sample")))
        return f"{name}, labels shuffled" if value.get("shuffle_labels") else name
    return literal(value)
