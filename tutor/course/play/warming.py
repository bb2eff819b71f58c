"""Every job that the lessons can ask for, and which of them a cache already holds."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from tutor.course.format.catalogue import Item
from tutor.course.format.lesson import Block, Question
from tutor.course.format.needs import playable_blocks
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.play.access import reads, refusal
from tutor.course.play.fitting import jobs_ahead, reasons_ahead
from tutor.course.play.prepared import PreparedQuestion, prepare
from tutor.course.play.reasons import account_job
from tutor.engine.cache import Cache
from tutor.engine.client.scheduler import stored_result
from tutor.engine.inputs import job_key
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Job
from tutor.errors import TutorError, as_field


class Need(Struct, frozen=True):
    job: Job
    block: str
    optional: bool
    """The lesson goes on without it, if it fails."""


class WarmingPlan(Struct, frozen=True):
    """What one lesson needs, under each job's key in the cache."""

    lesson: str
    needs: dict[str, Need]
    problems: list[str]
    manifest: Manifest
    downloads: Sequence[str] = ()
    """The pretrained models that its parts name, whether or not they are there."""

    def missing_from(self, cache: Cache) -> dict[str, Need]:
        return {
            key: need
            for key, need in self.needs.items()
            if not stored_result(key, cache, self.manifest)
        }


def plan(item: Item, manifest: Manifest, variants: int = 0) -> WarmingPlan:
    """The lesson's own jobs, and those of the first `variants` of each question for review."""
    try:
        lesson = read_lesson(item.path)
        blocks = playable_blocks(lesson, manifest)
    except TutorError as error:
        return WarmingPlan(item.header.id, {}, [str(error)], manifest)
    downloads = [name for block in lesson.blocks if block.part for name in block.part.downloads]
    found = WarmingPlan(item.header.id, {}, [], manifest, downloads)
    for block in blocks:
        optional = isinstance(block, Question) and block.optional
        try:
            fresh = (
                all_variants(block)[:variants] if variants and isinstance(block, Question) else []
            )
            for job in _jobs([block, *fresh], manifest):
                if job.probes:
                    found.needs.setdefault(job_key(job, manifest), Need(job, block.id, optional))
            for job in reasons_ahead(prepare(each, manifest) for each in fresh):
                if job.probes:
                    found.needs.setdefault(job_key(job, manifest), Need(job, block.id, True))
        except TutorError as error:
            if not optional:
                found.problems.append(f"{block.id}: {error.message(as_field)}")
    return found


def _jobs(blocks: Iterable[Block], manifest: Manifest) -> Iterator[Job]:
    for block in blocks:
        if private := reads(block, manifest).private:
            raise TutorError(refusal(private))
        ready = prepare(block, manifest)
        yield from jobs_ahead([ready])
        if isinstance(ready, PreparedQuestion):
            yield ready.code_job()
            # Of all the pipelines that learners will try, only those they start from are known.
            for pipeline in ready.kind.first_tries(ready.experiment):
                start = ready.kind.tidied(pipeline)
                yield from (ready.trial_job(start), ready.reveal_job(start), ready.reveal_job())
                yield from (account_job(ready, start), account_job(ready))
