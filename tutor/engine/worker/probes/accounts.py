"""The computed account of a comparison, and its parts as numbers."""

from typing import Any

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Value
from tutor.engine.model.values import percent, whole
from tutor.engine.worker.accounting import details, sentences
from tutor.engine.worker.accounting.account import Account
from tutor.engine.worker.accounting.holding import holds_unseen_form, holds_word
from tutor.engine.worker.accounting.inventory import Names, column_changes
from tutor.engine.worker.accounting.tally import SharedTests, share_of, tally, tests_of
from tutor.engine.worker.run import ArmRun, Run
from tutor.errors import TutorError, UnknownNameError
from tutor.probe_api import Probe


def _against_first(run: Run, arm: str) -> tuple[ArmRun, ArmRun, Names]:
    first, _ = run.pair
    others = {each.name: each for each in run.arms[1:]}
    if arm not in others:
        raise UnknownNameError("arm", arm, others, "to set against arm a")
    return first, others[arm], ("A", arm.upper())


def _told(found: Account) -> Value:
    text = sentences.paragraph(found)
    return Value({"text": text, **details.record(found)}, text)


def account(run: Run, arm: str = "b") -> Value:
    """What that arm fixed and broke against A, which features decided it, and one example."""
    return _told(Account(*_against_first(run, arm)))


def account_between(arm: ArmRun, over: str, values: tuple[Any, Any]) -> Value:
    """The account of one arm at two values of a setting. It calls the first A, and the second B."""
    first, second = (arm.run.vary({over: value}).arms[arm.index] for value in values)
    return _told(Account(first, second, ("A", "B")))


def account_details(run: Run, arm: str = "b") -> Lines:
    """The account in full: the counts, the deciding features, each arm's answers, and examples."""
    return details.figure(Account(*_against_first(run, arm)))


def features_account(run: Run, arm: str = "b") -> Value:
    """Which columns merged, vanished or appeared from A to that arm, with examples."""
    changes = column_changes(*_against_first(run, arm))
    text = " ".join(change.text for change in changes)
    found = [{"kind": c.kind, "columns": c.columns, "examples": c.examples} for c in changes]
    return Value({"text": text, "changes": found}, text)


def _shared_tests(run: Run) -> SharedTests:
    if not len(found := tally(*run.pair)):
        raise TutorError("Arms a and b have no test document in common, so none can be compared.")
    return found


def fixed(run: Run) -> Value:
    """How many distinct test documents B got right more often than A."""
    return whole(_shared_tests(run).counts()[0])


def broken(run: Run) -> Value:
    """How many distinct test documents A got right more often than B."""
    return whole(_shared_tests(run).counts()[1])


def fixed_share(run: Run) -> Value:
    """The share of the test documents that A got wrong and B right, in an average split."""
    return percent(share_of(_shared_tests(run).fixed))


def broken_share(run: Run) -> Value:
    """The share of the test documents that A got right and B wrong, in an average split."""
    return percent(share_of(_shared_tests(run).broken))


def _listed(words: str | list[str]) -> list[str]:
    return [words] if isinstance(words, str) else words


def fixed_with(run: Run, words: str | list[str]) -> Value:
    """The share of the fixed documents whose text holds that word, or one of those words."""
    found = _shared_tests(run)
    return percent(share_of(holds_word(found.first.only(found.fixed), _listed(words))))


def broken_with(run: Run, words: str | list[str]) -> Value:
    """The share of the broken documents whose text holds that word, or one of those words."""
    found = _shared_tests(run)
    return percent(share_of(holds_word(found.first.only(found.broken), _listed(words))))


def tested_with(run: Run, words: str | list[str]) -> Value:
    """The share of all test documents that hold that word, or one of those words: a control."""
    return percent(share_of(holds_word(_shared_tests(run).first, _listed(words))))


def fixed_unseen(run: Run) -> Value:
    """The share of the fixed documents with a form that A never met in training, but B can read."""
    found = _shared_tests(run)
    return percent(share_of(holds_unseen_form(found)[found.fixed]))


def broken_unseen(run: Run) -> Value:
    """The share of the broken documents with a form that A never trained on, but B can read."""
    found = _shared_tests(run)
    return percent(share_of(holds_unseen_form(found)[found.broken]))


def tested_unseen(run: Run) -> Value:
    """The share of all test documents with a form that A never trained on, but B can read."""
    return percent(share_of(holds_unseen_form(_shared_tests(run))))


def answer_share(arm: ArmRun, label: str | None = None) -> Value:
    """The share of its test answers that name that class; by default, its commonest answer."""
    tests = tests_of(arm)
    shares = np.bincount(tests.predicted, minlength=len(tests.classes)) / len(tests.predicted)
    if label is None:
        return percent(shares.max())
    if label not in tests.classes:
        raise UnknownNameError("class", label, tests.classes)
    return percent(shares[tests.classes.index(label)])


@hookimpl
def register_probes() -> list[Probe]:
    by_word = (fixed_with, broken_with, tested_with)
    shares = (fixed_share, broken_share, fixed_unseen, broken_unseen, tested_unseen, answer_share)
    return [
        Probe(account, "splits"),
        Probe(account_between, "splits"),
        Probe(account_details, "splits"),
        Probe(features_account, "features", seed=False),
        Probe(fixed, "splits", unit="count"),
        Probe(broken, "splits", unit="count"),
        *(Probe(each, "splits", unit="percent") for each in shares),
        *(
            Probe(each, "splits", unit="percent", example_options={"words": "not"})
            for each in by_word
        ),
    ]
