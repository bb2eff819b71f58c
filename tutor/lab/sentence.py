"""Try a sentence: the job that asks each arm's model about a text, and what comes back."""

import msgspec

from tutor.engine.model.reasoning import Reasoning
from tutor.engine.model.records import Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.lab.bench import arm_names


def sentence_jobs(experiment: Experiment, text: str, first_split: bool = False) -> list[Job]:
    """A job for each arm, so that one which cannot read a text does not stop the others."""
    call = Step("reasoning", {"first_split": first_split}, (text,))
    return [Job(experiment, (f"{arm}.{call}",)) for arm in arm_names(experiment)]


def reasoning_in(result: Result) -> Reasoning:
    return msgspec.convert(result.value(next(iter(result.answers))), Reasoning)
