"""Judges a whole script by what it does with real documents."""

import dataclasses
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tutor.engine.model.exercises import Examine, Finding, Ruling, script_file
from tutor.engine.worker.judge.guard import Guard, LoadedCode, fault, shortened

if TYPE_CHECKING:
    from tutor.engine.worker.judge.watching import Fitting, Tested, Watcher

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?:e[-+]?\d+)?")
_FEWEST_TESTED = 20
_STRAY_SHARE = 0.25
"""Cleaning can make two texts equal. A test may then seem to share this much with the training."""
_LEAST_FOLLOWED = 0.7
"""The share of a test's rows that must be traced to their documents, for the test to count."""
_MOST_FOLDS = 20
_LOPSIDED = 0.25
"""A label's share of a test is not due to chance if it is this far above its share of the data."""


@dataclasses.dataclass(frozen=True)
class _Printed:
    """A number that was printed, and how far rounding may have moved it."""

    value: float
    rounding: float

    def shows(self, value: float, slack: float = 0) -> bool:
        """Also in per cent. One decimal counts as two, since 0.80 is often printed as 0.8."""
        if abs(self.value - value) <= min(self.rounding, 0.005) + slack + 1e-9:
            return True
        is_share = 0 < abs(value) <= 1 < abs(self.value)
        return is_share and abs(self.value / 100 - value) <= self.rounding / 100 + slack + 1e-9


def _numbers_in(printed: str) -> list[_Printed]:
    lines = [line for line in printed.split("\n") if not line.startswith("Warning:")]
    return [
        _Printed(float(match[0].replace(",", "")), 0.5 * 10.0 ** -len((match[1] or ".")[1:]))
        for match in _NUMBER.finditer("\n".join(lines))
    ]


def _prints_all(printed: str, wanted: str) -> bool:
    """Whether the wanted numbers are among those printed, in order."""
    numbers = iter(_numbers_in(printed))
    return all(
        any(number.shows(each.value, min(each.rounding, 0.0005)) for number in numbers)
        for each in _numbers_in(wanted)
    )


@dataclasses.dataclass(frozen=True)
class _Score:
    """An accuracy that the script could print: of one test, or the mean of several in a row."""

    tests: Sequence["Tested"]
    is_guessed: bool
    """Whether the script changed its texts, so that they were known only by their likeness."""

    @property
    def value(self) -> float:
        return fmean(test.right / len(test.documents) for test in self.tests)

    @property
    def doubt(self) -> float:
        """How far the true value may be from `value`."""
        untraced = fmean(1 - len(test.documents) / test.size for test in self.tests)
        return untraced + (0.02 if self.is_guessed else 0)

    @property
    def size(self) -> int:
        return len({document for test in self.tests for document in test.documents})

    @cached_property
    def leak(self) -> tuple[str, int, int] | None:
        """The last step that was fitted on test documents, on how many, and of how many."""
        for test in self.tests:
            for step, seen in reversed(test.fitted.items()):
                if shared := self._shared(test, seen):
                    return step.name, shared, len(test.documents)
        return None

    def rivals(self, others: Sequence["Tested"]) -> int:
        """How many other models were tested on its documents. A baseline does not count."""
        settings = {
            other.settings
            for other in others
            for test in self.tests
            if not other.is_baseline
            and other.settings != test.settings
            and self._shared(test, other.unseen)
        }
        return len(settings)

    def _shared(self, test: "Tested", documents: Set[int]) -> int:
        shared = len(documents & set(test.documents))
        is_stray = self.is_guessed and shared <= _STRAY_SHARE * len(test.documents)
        return 0 if is_stray else shared


def _loops(tests: Sequence["Tested"]) -> Iterator["Tested"]:
    """Each loop in which one model labels a document or a batch at a time, as a single test."""
    calls: defaultdict[Hashable, list[Tested]] = defaultdict(list)
    for test in tests:
        is_training = len(test.unseen) < len(set(test.documents))
        calls[frozenset(test.fitted.items()), test.earlier_fits, is_training].append(test)
    for whole, *others in calls.values():
        if not others or others[0].size != whole.size:
            continue
        for call in others:
            if set(call.documents).isdisjoint(whole.documents):
                whole = dataclasses.replace(
                    whole,
                    size=whole.size + call.size,
                    documents=whole.documents + call.documents,
                    right=whole.right + call.right,
                )
        yield whole


def _scores(watcher: "Watcher", all_tests: Sequence["Tested"]) -> Iterator[_Score]:
    tests = [
        each
        for each in all_tests
        if len(each.documents) > _LEAST_FOLLOWED * each.size and not each.is_baseline
    ]
    for start, first in enumerate(tests):
        folds: list[Tested] = []
        # A loop may also score each fold's training part, which is of another size.
        for test in tests[start:]:
            if test.model == first.model and abs(test.size - first.size) <= 1:
                folds.append(test)
                if (score := _Score(tuple(folds), watcher.has_guessed)).size >= _FEWEST_TESTED:
                    yield score
                if len(folds) == _MOST_FOLDS:
                    break


