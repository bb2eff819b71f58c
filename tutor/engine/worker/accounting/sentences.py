"""Puts an account into plain English. It may hold the learner's own text, which is never markup."""

import math
import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from tutor.engine.model.records import metric_words
from tutor.engine.model.values import excerpt, percent
from tutor.engine.worker.accounting.account import Account, Cause, Instance
from tutor.engine.worker.accounting.inventory import column_changes, shown
from tutor.engine.worker.accounting.patterns import Concentration, crowded_word, unmet_share
from tutor.engine.worker.accounting.tally import share_of
from tutor.engine.worker.run import ArmRun
from tutor.wording import counted

ROOM = 345
"""About five lines of a reveal's box, at 80 columns."""
SHORTEST_QUOTE, LONGEST_QUOTE = 40, 90
NEARLY_ALL = 0.95
"""The share of the answers that one class needs before the words say "collapsed"."""
MOSTLY = 0.9
"""From this share on, an arm's answers are mentioned beside the other arm's collapse."""


def _percent(share: float) -> str:
    return percent(share).text


def _label(name: str) -> str:
    return f"'{excerpt(name, 24)}'"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def counts(account: Account) -> str:
    shared, (first, second) = account.shared, account.names
    if not len(shared):
        return f"{first} and {second} share no labelled test document, so none was fixed or broken."
    tested = counted(shared.documents, "test document")
    if not shared.is_paired:
        tested = f"{counted(shared.documents, 'document')} that both were tested on"
    elif shared.has_repeats:
        # The number of different documents is the size of no split's test part.
        tested = "test documents of every split"
    fixed, broken = shared.fixed, shared.broken
    if not (fixed.any() or broken.any()):
        ours, theirs = (np.array(t.classes)[t.predicted] for t in (shared.first, shared.second))
        if np.array_equal(ours, theirs):
            return f"{first} and {second} gave the same answer for each of the {tested}."
        return f"Of the {tested}, {first} and {second} got the same ones right."
    if shared.has_repeats:
        gained, lost = (_percent(share_of(m)) if m.any() else "none" for m in (fixed, broken))
        return (
            f"In an average split, {second} fixed {gained} of the test documents and broke {lost}."
        )
    gained, lost = (f"{count:,}" if count else "none" for count in shared.counts())
    if any(answer.is_collapse for answer in account.answers):  # That needs the room.
        return f"Of {tested}, {second} fixed {gained} and broke {lost}."
    return f"Of {tested}, {second} fixed {gained} that {first} got wrong, and broke {lost}."


def _is_uneven(account: Account) -> bool:
    """Whether the counts alone, over splits that test each document once, look like a real gap."""
    shared = account.shared
    if shared.has_repeats or len(account.arms[0].splits) == 1:
        return False
    fixed, broken = shared.counts()
    return abs(fixed - broken) > 2 * math.sqrt(fixed + broken)


def standing(account: Account) -> str:
    """What the counts would hide: that the gap is chance, untested, or the other way round."""
    shared = account.shared
    if not (shared.fixed.any() or shared.broken.any()):
        return ""
    if account.verdict is None:
        return "Their splits differ, so there is no verdict."
    metric = account.arms[0].experiment.metric
    name = metric_words(metric)
    if account.winner is None:
        if metric != "accuracy":
            return f"The gap in {name} could be chance."
        if shared.fixed.sum() == shared.broken.sum():
            return "They cancel out."
        if _is_uneven(account):
            return "That looks uneven, but luck in the training documents could explain it."
        return "The difference could be chance."
    if 2 * account.won.sum() <= (shared.fixed | shared.broken).sum():
        how = {"f1": "scores one class", "roc_auc": "scores the order of the documents"}
        reason = how.get(metric, "scores each class")
        return f"{account.names[account.winner]} still leads in {name}, which {reason}."
    return ""


def collapses(account: Account) -> Iterator[str]:
    ours, theirs = account.answers
    both = _collapse("Both", ours)
    if ours.is_collapse and theirs.is_collapse and both == _collapse("Both", theirs):
        yield both
        return
    for name, answer in zip(account.names, account.answers, strict=True):
        if answer.is_collapse:
            yield _collapse(name, answer)
    if ours.name == theirs.name and ours.is_collapse != theirs.is_collapse:
        # Without this, a small difference would sound like a failure of one arm alone.
        name, other = (account.names[1], theirs) if ours.is_collapse else (account.names[0], ours)
        if other.share >= MOSTLY:
            yield f"{name} gave that answer {_percent(other.share)} of the time."


