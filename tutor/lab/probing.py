"""Ask a probe: what could be asked of the experiment on the bench, and the answer as a figure."""

import re

from tutor.engine.client.task import Task
from tutor.engine.inputs import check_probe
from tutor.engine.model.figures import Figure, Lines
from tutor.engine.model.manifest import ProbeInfo
from tutor.engine.model.records import Job, Result, Value
from tutor.engine.model.syntax import parse_probe
from tutor.lab.completion import Completion, Suggestion, matching
from tutor.lab.lab import Lab

EXAMPLE = 'a.neighbours("good")'
_TYPED = re.compile(r"\s*(?:(?P<arm>[a-z])\.)?(?P<name>\w*)(?P<rest>.*)", re.DOTALL)


def _help(probe: ProbeInfo) -> str:
    arguments = f"Arguments: {probe.signature}." if probe.signature else "It has no arguments."
    return f"{probe.summary}\n{arguments}"


def _suggestion(probe: ProbeInfo, arm: str) -> Suggestion:
    text = f"{arm}.{probe.name}" if probe.per_arm else probe.name
    if any(option.default is None for option in probe.entry.options):
        return Suggestion(probe.name, f"{text}(", probe.summary, _help(probe), ")", final=False)
    return Suggestion(probe.name, text, probe.summary, _help(probe))


def complete_probe(lab: Lab, text: str) -> Completion:
    """The probes whose name or summary holds what is typed. After the name, its arguments."""
    typed = _TYPED.match(text)
    assert typed
    if typed["rest"]:
        probe = lab.manifest.probe(typed["name"])
        return Completion(hint=_help(probe) if probe else "", unfinished=True)
    probes = sorted(lab.manifest.probes, key=lambda probe: probe.name)
    offered = [_suggestion(probe, typed["arm"] or "a") for probe in probes]
    named = matching(typed["name"], offered)
    described = (each for each in offered if typed["name"].casefold() in each.summary.casefold())
    found = tuple(dict.fromkeys([*named, *described]))
    return Completion(found, unfinished=bool(found))


def checked_probe(lab: Lab, text: str) -> str:
    """The probe as a job takes it. One that is about an arm, and names none, is about A."""
    text = text.strip()
    asked = parse_probe(text)
    probe = lab.manifest.probe(asked.call.name)
    if probe and probe.per_arm and asked.arm is None and not asked.changes:
        text = f"a.{text}"
    check_probe(parse_probe(text), len(lab.experiment.arms), lab.manifest)
    return text


def ask_probe(lab: Lab, text: str) -> Task[tuple[Figure, tuple[str, ...]]]:
    """The answer, and the notes on how it was found."""
    text = checked_probe(lab, text)

    def shown(result: Result) -> tuple[Figure, tuple[str, ...]]:
        answer = result.answers[text]
        figure = Lines(((text, answer.text),)) if isinstance(answer, Value) else answer
        return figure, tuple(result.notes)

    return lab.engine.submit(Job(lab.experiment, (text,))).then(shown)