def _final_test(watcher: "Watcher") -> "Tested | None":
    """The last one on documents that no earlier fit saw. Other tests may only guide a choice."""
    for test in reversed(watcher.tests):
        tested, earlier = set(test.documents), watcher.fits[: test.earlier_fits]
        if len(tested) >= _FEWEST_TESTED and all(tested.isdisjoint(f.documents) for f in earlier):
            return test
    return None


@dataclasses.dataclass(frozen=True)
class _Outcome:
    ruling: Ruling
    cause: str = ""
    """What tells this failure from others with the same finding."""
    printed: str = ""

    def is_like(self, other: "_Outcome") -> bool:
        if (self.ruling.finding, self.cause) != (other.ruling.finding, other.cause):
            return False
        if self.ruling.finding != "differs":
            return True
        return bool(_numbers_in(other.printed)) and _prints_all(self.printed, other.printed)


class _FailedError(Exception):
    def __init__(self, outcome: _Outcome) -> None:
        self.outcome = outcome


def judge_script(request: Examine, guard: Guard) -> Ruling:
    hearing = _ScriptHearing(request, guard)
    outcome = hearing.outcome(request.code)
    if outcome.ruling.passed:
        return outcome.ruling
    guard.settle(outcome.ruling)
    for number, mistake in enumerate(request.rubric.wrong, 1):
        if outcome.is_like(hearing.outcome(mistake.code, f"wrong solution {number}")):
            return replace(outcome.ruling, advice=mistake.message)
    return outcome.ruling


