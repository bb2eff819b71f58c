"""Reads what a probe declares, for the manifest."""

import inspect
from typing import get_args

import msgspec

from tutor.engine.model.manifest import DownloadInfo, PluginInfo, ProbeInfo
from tutor.engine.model.records import ProbeResult
from tutor.engine.pretrained import SAFE_ENDINGS, is_name
from tutor.engine.worker.plugins.origins import GENERAL_PROBES
from tutor.errors import UnknownNameError
from tutor.probe_api import Probe
from tutor.probe_terms import ProbeNeeds, Unit


def probe_info(probe: Probe, entry: PluginInfo) -> ProbeInfo:
    """Raises an error that says what to write, for a declaration that makes no sense."""
    name, signature = entry.name, inspect.signature(probe.function)
    if not name.isidentifier() or name == "vary":
        raise ValueError(f"'{name}' cannot name a probe; use a function with another name")
    subject = next(iter(signature.parameters))
    if subject not in ("arm", "run"):
        raise ValueError(f"the first parameter of {name} must be named arm or run, not {subject}")
    # With postponed annotations, this is the text of a name.
    returned = signature.return_annotation
    returned = getattr(returned, "__name__", str(returned)).rpartition(".")[2]
    kinds = [kind.__name__ for kind in get_args(ProbeResult)]
    if returned not in kinds:
        raise ValueError(f"annotate what {name} returns, as one of {', '.join(kinds)}")
    if probe.needs not in get_args(ProbeNeeds):
        raise UnknownNameError("needs", str(probe.needs), get_args(ProbeNeeds), f"for {name}")
    if probe.unit not in get_args(Unit):
        raise UnknownNameError("unit", str(probe.unit), filter(None, get_args(Unit)), f"for {name}")
    if probe.like and probe.like not in signature.parameters:
        raise ValueError(f"like names {probe.like}, which is no argument of {name}")
    info = ProbeInfo(
        entry=entry,
        per_arm=subject == "arm",
        gives="value" if returned == "Value" else "figure",
        needs=probe.needs,
        seed=probe.seed,
        unit=probe.unit,
        like=probe.like,
        example_pipeline=probe.example_pipeline,
        example_data=probe.example_data,
        is_general=entry.source.startswith(f"{GENERAL_PROBES}."),
    )
    # One field of the wrong type would make the whole manifest unreadable.
    return msgspec.json.decode(msgspec.json.encode(info), type=ProbeInfo)


def download_info(download: object) -> DownloadInfo:
    """Raises ValueError for a declaration that is wrong, or that names an unsafe file."""
    info = msgspec.convert(download, DownloadInfo, from_attributes=True)
    if "/" in info.name or not is_name(info.name):
        raise ValueError(f"'{info.name}' cannot be the short name of a download")
    for file in info.all_files:
        if not file.endswith(SAFE_ENDINGS):
            raise ValueError(
                f"the download {info.name} names {file}, but only files that hold plain data are "
                f"fetched: {', '.join(SAFE_ENDINGS)}"
            )
    return info
