"""Which test documents hold a word, or a form that an arm never met in training."""

import re

import numpy as np

from tutor.engine.worker.accounting.tally import ArmTests, Mask, SharedTests
from tutor.engine.worker.accounting.vocabulary import destinations_of
from tutor.engine.worker.text import chain
from tutor.errors import TutorError


def holds_word(tests: ArmTests, words: list[str]) -> Mask:
    """Whether each test's text has one of these words or phrases, in any case."""
    if not words or not all(word.strip() for word in words):
        raise TutorError('Name the words to look for, as in: fixed_with("not")')
    choices = "|".join(map(re.escape, words))
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
    texts = tests.arm.documents.texts
    rows, places = np.unique(tests.rows, return_inverse=True)
    found = [pattern.search(texts[row]) is not None for row in rows.tolist()]
    return np.array(found, dtype=bool)[places]


def holds_unseen_form(shared: SharedTests) -> Mask:
    """Whether each test has a word that only the second arm met in training, in some form."""
    from tutor.engine.worker.text.terms import word_terms

    a, b = shared.first.arm, shared.second.arm
    found = np.zeros(len(shared), dtype=bool)
    if not (a.reads_text and b.reads_text):
        return found
    destinations = destinations_of(a, b, with_test_set=True)
    splits = np.stack([shared.first.splits, shared.second.splits], axis=1)
    for ours, theirs in np.unique(splits, axis=0).tolist():
        train, other_train = a.splits[ours][0], b.splits[theirs][0]
        stream = chain.token_stream(b.recipe.techniques, b.documents, other_train)
        known = {stream.types[i] for i in np.flatnonzero(stream.counts(other_train)).tolist()}
        terms = word_terms(a.recipe.techniques, a.documents, train)
        is_new = np.bincount(terms.counts[train].indices, minlength=len(terms.grams)) == 0
        is_read = np.array([destinations.get(word, (word,))[0] in known for word in terms.names()])
        uses = terms.counts @ (is_new & is_read).astype(np.int32)
        chosen = (shared.first.splits == ours) & (shared.second.splits == theirs)
        found[chosen] = uses[shared.first.rows[chosen]] > 0
    return found
