"""The controls that test the reasons of lessons 11 and 12, against plain scikit-learn."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB

from support.jobs import answer
from tutor.engine.model.records import Data
from tutor.errors import TutorError

VERDICTS = Data(
    texts=("great fun", "fun clever plot", "no fun", "dull dull plot", "dull"),
    labels=("pos", "pos", "neg", "neg", "neg"),
)


def drawn(lengths, repeats=1):
    """Documents of independent words, each said `repeats` times. `lengths` is for each class."""
    chance, words = np.random.default_rng(0), [f"w{number}" for number in range(40)]
    texts, labels = [], []
    for (label, length), slope in zip(lengths.items(), (1, -1), strict=True):
        shares = np.linspace(1, 2, len(words))[::slope]
        for _ in range(200):
            said = chance.choice(words, length, p=shares / shares.sum())
            texts.append(" ".join(np.repeat(said, repeats)))
            labels.append(label)
    return Data(texts=tuple(texts), labels=tuple(labels))


@pytest.mark.parametrize(
    ("arguments", "expected"), [('"neg"', 6), ('"pos", "fun"', 2), ('"pos", "dull"', 0)]
)
def test_a_tally_counts_the_tokens_of_a_class(engine, arguments, expected):
    assert answer(engine, VERDICTS, "count | naive_bayes", f"a.tally({arguments})") == expected


def test_equal_totals_are_the_same_as_weighing_the_documents(engine):
    data = drawn({"neg": 10, "pos": 14})
    counts, labels = CountVectorizer().fit_transform(data.texts), np.array(data.labels)
    scores = []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(counts, labels):
        weights = np.where(labels[train] == "neg", 12 / 10, 12 / 14)
        model = MultinomialNB(alpha=100, fit_prior=False)
        model.fit(counts[train], labels[train], sample_weight=weights)
        scores.append(model.score(counts[test], labels[test]))
    found = answer(engine, data, "count | naive_bayes(alpha=100)", "a.equal_totals_score")
    assert found == pytest.approx(np.mean(scores))


def test_equal_totals_need_smoothing(engine):
    with pytest.raises(TutorError, match="alpha above 0"):
        answer(
            engine,
            drawn({"neg": 10, "pos": 14}),
            "count | naive_bayes(alpha=0)",
            "a.equal_totals_score",
        )


def test_the_main_words_of_the_buckets(engine):
    counts = Counter(" ".join(VERDICTS.texts).split())
    most = Counter()
    for word, count in counts.items():
        (bucket,) = HashingVectorizer(n_features=3).transform([word]).indices
        most[bucket] = max(most[bucket], count)
    found = answer(engine, VERDICTS, "hashing(n_features=3)", "a.main_word_share")
    assert found == pytest.approx(100 * most.total() / counts.total())


def test_mixing_the_tokens_removes_false_certainty(engine):
    data = drawn({"neg": 5, "pos": 5}, repeats=20)
    assert answer(engine, data, "count | naive_bayes", "a.sure_accuracy") < 85
    assert answer(engine, data, "count | naive_bayes", "a.independent_accuracy") > 98


def test_only_whole_counts_can_be_mixed(engine):
    with pytest.raises(TutorError, match="whole counts"):
        answer(engine, drawn({"neg": 5, "pos": 5}), "tfidf | naive_bayes", "a.independent_accuracy")


@pytest.mark.slow
def test_too_much_smoothing_favours_the_class_with_more_tokens(engine):
    def found(probe):
        return answer(engine, "polarity", "lowercase | count | naive_bayes(alpha=100)", probe)

    assert found('a.tally("pos")') > found('a.tally("neg")')
    assert found('a.answer_share("pos")') == pytest.approx(99.4, abs=0.3)
    assert found("a.score") == pytest.approx(0.506, abs=0.003)
    assert found("a.equal_totals_score") == pytest.approx(0.792, abs=0.005)