def _collapse(name: str, answer: Concentration) -> str:
    often = "always" if answer.share == 1 else f"{_percent(answer.share)} of the time"
    verb = "collapsed into" if answer.share >= NEARLY_ALL else "favoured"
    return (
        f"{name} {verb} one class: {_label(answer.name)}, {often} "
        f"(true share: {_percent(answer.usual)})."
    )


def kind_of_feature(account: Account, kind: str) -> str:
    first, second = account.names
    arms = account.arms
    hasher = min((0, 1), key=lambda i: getattr(arms[i].features.counter, "n_features", np.inf))
    return {
        "merged": f"tokens that {second} merges",
        "split": f"tokens that only {second} keeps apart",
        "dropped": f"features that {second} lacks",
        "added": f"features that {first} lacks",
        "recut": "tokens that the two cut in different ways",
        "hashed": f"terms that collide in {account.names[hasher]}'s hash buckets",
        "reweighted": "features that both have, but weigh differently",
        "start": "the models' starting weights",
    }[kind]


def won_word(account: Account) -> str:
    """What the tests that only the winner passed are called."""
    return "broken" if account.winner == 0 else "fixed"


def _cause(account: Account, cause: Cause) -> str:
    # Often only a sample of the documents is examined, so the share is given roughly.
    tenths = round(10 * cause.share)
    share = {10: "Nearly all", 5: "About half"}.get(tenths, f"About {tenths} in 10")
    start = f"{share} of the {won_word(account)} ones were decided mainly by "
    start += kind_of_feature(account, cause.kind)
    if cause.features:
        return f"{start}, especially {shown([each.forms for each in cause.features[:3]])}."
    if cause.kind == "hashed":
        # Hashing changes more than the collisions: a model may also smooth the empty buckets.
        return f"{start}. But hashing also changes the number of columns, which can matter too."
    return f"{start}." if cause.kind == "start" else f"{start}; no single one stands out."


def _training_size(arm: ArmRun) -> int:
    return round(float(np.mean([len(train) for train, _ in arm.splits])))


def settings(account: Account) -> Iterator[str]:
    """How the arms differ, other than in their features."""
    (a, b), (first, second) = account.arms, account.names
    if a.data.name != b.data.name:
        sources = [excerpt(arm.data.name.rpartition("/")[2], 30) for arm in (a, b)]
        yield f"{first} learned from {sources[0]}, and {second} from {sources[1]}."
    sizes = _training_size(a), _training_size(b)
    if sizes[0] != sizes[1]:
        yield f"{first} trained on {counted(sizes[0], 'document')}, and {second} on {sizes[1]:,}."
    if a.reads_text and b.reads_text and (sizes[0] != sizes[1] or a.data.name != b.data.name):
        ours, theirs = (_percent(unmet_share(arm)) for arm in (a, b))
        yield f"In one split, {ours} of test tokens were new to {first}, and {theirs} to {second}."
    for name, arm, other in ((first, a, b), (second, b, a)):
        if arm.experiment.fit_on == "all" and other.experiment.fit_on != "all":
            yield f"Only {name} fitted its features on the test documents too."
        if arm.experiment.data.shuffle_labels and not other.experiment.data.shuffle_labels:
            yield f"{name}'s labels were shuffled."
    if a.experiment.seed != b.experiment.seed:
        yield "They have different seeds."
    if a.recipe.key == b.recipe.key and a.point.model.key != b.point.model.key:
        yield "They make their features in the same way, and differ in the model."


def column_sentences(account: Account) -> list[str]:
    a, b = account.arms
    if a.recipe.key == b.recipe.key:
        return []
    changes = column_changes(a, b, account.names)
    texts = [change.text for change in changes]
    # The models of a split have only the columns of its training part, which may be far fewer.
    is_split = any(arm.experiment.fit_on != "all" and not arm.documents.parts for arm in (a, b))
    if is_split and changes[0].kind != "unnamed":
        word, _, rest = texts[0].partition(" ")
        texts[0] = f"In the whole corpus, {word if word in account.names else word.lower()} {rest}"
    return texts


