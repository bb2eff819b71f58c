"""Try a sentence: the jobs that ask each arm for a text's label, or for its nearest documents."""

import msgspec

from tutor.course.play.prepared import SEARCH_PROBE
from tutor.engine.model.figures import Lines
from tutor.engine.model.reasoning import Reasoning
from tutor.engine.model.records import Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.lab.bench import arm_names


def _for_each_arm(experiment: Experiment, call: Step) -> list[Job]:
    """A job for each arm, so that one which cannot read a text does not stop the others."""
    return [Job(experiment, (f"{arm}.{call}",)) for arm in arm_names(experiment)]


def sentence_jobs(experiment: Experiment, text: str, first_split: bool = False) -> list[Job]:
    """For each arm, the job that labels a text, and gives the model's reasons."""
    return _for_each_arm(experiment, Step("reasoning", {"first_split": first_split}, (text,)))


def search_jobs(experiment: Experiment, query: str, count: int) -> list[Job]:
    """For each arm, the job that finds the documents nearest to a text."""
    return _for_each_arm(experiment, Step(SEARCH_PROBE, {}, (query, count)))


def nearest_in(result: Result) -> Lines:
    [figure] = result.answers.values()
    assert isinstance(figure, Lines)
    return figure


def reasoning_in(result: Result) -> Reasoning:
    return msgspec.convert(result.value(next(iter(result.answers))), Reasoning)
