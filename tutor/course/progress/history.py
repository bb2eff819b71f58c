"""What a learner's records say about how their predictions went."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from tutor.course.kinds import KINDS
from tutor.course.pages import SURE, Confidence, Mark
from tutor.course.progress.records import Predicted, Record, Revealed
from tutor.wording import counted

REVIEW = "+review/"
"""Each review is recorded as a lesson of its own, whose id starts with this."""
CONFIDENT = 2
"""A miss with at least this `surprise` is a confident error."""
_WEIGHTS: dict[Confidence | None, int] = {"certain": 3, "fairly_sure": CONFIDENT}


def is_review(record: Record) -> bool:
    return record.lesson.startswith(REVIEW)


def prediction_mark(reveal: Revealed) -> Mark | None:
    """How the prediction went, or None for a task that asks for none."""
    return reveal.forecast if reveal.is_task and reveal.mark != "skipped" else reveal.mark


def predictions(shown: Iterable[Revealed]) -> list[Revealed]:
    return [reveal for reveal in shown if prediction_mark(reveal) not in (None, "skipped")]


def tasks_tried(shown: Iterable[Revealed]) -> list[Revealed]:
    """Those in which the learner handed in a pipeline or a sentence."""
    return [reveal for reveal in shown if reveal.is_task and reveal.mark != "skipped"]


def held(reveal: Revealed) -> bool:
    return prediction_mark(reveal) == "right"


def is_tie(reveal: Revealed) -> bool:
    """Whether the prediction picked a side where it was too close to call."""
    return prediction_mark(reveal) == "fair"


def is_confident_tie(reveal: Revealed) -> bool:
    return is_tie(reveal) and reveal.confidence in SURE


def surprise(reveal: Revealed) -> int:
    """0 unless the prediction missed, and then from 1 to 3 by how sure the learner was."""
    return _WEIGHTS.get(reveal.confidence, 1) if prediction_mark(reveal) == "wrong" else 0


def ties_and_tasks(shown: Sequence[Revealed]) -> list[str]:
    """Sentences on what is neither a prediction that held nor a surprise."""
    sentences = []
    if ties := sum(map(is_tie, shown)):
        sentences.append(f"You picked a side on {counted(ties, 'tie')}.")
    if sure := sum(map(is_confident_tie, shown)):
        sentences.append(f"That includes {counted(sure, 'confident bet')}.")
    if tasks := tasks_tried(shown):
        done = sum(each.mark == "right" for each in tasks)
        sentences.append(f"You reached the goal in {done} of {counted(len(tasks), 'task')}.")
    return sentences


def reveals(records: Iterable[Record]) -> list[Revealed]:
    """One for each prediction, though two terminals may both have shown it."""
    found: dict[str, Revealed] = {}
    for record in records:
        if type(record) is Revealed:
            found.setdefault(record.prediction, record)
    return list(found.values())


def versions(records: Sequence[Record]) -> dict[str, str]:
    """The fingerprint of the question that each reveal was for, by the reveal's id.

    A record of 0.1.0 has none. It takes that of a record with the same setup, or else one that is
    made from its setup.
    """
    shown = [record for record in records if type(record) is Revealed]
    # An open-ended question's setup holds the learner's own work, and says nothing of the version.
    open_ended = {name for name, kind in KINDS.items() if kind.open_ended}
    own = {each.id for each in records if type(each) is Predicted and each.kind in open_ended}

    def clue(reveal: Revealed) -> tuple[str, str, str]:
        return reveal.lesson, reveal.step, "" if reveal.prediction in own else reveal.setup

    known = {clue(reveal): reveal.fingerprint for reveal in reversed(shown) if reveal.fingerprint}
    for key in {clue(reveal) for reveal in shown if not reveal.fingerprint} - known.keys():
        known[key] = blake2b(key[2].encode(), digest_size=6).hexdigest()
    return {reveal.id: reveal.fingerprint or known[clue(reveal)] for reveal in shown}


def tries(records: Sequence[Record]) -> list[list[Revealed]]:
    """The reveals of each question, the earliest first. An edited question is a new one."""
    version = versions(records)
    found: dict[tuple[str, str, str], list[Revealed]] = {}
    for reveal in reveals(records):
        found.setdefault((reveal.lesson, reveal.step, version[reveal.id]), []).append(reveal)
    return list(found.values())


def first_tries(records: Sequence[Record]) -> list[Revealed]:
    """The earliest reveal of each question. After it, the learner may just recall the answer."""
    return [each[0] for each in tries(records)]
