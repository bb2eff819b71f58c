"""Finds the faults in a block that need no run: unknown names, and answers shown too early."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from tutor.course.format.lesson import Block, Passage
from tutor.course.format.source import FieldError
from tutor.course.play.fitting import fitting_jobs
from tutor.course.play.prepared import PreparedQuestion, passage_job
from tutor.course.play.reasons import reason_jobs
from tutor.course.template import placeholders, substitute
from tutor.engine.inputs import job_inputs
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model, check_pipeline
from tutor.engine.model.records import Data, Experiment, Job, arm_name
from tutor.engine.model.syntax import parse_probe
from tutor.errors import TutorError


def jobs_of(block: Block, manifest: Manifest) -> list[Job]:
    """Every job that playing the block can start, but for a challenge's own pipelines."""
    if isinstance(block, Passage):
        jobs = [passage_job(block)]
    else:
        prepared = PreparedQuestion(block, manifest)
        jobs = [prepared.asking_job(), *prepared.inspection_jobs().values(), prepared.reveal_job()]
        jobs += [*fitting_jobs(prepared), *reason_jobs(prepared)]
        for pipeline in prepared.kind.first_tries(prepared.experiment):
            jobs.append(prepared.trial_job(pipeline))
    return [job for job in jobs if job.probes]


def check_names(block: Block, manifest: Manifest, *, has_data: bool = True) -> None:
    """Raises a FieldError for the first unknown step, option, dataset or probe."""
    for job in jobs_of(block, manifest):
        experiment = job.experiment
        if not has_data:
            experiment = replace(experiment, data=Data(texts=("",)), test_data=None)
        clues: tuple[str, ...] = ()
        try:
            for index, arm in enumerate(experiment.arms):
                clues = (arm_name(index),)
                check_pipeline(arm.pipeline, manifest)
            clues = ("model",)
            check_model(experiment.model, manifest)
            clues = job.probes[:1] if isinstance(block, Passage) else ("data",)
            job_inputs(Job(experiment, ()), manifest)
            for probe in job.probes:
                clues = (probe, "probe")
                job_inputs(Job(experiment, (probe,)), manifest)
        except TutorError as error:
            if error.unknown:
                clues = (error.unknown.name, *clues)
            raise FieldError(error, *clues) from None


class Shown:
    """The probes that the learner has seen so far, for each experiment."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def add(self, experiment: Experiment, probes: Iterable[str]) -> None:
        self._seen.update(_identity(experiment, probe) for probe in probes)

    def add_block(self, block: Block) -> None:
        if isinstance(block, Passage):
            passage = substitute(block, block.let)
            self.add(passage.experiment, (*passage.show, *placeholders(passage.text)))
            return
        question = substitute(block, block.let)
        kind, experiment = question.kind, question.experiment
        if not kind.open_ended:
            figures = kind.show(experiment) if question.show is None else question.show
            texts = placeholders(*question.explain.values())
            self.add(experiment, (*kind.asked(experiment), *figures, *texts))

    def giveaways(self, prepared: PreparedQuestion) -> Iterator[FieldError]:
        """What tells the answer before the prediction, here or on an earlier screen."""
        experiment = prepared.experiment
        self.add(experiment, prepared.asking_job().probes)
        for probes in prepared.kind.giveaways(experiment):
            if all(_identity(experiment, probe) in self._seen for probe in probes):
                message = f"The answer is given away: {' with '.join(probes)} is shown before it."
                yield FieldError(message, *probes, "ask")
                return


def _identity(experiment: Experiment, probe: str) -> bytes:
    """The same for two spellings of one probe, and whatever the arms are labelled."""
    parsed = parse_probe(probe)
    arms = [(arm.pipeline, arm.changes) for arm in experiment.arms]
    if parsed.arm:
        arms = [each for index, each in enumerate(arms) if arm_name(index) == parsed.arm]
    gist = (replace(experiment, arms=()), arms, str(parsed.call), repr(parsed.changes))
    return msgspec.json.encode(gist)