def _lean(account: Account) -> str:
    """That the arm which lost gave one answer far too often, if the winner did so less."""
    if account.winner is None:
        return ""
    answer, other = account.answers[1 - account.winner], account.answers[account.winner]
    if not answer.is_too_common or other.share >= answer.share:
        return ""
    return (
        f"{account.names[1 - account.winner]} answered {_label(answer.name)} "
        f"{_percent(answer.share)} of the time (true share: {_percent(answer.usual)})."
    )


def _concentration(account: Account, verb: str, found: Concentration) -> str:
    return (
        f"Of the {won_word(account)} ones, {_percent(found.share)} {verb} {_label(found.name)}, "
        f"against {_percent(found.usual)} of all."
    )


def class_sentence(account: Account) -> str:
    return _concentration(account, "are", account.crowded) if account.crowded else ""


def telling_word(account: Account) -> Concentration | None:
    """Looked for only where the models have no weights to read."""
    if account.winner is None or account.causes:
        return None
    return crowded_word(account.shared, account.won)


def word_sentence(account: Account, found: Concentration) -> str:
    return _concentration(account, "hold", found)


def quote(account: Account, instance: Instance, length: int) -> str:
    """The document or, if it is long, the part around the word that decided it."""
    if not (instance.text.strip() and any(arm.reads_text for arm in account.arms)):
        return f"document {instance.number:,}"
    found = re.search(rf"(?<!\w){re.escape(instance.word)}(?!\w)", instance.text)
    text = instance.text
    if instance.word and found and found.end() > length - 6 and len(text) > length:
        start = max(0, found.start() - max(0, length - len(instance.word) - 6) // 2)
        text = "..." + text[text.find(" ", start, found.start()) + 1 or start :]
    text = " ".join(text[: 4 * length].split())
    if _width(text) > length:
        text = text[: length - 3]
        while _width(text) > length - 3:
            text = text[:-1]
        whole_words = text.rpartition(" ")[0]
        text = (whole_words if len(whole_words) > 0.7 * len(text) else text) + "..."
    return f'"{text}"'


def example(account: Account, instance: Instance, length: int) -> str:
    right = account.names[instance.answers.index(instance.truth)]
    said = quote(account, instance, length)
    if account.winner is None:
        (first, second), (ours, theirs) = account.names, map(_label, instance.answers)
        return f"On {said}, {first} said {ours} and {second} {theirs}; {right} was right."
    kind = "shuffled" if account.arms[0].experiment.data.shuffle_labels else "true"
    return f"Only {right} gave {said} its {kind} label, {_label(instance.truth)}."


def paragraph(account: Account) -> str:
    """The counts, any collapse and an example, with as much of the rest as there is room for."""
    shared, word = account.shared, telling_word(account)
    said = [counts(account), standing(account), *collapses(account)]
    has_collapse = any(answer.is_collapse for answer in account.answers)
    further = [*settings(account)]
    leading = account.causes[0].kind if account.causes else ""
    # A collapse says more than the shift of weights that goes with it.
    if leading and not (has_collapse and leading in ("reweighted", "start")):
        further.insert(0, _cause(account, account.causes[0]))
    elif word:
        further.insert(0, word_sentence(account, word))
    if not has_collapse:
        further += [_lean(account), class_sentence(account)]
    if not account.causes:
        # A smaller change, told without the largest, would give a wrong picture.
        further += column_sentences(account)[:1]
    chosen = shared.fixed | shared.broken if account.winner is None else account.won
    instances = account.instances(chosen, word=word.name if word else "")
    reserved = _width(example(account, instances[0], SHORTEST_QUOTE)) if instances else 0

    def room() -> int:
        return ROOM - _width(" ".join(filter(None, said))) - reserved

    for place, sentence in enumerate(filter(None, further)):
        if _width(sentence) < room() or (place == 0 and (leading or not has_collapse)):
            said.append(sentence)
    if instances:
        length = min(LONGEST_QUOTE, SHORTEST_QUOTE + max(0, room()))
        said.append(example(account, instances[0], length))
    return " ".join(filter(None, said))
