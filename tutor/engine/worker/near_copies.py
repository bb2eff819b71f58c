"""The note on test documents that are no copies, but have the words of a training document."""

import re
import string
from collections.abc import Iterator, Sequence

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.model.notes import Note
from tutor.engine.worker.fitting.copies import Copies, first_rows, remembered
from tutor.engine.worker.plugins.steps import Bound, keys
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime.parallel import chunks, thread_map
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.clauses import END_OF_CLAUSE
from tutor.engine.worker.text.documents import Documents, Ints, from_texts
from tutor.engine.worker.text.stream import Stream
from tutor.wording import share, some

MANY = 0.1
"""From this share of the tested documents on, near-copies could change a conclusion."""
_ROWS_AT_A_TIME = 1000
_RETWEET = re.compile(r"(?:\bRT\s+)?@\w+|https?://\S+", re.IGNORECASE)
"""What differs between the retweets of one text: the names of users, and links."""


def near_copy_notes(arms: list[ArmRun]) -> Iterator[Note]:
    arm = next((each for each in arms if each.reads_text), None)
    if arm is None or not arm.experiment.data.name:
        return
    alike = find_near_copies(arm.recipe.techniques, arm.documents)
    seen = np.concatenate([np.isin(test, alike.also_in(test, train)) for train, test in arm.splits])
    # True copies have a note of their own.
    if seen.sum() - arm.tested_copies < MANY * len(seen):
        return
    text = (
        f"Of the tested documents, {share(int(seen.sum()), len(seen))} have the same words as a "
        "training document, apart from case, order, punctuation, @names and links. "
        "A model can get those right from memory. "
    )
    new = np.flatnonzero(~seen)
    paired = [each for each in arms if each.splits_key == arm.splits_key]
    is_ranked = any(each.scorer.metric == "roc_auc" for each in paired)
    if not len(new):
        text += "So the score says nothing about new texts."
    elif is_ranked and np.ptp(_truth(arm)[new]) == 0:
        text += "The others are all of one class, so they have no ROC AUC of their own."
    else:
        scores = [_score_on(each, new) for each in paired]
        text += f"On the other {len(new):,}, {some(scores)}."
    yield Note(f"near-copies in {arm.documents.name}", text, matters=True)


def _truth(arm: ArmRun) -> Ints:
    """The labels of each split's test rows, one split after another."""
    labels = arm.documents.labels()
    return np.concatenate([labels[test] for _, test in arm.splits])


def _score_on(arm: ArmRun, tests: Ints) -> str:
    """The score on some of the tests of all the splits, taken together."""
    value = arm.scorer.score(_truth(arm)[tests], arm.evaluation.answers[tests])
    who = f"{arm.name.upper()} scores" if len(arm.run.arms) > 1 else "the score is"
    return f"{who} {value:.3f}"


def find_near_copies(steps: Sequence[Bound], documents: Documents) -> Copies:
    # Later steps may merge different texts on purpose, so the words are the tokenizer's.
    opening = [step for step in chain.opening(steps) if not step.trained]
    # Either stream will do, so take the one that the run has made.
    ends = chain.any_needs_ends(steps)

    def make() -> Copies:
        hashes = _hashes(chain.token_stream(opening, documents, documents.rows, ends))
        texts = documents.texts
        if rows := [row for row, text in enumerate(texts) if "@" in text or "://" in text]:
            bare = from_texts([_RETWEET.sub(" ", texts[row]) for row in rows])
            hashes[rows] = _hashes(chain.token_stream(opening, bare, bare.rows))
        # Documents without words have nothing in common.
        return Copies(np.where(hashes == 0, documents.rows, first_rows(hashes)), [])

    return remembered(f"near-copies-{digest(documents.key, keys(opening))}", documents, make)


def _hashes(stream: Stream) -> Ints:
    """For each document, the sum of its words' hashes, or 0. They hold only in this process."""
    types = ("" if word == END_OF_CLAUSE else word for word in stream.types)
    words = [word.casefold().strip(string.punctuation) for word in types]
    weights = np.array([hash(word) if word else 0 for word in words], dtype=np.int64)
    hashes = np.zeros(len(stream), dtype=np.int64)

    def add_up(rows: slice) -> None:
        edges = stream.offsets[rows.start : rows.stop + 1]
        filled = np.flatnonzero(np.diff(edges))
        found = weights.take(stream.ids[edges[0] : edges[-1]])
        hashes[rows.start + filled] = np.add.reduceat(found, edges[filled] - edges[0])

    thread_map(add_up, chunks(len(stream), _ROWS_AT_A_TIME))
    return hashes
