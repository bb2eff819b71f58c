"""Try a sentence: the job that asks each arm's model about a text, and what comes back."""

import msgspec

from tutor.engine.model.reasoning import Reasoning
from tutor.engine.model.records import Experiment, Job, Result, arm_name
from tutor.engine.model.syntax import Step

MOST_ARMS = 2


def sentence_jobs(experiment: Experiment, text: str, first_split: bool = False) -> list[Job]:
    """A job for A and one for B, so that an arm which cannot read a text does not stop the other."""
    call = Step("reasoning", {"first_split": first_split}, (text,))
    count = min(len(experiment.arms), MOST_ARMS)
    return [Job(experiment, (f"{arm_name(index)}.{call}",)) for index in range(count)]


def reasoning_in(result: Result) -> Reasoning:
    return msgspec.convert(result.value(next(iter(result.answers))), Reasoning)
