"""An account in full: as a figure for the details, and as plain data for an export."""

from collections.abc import Iterator
from typing import Any

from tutor.engine.model.figures import Lines
from tutor.engine.model.values import percent
from tutor.engine.worker.accounting import sentences
from tutor.engine.worker.accounting.account import Account
from tutor.engine.worker.accounting.inventory import shown
from tutor.engine.worker.accounting.meanings import plain
from tutor.engine.worker.accounting.tally import share_of
from tutor.wording import counted, quoted

FEATURES, EXAMPLES, QUOTE = 8, 2, 110


def record(account: Account) -> dict[str, Any]:
    shared = account.shared
    fixed, broken = shared.counts()
    answers = zip(account.names, account.answers, strict=True)
    return {
        "documents": shared.documents,
        "fixed": fixed,
        "broken": broken,
        "fixed_share": share_of(shared.fixed),
        "broken_share": share_of(shared.broken),
        "collapsed": {name.lower(): each.name for name, each in answers if each.is_collapse},
        "causes": [
            {
                "kind": cause.kind,
                "share": cause.share,
                "features": [[*map(plain, each.forms)] for each in cause.features[:FEATURES]],
            }
            for cause in account.causes
        ],
    }


def _lines(account: Account) -> Iterator[tuple[str, str]]:
    shared, word = account.shared, sentences.telling_word(account)
    yield "counts", f"{sentences.counts(account)} {sentences.standing(account)}".strip()
    for cause in account.causes:
        text = f"{percent(cause.share).text}: {sentences.kind_of_feature(account, cause.kind)}"
        terms = shown([each.forms for each in cause.features[:FEATURES]])
        yield "decided", f"{text}, especially {terms}." if terms else f"{text}."
    if word:
        yield "word", sentences.word_sentence(account, word)
    if text := sentences.class_sentence(account):
        yield "class", text
    for name, answer in zip(account.names, account.answers, strict=True):
        share, usual = percent(answer.share).text, percent(answer.usual).text
        text = f"{quoted(answer.name)} most often: {share} of the time; its true share is {usual}."
        if answer.is_collapse:
            text += " It collapsed: it seldom gave any other label."
        yield f"{name} said", text
    if differences := [*sentences.settings(account), *sentences.column_sentences(account)]:
        yield "changes", " ".join(differences)
    for head, chosen, wrong in (("fixed", shared.fixed, 0), ("broken", shared.broken, 1)):
        for each in account.instances(chosen, EXAMPLES):
            said = f"{account.names[wrong]} said {quoted(each.answers[wrong])}"
            document = sentences.quote(account, each, QUOTE)
            yield head, f"{document} is {quoted(each.truth)}; {said}."


def figure(account: Account) -> Lines:
    first, second = account.names
    note = f"Fixed: {first} was wrong and {second} right. Broken: the other way round."
    if found := account.decisions:
        won = sentences.won_word(account)
        note += (
            f" Decided: where the models' weights differed most, in {len(found.kinds):,} {won} "
            f"answers from {counted(found.splits, 'split')}."
        )
    return Lines(tuple(_lines(account)), title=f"What changed from {first} to {second}", note=note)
