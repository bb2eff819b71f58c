"""A sentence through the steps of pipelines that may be only half typed."""

from collections.abc import Sequence

from msgspec import Struct

from tutor.decoding import with_joined_accents
from tutor.engine.model.figures import Lines
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Data, Experiment, Job, arm_name
from tutor.engine.model.studies import text_probe
from tutor.engine.model.syntax import parse_pipeline
from tutor.lab.completion import closed, sound_part
from tutor.lab.live import Live
from tutor.lab.steps import entry_of

SENTENCE = "The actors weren't trying, but I LOVED these 2 movies!"


class Trace(Struct, frozen=True):
    arm: str
    lines: tuple[tuple[str, str], ...] = ()
    """The text, and then each step with what it left. Empty until the first reply."""
    problem: str = ""
    """What only the step itself can tell, such as a value that is out of range."""
    current: bool = True
    late: bool = False
    pipeline: str = ""
    """The steps that were followed."""


def trace_job(experiment: Experiment, pipeline: str, sentence: str, manifest: Manifest) -> Job:
    # Only a step that is fitted or trained needs the data, which may take seconds to read.
    entries = [entry_of(step, manifest) for step in parse_pipeline(pipeline)]
    fitted = any(entry.shape == "fitted" or entry.trained for entry in entries)
    data = experiment.data if fitted else Data(texts=("",))
    alone = Experiment(data, (Arm(pipeline),), experiment.model, seed=experiment.seed)
    return Job(alone, (text_probe("full_trace", with_joined_accents(sentence)),))


def traces(
    live: Live, experiment: Experiment, pipelines: Sequence[str], sentence: str, manifest: Manifest
) -> list[Trace]:
    """Never waits. Each pipeline is followed as far as its first mistake."""
    found = []
    for index, text in enumerate(pipelines):
        name = arm_name(index)
        if not (pipeline := sound_part(text, manifest)):
            found.append(Trace(name, (("text", sentence),)))
            continue
        job = trace_job(experiment, pipeline, sentence, manifest)
        reply = live.ask(f"trace {name}", job)
        current, whole = reply.job == job, pipeline == closed(text).strip()
        figure = next(iter(reply.result.answers.values())) if reply.result else None
        lines = figure.lines if isinstance(figure, Lines) else ()
        problem = reply.problem if current and whole else ""
        late = live.is_late(f"trace {name}")
        found.append(Trace(name, lines, problem, current, late, pipeline))
    return found
