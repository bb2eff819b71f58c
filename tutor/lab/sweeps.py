"""What an experiment can be swept over, with values to start from."""

from typing import Any

from msgspec import Struct

from tutor.engine.model.manifest import Manifest, Option
from tutor.engine.model.records import Experiment
from tutor.engine.model.studies import TRAINING_FRACTIONS, sweepable
from tutor.engine.model.syntax import parse_literal


class Sweep(Struct, frozen=True):
    help: str
    values: tuple[Any, ...]


def _around(option: Option) -> tuple[Any, ...]:
    """A first guess from the default's type, which the learner is shown and can change."""
    if option.choices:
        return tuple(map(parse_literal, option.choices))
    match parse_literal(option.default or "None"):
        case int(default) if default > 10:
            return default // 10, default // 2, default, default * 2
        case int():
            return 1, 2, 5, 10
        case float(default) if "int" in option.type:
            return 0.01, 0.1, 0.5, default
        case float(default) if default:
            return tuple(float(f"{default * 10**power:g}") for power in range(-2, 3))
        case (int(low), int(high)):
            return tuple((low, high + more) for more in range(3))
    return ()


def sweeps(
    experiment: Experiment, manifest: Manifest, documents: int, scored: bool
) -> dict[str, Sweep]:
    found = {}
    if scored and experiment.test_data is None:
        found["train"] = Sweep("The share of the documents to train on.", TRAINING_FRACTIONS)
    sizes = tuple(dict.fromkeys(max(1, documents // share) for share in (8, 4, 2, 1)))
    found["sample"] = Sweep("How many of the documents are used.", sizes)
    models = tuple(f"{entry.name}__" for entry in manifest.of_kind("model"))
    for name, option in sweepable(experiment, manifest).items():
        if scored or not name.startswith(models):
            found[name] = Sweep(option.help, _around(option))
    if scored:
        found["seed"] = Sweep("Chance alone: how much do the figures move?", (0, 1, 2, 3, 4))
    return found
