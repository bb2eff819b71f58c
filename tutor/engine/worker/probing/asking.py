"""Puts one probe to a run: checks its arguments, calls it, and checks its answer."""

import inspect
from pathlib import Path
from typing import Any, get_args

import msgspec

from tutor.engine.digest import digest
from tutor.engine.inputs import check_probe, probe_files
from tutor.engine.model.figures import Curve, Table
from tutor.engine.model.manifest import ProbeInfo
from tutor.engine.model.records import ProbeResult, Value
from tutor.engine.model.syntax import ProbeCall, parse_probe
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.plugins.steps import wrong_type
from tutor.engine.worker.probing.views import ProbeWatch, RunView
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime import channel
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.probe_api import Probe


def ask(run: Run, text: str) -> ProbeResult:
    return watched_answer(run, text)[0]


def watched_answer(run: Run, text: str, remembers: bool = True) -> tuple[ProbeResult, ProbeWatch]:
    asked = parse_probe(text)
    info = check_probe(asked, len(run.arms), run.manifest)
    with channel.inside(info.name):
        probe = host.probe_for(info)
    arguments = _arguments(text, asked, probe, info)
    run = run.vary(asked.changes)
    key = digest(info.entry.source, info.entry.digest, probe_files(asked, info))
    watch = ProbeWatch(info.name, key, 1, remembers)
    if info.is_general:
        return probe.function(_subject(run, asked), **arguments), watch
    watch.patience = channel.patience_for(run.data.rows)
    with channel.inside(info.name, watch.patience):
        answer = probe.function(_subject(RunView(run, watch), asked), **arguments)
    return _checked(answer, info), watch


def usual_code(arm: ArmRun, text: str) -> str:
    """The probe's `usual` code for this arm, with its braces still to be filled in."""
    asked = parse_probe(text)
    info = check_probe(asked, len(arm.run.arms), arm.run.manifest)
    probe = host.probe_for(info)
    if isinstance(probe.usual, str):
        return probe.usual
    arguments = _arguments(text, asked, probe, info)
    watch = ProbeWatch(info.name, "", channel.patience_for(arm.run.data.rows), remembers=False)
    subject = arm if info.is_general else RunView(arm.run, watch).arms[arm.index]
    with channel.inside(info.name, watch.patience):
        return probe.usual(subject, **arguments) or ""


def _subject(run: Run | RunView, asked: ProbeCall) -> object:
    return next((arm for arm in run.arms if arm.name == asked.arm), run)


def _arguments(text: str, asked: ProbeCall, probe: Probe, info: ProbeInfo) -> dict[str, Any]:
    signature = inspect.Signature(parameters(probe))
    try:
        given = signature.bind(*asked.call.arguments, **asked.call.options).arguments
        return {
            name: _converted(value, signature.parameters[name].annotation)
            for name, value in given.items()
        }
    except (TypeError, msgspec.ValidationError) as error:
        raise TutorError(f"{text}: {error}. It takes ({info.signature}).") from None


def _converted(value: object, annotation: Any) -> object:
    if isinstance(value, str) and Path in (annotation, *get_args(annotation)):
        return user_path(value)
    return msgspec.convert(value, annotation)


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays, as Python's."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it holds a {type(value).__name__}, which is not plain data")
    return value.tolist()


def _checked(answer: object, info: ProbeInfo) -> ProbeResult:
    """The answer as a face will read it. One wrong field would make the whole reply unreadable."""
    wanted = "a tutor.Value" if info.gives == "value" else "a figure, such as tutor.Bars"
    is_value = isinstance(answer, Value)
    if not isinstance(answer, ProbeResult) or is_value != (info.gives == "value"):
        raise wrong_type(info.name, answer, wanted)
    try:
        encoded = msgspec.json.encode(answer, enc_hook=_plain)
        plain: ProbeResult = msgspec.json.decode(encoded, type=ProbeResult)
        _check_sizes(plain)
    except (TypeError, ValueError, RecursionError) as error:
        kind = type(answer).__name__
        raise TutorError(f"The plugin {info.name} returned a faulty {kind}: {error}.") from None
    return plain


def _check_sizes(figure: ProbeResult) -> None:
    match figure:
        case Table(header=header, rows=rows) if any(len(row) != len(header) for row in rows):
            raise ValueError("each row must have as many cells as the header")
        case Curve(points=points, series=series):
            if not points or not series or any(len(each.values) != len(points) for each in series):
                raise ValueError("it needs points, and series that have a value for each point")
