"""Gathers what was observed about two arms. `sentences` puts it into words."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from tutor.engine.worker.accounting.deciding import Decider, Decisions, decisions
from tutor.engine.worker.accounting.inventory import Names
from tutor.engine.worker.accounting.meanings import plain
from tutor.engine.worker.accounting.patterns import Concentration, commonest_answer, crowded_class
from tutor.engine.worker.accounting.tally import Mask, tally, tests_of
from tutor.engine.worker.run import ArmRun, compare

WORTH_NAMING = 0.25
"""A change in the columns leads the account if it decided this share of the won documents."""
EASY_LENGTH = 45
"""An example is best if it has about this many characters."""
_COARSE = re.compile(
    r"\b(?:sex|porn|rap(?:e|ist|ing)|fuck|shit|bitch|cunt|dick|cock\b|penis|vagina|orgasm|horny"
    r"|masturbat|erotic|nude|naked|slut|whore|nigg|fag|suicid|breast|prostitut|condom\b)",
    re.IGNORECASE,
)
"""Examples are shown in classrooms, so a document with such an English word comes last."""


@dataclass(frozen=True)
class Cause:
    kind: str
    share: float
    """Of the won documents that were examined."""
    features: list[Decider]


@dataclass(frozen=True)
class Instance:
    """A document on which the arms disagree."""

    number: int
    """From 1. The documents of a fixed test set are numbered by themselves."""
    text: str
    truth: str
    answers: tuple[str, str]
    word: str = ""
    """What decided it, as the text spells it."""


class Account:
    def __init__(self, a: ArmRun, b: ArmRun, names: Names) -> None:
        self.arms, self.names, self.shared = (a, b), names, tally(a, b)

    @cached_property
    def verdict(self) -> str | None:
        """`a`, `b` or `too_close`. Arms that were tested on different splits have none."""
        return compare(*self.arms).verdict if self.shared.is_paired else None

    @property
    def winner(self) -> int | None:
        return {"a": 0, "b": 1}.get(self.verdict or "")

    @property
    def won(self) -> Mask:
        """The tests that only the winner passed."""
        return self.shared.broken if self.winner == 0 else self.shared.fixed

    @cached_property
    def answers(self) -> list[Concentration]:
        return [commonest_answer(tests_of(arm)) for arm in self.arms]

    @cached_property
    def crowded(self) -> Concentration | None:
        return None if self.winner is None else crowded_class(self.shared, self.won)

    @cached_property
    def decisions(self) -> Decisions | None:
        """Only a gap that is more than chance has anything to explain."""
        return None if self.winner is None else decisions(self.shared, self.winner)

    @cached_property
    def causes(self) -> list[Cause]:
        """The leading one comes first. Weights always shift, so a change of columns says more."""
        if (found := self.decisions) is None:
            return []
        causes = [
            Cause(kind, count / len(found.kinds), [d for d in found.steady if d.kind == kind])
            for kind, count in Counter(found.kinds.values()).most_common()
        ]
        leading = [
            cause
            for cause in causes
            if cause.kind not in ("reweighted", "start") and cause.share >= WORTH_NAMING
        ]
        return [*leading, *(cause for cause in causes if cause not in leading)]

    def instances(self, chosen: Mask, count: int = 1, word: str = "") -> list[Instance]:
        """Of those tests, the documents that show the leading cause, or that word, most briefly."""
        first, second = self.shared.first, self.shared.second
        texts, truth = first.arm.documents.texts, first.truth
        deciders = self.decisions.deciders if self.decisions else {}
        cause = self.causes[0] if self.causes else Cause("", 0, [])
        named = {spelling for each in cause.features[:3] for spelling in each.spellings}
        tests = np.flatnonzero(chosen)
        # A document that went both ways in different splits is an example of neither.
        gains = self.shared.gains()[first.rows[tests]]
        is_clear = np.where(self.shared.fixed[tests], gains > 0, gains < 0)
        rows = dict(zip(tests.tolist(), first.rows[tests].tolist(), strict=True))

        # An arm that always gives one answer is right about that class without having learned it.
        unearned = {answer.name for answer in self.answers if answer.is_collapse}
        usual = self.crowded.name if self.crowded and self.crowded.share > 0.5 else None

        def rank(test: int) -> tuple[bool, bool, bool, int]:
            label = first.classes[truth[test]]
            is_odd = label in unearned or usual not in (None, label)
            text, decider = texts[rows[test]], deciders.get(test)
            distance = abs(len(text) - EASY_LENGTH)
            if decider is None or decider.kind != cause.kind:
                return is_odd, True, not (word and word.lower() in text.lower()), distance
            return is_odd, False, named.isdisjoint(decider.spellings), distance

        found: dict[int, Instance] = {}
        before = len(first.arm.data) if first.arm.documents.parts else 0
        best = sorted(tests[is_clear].tolist(), key=rank)
        decent = (test for test in best if not _COARSE.search(texts[rows[test]]))
        for test in chain(decent, best):
            if len(found) == count:
                break
            row, decider = rows[test], deciders.get(test)
            answers = first.classes[first.predicted[test]], second.classes[second.predicted[test]]
            spelt = _spelt(texts[row], decider.spellings if decider else (word,))
            label = first.classes[truth[test]]
            found.setdefault(row, Instance(row - before + 1, texts[row], label, answers, spelt))
        return list(found.values())


def _spelt(text: str, spellings: tuple[str, ...]) -> str:
    for spelling in filter(None, map(plain, spellings)):
        if found := re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", text, re.IGNORECASE):
            return found[0]
    return ""
