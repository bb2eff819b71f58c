"""What a probe's answer depends on, as the probe has declared it."""

from tutor.engine.model.experiment import arm_experiment, vary
from tutor.engine.model.manifest import Manifest, ProbeInfo
from tutor.engine.model.records import Experiment
from tutor.engine.model.syntax import parse_probe


def _declaration(probe: str, manifest: Manifest) -> ProbeInfo | None:
    """None for an unknown probe, which is reported when it is run."""
    call = parse_probe(probe).call
    info = manifest.probe(call.name)
    if info and info.like in call.options:
        return manifest.probe(str(call.options[info.like]))
    return info


def uses_model(probe: str, manifest: Manifest) -> bool:
    info = _declaration(probe, manifest)
    return info is not None and info.needs in ("model", "splits")


def uses_split(probe: str, manifest: Manifest) -> bool:
    info = _declaration(probe, manifest)
    return info is not None and info.needs == "splits"


def seed_matters(experiment: Experiment, probe: str, manifest: Manifest) -> bool:
    """Stored fingerprints depend on this, so a released probe must keep its `seed`."""
    parsed, info = parse_probe(probe), _declaration(probe, manifest)
    varies_the_sample = parsed.call.arguments[:1] == ("sample",)
    if info is None or info.seed or varies_the_sample:
        return True
    varied = vary(experiment, parsed.changes)
    arms = (arm_experiment(varied, index) for index in range(len(varied.arms)))
    return any(each.data.sample or each.data.shuffle_labels for each in (varied, *arms))