class _ScriptHearing:
    def __init__(self, request: Examine, guard: Guard) -> None:
        assert request.rubric.script
        self._guard, self._rules = guard, request.rubric.script
        self._reference = request.rubric.reference
        self._texts, self._labels = list(request.texts), list(request.labels)
        self._expected: dict[int, str] = {}
        self._printed = ""
        self._watcher: Watcher | None = None
        if set(self._rules.checks) != {"same_numbers"}:
            from tutor.engine.worker.judge import watching

            self._watcher = watching.Watcher(self._texts)

    def outcome(self, code: str, role: str = "") -> _Outcome:
        checks, said = self._rules.checks, []
        try:
            printed = self._run(code, role, self._texts, self._labels)
            if self._watcher:
                score, fits = self._honest_score(self._watcher), self._watcher.fits
                final = _final_test(self._watcher) or score.tests[0]
                said.append("It tests on documents that nothing was fitted on.")
            if "true_score" in checks:
                said.append("The accuracy that it prints is the true one.")
                self._check_level(score)
            if "same_numbers" in checks:
                said.append("It prints the right numbers, also on other documents.")
                self._check_numbers(code, role)
            if self._watcher:
                self._check_handwork(code, role, final, fits)
                self._printed = printed
            if "true_score" in checks:
                self._check_shuffled(code, role)
        except _FailedError as failure:
            return failure.outcome
        message = " ".join(["Your script works.", *said])
        return _Outcome(Ruling(finding="passed", message=message, printed=shortened(printed)))

    def _run(self, code: str, role: str, texts: list[str], labels: list[str]) -> str:
        given = {"texts": texts, "labels": labels}
        if self._rules.file:
            Path(self._rules.file).write_bytes(script_file(texts, labels))
        if self._watcher:
            self._watcher.begin(labels + self._labels[len(labels) :])
        ran = LoadedCode(self._guard, code, role).start({} if self._rules.file else given)
        if ran.failure and role == "reference":
            raise fault(role, ran.failure)
        if ran.failure:
            ruling = replace(ran.failure, printed=shortened(ran.printed))
            raise _FailedError(_Outcome(ruling, ran.failure.error))
        if role != "reference":
            self._printed = ran.printed
        return ran.printed

    def _failed(self, finding: Finding, message: str, cause: str = "") -> _FailedError:
        ruling = Ruling(finding=finding, message=message, printed=shortened(self._printed))
        return _FailedError(_Outcome(ruling, cause, self._printed))

    def _check_numbers(self, code: str, role: str) -> None:
        self._compare(len(self._texts), "Your script does not print the expected numbers.")
        size = len(self._texts) * 9 // 10
        self._run(code, role, self._texts[:size], self._labels[:size])
        self._compare(
            size,
            f"Your script is right on all the documents, but not on the first {size:,}. "
            "Work every number out from the data.",
        )

    def _compare(self, size: int, message: str) -> None:
        if size not in self._expected:
            data = self._texts[:size], self._labels[:size]
            self._expected[size] = self._run(self._reference, "reference", *data)
            if not _numbers_in(self._expected[size]):
                raise fault("reference", Ruling(finding="error", message="It prints no number."))
        if not _prints_all(self._printed, self._expected[size]):
            ruling = Ruling(
                finding="differs",
                message=message,
                got=shortened(self._printed) or "(nothing)",
                expected=shortened(self._expected[size]),
            )
            raise _FailedError(_Outcome(ruling, str(size), self._printed))

    def _honest_score(self, watcher: "Watcher", occasion: str = "") -> _Score:
        """A score on unseen documents. If the rules ask for it, it is one that was printed."""
        tests = [*watcher.tests, *_loops(watcher.tests)]
        scores = list(_scores(watcher, tests))
        if not scores and any(test.size >= _FEWEST_TESTED for test in tests):
            raise self._failed(
                "untested",
                f"{occasion}The check cannot tell which documents your model is tested on. Give "
                "the texts to a vectorizer of scikit-learn's, and its rows to the model.",
                "untraced",
            )
        if not scores:
            raise self._failed(
                "untested",
                f"{occasion}Your script does not test a scikit-learn model on {_FEWEST_TESTED} or "
                "more of the documents. Keep some apart, fit on the others, and then call predict "
                "or score. A search's best_score_ is no test, since it chose the winner.",
            )
        numbers = _numbers_in(self._printed)
        printed = [each for each in scores if any(n.shows(each.value, each.doubt) for n in numbers)]
        wanted = printed if "true_score" in self._rules.checks else scores
        if unseen := [each for each in wanted if not each.leak]:
            return self._unchosen(unseen, tests, occasion)
        unprinted = [each for each in scores if not each.leak]
        if unprinted and not printed:
            true = max(unprinted, key=lambda score: score.size)
            raise self._failed(
                "false_score",
                f"{occasion}Your model's accuracy on its test documents is {true.value:.3f}, but "
                "your script does not print that. Print it with two decimals or more.",
                occasion,
            )
        leak = min(printed or scores, key=lambda score: score.size).leak
        assert leak
        name, shared, size = leak
        raise self._failed(
            "leak",
            f"{name} was fitted on {shared:,} of the {size:,} documents that the model is tested "
            "on, so the test is not fair. Fit every step on the training documents only, and "
            "score the model on the others.",
            name,
        )

    def _unchosen(self, scores: list[_Score], tests: list["Tested"], occasion: str) -> _Score:
        """The score on the most documents, of those that did not help to choose a model."""
        scores = sorted(scores, key=lambda score: (score.size, score.value), reverse=True)
        for score in scores:
            if "one_model" not in self._rules.checks or not score.rivals(tests):
                return score
        raise self._failed(
            "leak",
            f"{occasion}{scores[0].rivals(tests) + 1} different models were scored on the same "
            "test documents. The best of several scores is partly luck. Choose with the training "
            "documents, as GridSearchCV does. Then test only the winner, and print its accuracy.",
            "chosen",
        )

    def _check_handwork(self, code: str, role: str, test: "Tested", fits: list["Fitting"]) -> None:
        """Finds fitting done by hand: other test texts must not change what the model is given."""
        assert self._watcher
        printed, tested = self._printed, set(test.documents)
        changed = self._fits_with(code, role, self._watcher.disguised(test.documents))
        suspects = [
            number
            for number, (old, new) in enumerate(
                zip(fits[: test.earlier_fits], changed, strict=False)
            )
            if tested.isdisjoint(old.documents)
            and old.has_documents_of(new)
            and old.digest != new.digest
        ]
        # A script whose own random numbers are not seeded differs on every run.
        if suspects and self._fits_with(code, role, self._texts) == fits:
            self._printed = printed
            raise self._failed(
                "leak",
                "Your script was run again with other words in the test documents, and that "
                "changed what the model learns from. Is a vocabulary or a word count made from all "
                "the texts? Split first, and make it from the training texts only.",
                "handwork",
            )

    def _fits_with(self, code: str, role: str, texts: list[str]) -> list["Fitting"]:
        assert self._watcher
        with suppress(_FailedError):  # A right script may fail on texts with no known word.
            self._run(code, role, texts, self._labels)
        return self._watcher.fits

    def _check_level(self, score: _Score) -> None:
        if score.value + score.doubt < self._rules.at_least:
            raise self._failed(
                "low_score",
                f"The test is fair, but the accuracy is {score.value:.3f}, and the task asks for "
                f"{self._rules.at_least:g} or more. {self._why_low(score)}",
            )

    def _why_low(self, score: _Score) -> str:
        tested = Counter(self._labels[document] for document in score.tests[0].documents)
        ((label, count),) = tested.most_common(1)
        if count / tested.total() > self._labels.count(label) / len(self._labels) + _LOPSIDED:
            return (
                f"{count:,} of the {tested.total():,} test documents have the same label. Is the "
                "data sorted by label? Shuffle it before you split, as train_test_split does."
            )
        return (
            "Check that each text keeps its own label, and that enough documents and columns are "
            "left to learn from."
        )

    def _check_shuffled(self, code: str, role: str) -> None:
        """With the labels shuffled, an honest script can do no better than chance."""
        assert self._watcher
        occasion = "Your script was run again with the labels shuffled. "
        labels = random.Random(0).sample(self._labels, len(self._labels))
        self._run(code, role, self._texts, labels)
        score = self._honest_score(self._watcher, occasion)
        chance = max(Counter(labels).values()) / len(labels)
        if score.value > chance + 3.5 * math.sqrt(0.25 / score.size):
            raise self._failed(
                "leak",
                f"{occasion}There was nothing to learn, but it still scored {score.value:.3f}, "
                f"where guessing gives {chance:.3f}. So the test labels reach the model.",
                occasion,
            )
