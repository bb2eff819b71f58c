"""The probes of pieces, typos and languages, against SentencePiece and plain scikit-learn."""

import random
import re
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus, job
from support.reference import plain_bpe
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor_plugins.datasets.udhr import udhr
from tutor_plugins.probes.damage import with_typos
from tutor_plugins.techniques import _merges
from tutor_plugins.techniques.bpe import bpe

DATA = Data("sentences", sample=300)
SETTINGS = {"model": "naive_bayes", "split": "kfold(2)", "duplicates": "keep"}
PIECES = "bpe(vocab_size=200) | count"


def plain_words(texts):
    return CountVectorizer(lowercase=False).build_analyzer()


def folds(engine):
    texts, labels = (np.array(each, dtype=object) for each in corpus(engine, DATA))
    for train, test in StratifiedKFold(2, shuffle=True, random_state=0).split(texts, labels):
        yield texts[train], labels[train], texts[test], labels[test]


def paragraphs(language):
    found = udhr()
    return [
        text for text, label in zip(found.texts, found.labels, strict=True) if label == language
    ]


@pytest.mark.parametrize("language", ["english", "finnish", "hindi", "chinese", "thai"])
def test_the_merges_end_in_the_tokens_of_sentencepiece(language):
    texts = paragraphs(language)
    tokenizer = bpe(texts[:40], 600)
    numbers, known = _merges.merge_numbers(tokenizer), set("".join(texts[:40]))
    words = {word for text in texts for word in text.split() if set(word) <= known}
    assert len(numbers) > 100
    for word in words:
        assert _merges.joined(_merges.characters(word), numbers) == tokenizer(word)


def test_each_listed_merge_is_the_commonest_pair_at_its_moment(engine):
    texts, _ = corpus(engine, DATA)
    words = Counter(("▁", *word) for text in texts for word in text.split())
    table = answer(engine, DATA, PIECES, "a.merge_table(20)")
    assert len(table.rows) == 20
    for _, pair, piece, times in table.rows:
        pairs = Counter()
        for word, total in words.items():
            for each in pairwise(word):
                pairs[each] += total
        left, right = pair.split(" + ")
        assert piece == left + right
        assert pairs[left, right] == int(times.replace(",", "")) == max(pairs.values())
        apart = re.compile(rf"(?<!\S){re.escape(left)} {re.escape(right)}(?!\S)")
        words = {tuple(apart.sub(piece, " ".join(word)).split()): n for word, n in words.items()}


def test_a_word_and_a_trace_show_the_merges_one_at_a_time(engine):
    texts, pipeline = ["hug hug hug hugs", "mug mug bug"], "lowercase | bpe(vocab_size=11) | count"
    probes = 'a.merge_steps("Hugs")', 'a.trace("Hugs")', "a.merge_total", "a.merged_piece(1)"
    steps, trace, total, first = engine.run(job(texts, pipeline, *probes)).answers.values()
    assert (total.value, first.value) == (3, "ug")
    assert steps.lines[:2] == (("characters", "▁ h u g s"), ("merge 1: u + g", "▁ h ug s"))
    assert [line[1] for line in trace.lines[2:]] == [line[1] for line in steps.lines]
    assert steps.lines[-1][1] == "▁hug s" == " ".join(plain_bpe(texts, 11)("hugs"))
    assert [line[0] for line in trace.lines[2:]] == [
        "characters",
        "to merge 1",
        "to merge 2",
        "bpe",
    ]


def test_a_long_trace_shows_what_smaller_vocabularies_give(engine):
    texts, _ = corpus(engine, DATA)
    sentence = "the story is interesting"
    lines = answer(engine, DATA, PIECES, f'a.trace("{sentence}")').lines
    unmerged = 200 - answer(engine, DATA, PIECES, "a.merge_total")
    assert len(lines) == 5
    for label, shown in lines[2:4]:
        size = unmerged + int(label.removeprefix("to merge "))
        assert shown.split() == plain_bpe(texts, size)(sentence)


def test_pieces_per_word(engine):
    texts, _ = corpus(engine, DATA)
    cut = plain_bpe(texts)
    expected = sum(len(cut(text)) for text in texts) / sum(len(text.split()) for text in texts)
    assert answer(engine, DATA, PIECES, "a.pieces_per_word") == pytest.approx(expected)
    assert answer(engine, DATA, PIECES, "piece_bars").bars[0].value == pytest.approx(expected)


@pytest.mark.parametrize(("pipeline", "learn"), [("count", plain_words), (PIECES, plain_bpe)])
def test_unknown_tokens_are_those_that_training_lacks(engine, pipeline, learn):
    train, _, test, _ = next(folds(engine))
    cut = learn(train)
    known = CountVectorizer(analyzer=cut).fit(train).vocabulary_
    tested = [token for text in test for token in cut(text)]
    unknown = Counter(token for token in tested if token not in known)
    probes = "a.unknown_share", "a.unknown_tokens(1)", "unknown_bars"
    share, commonest, bars = engine.run(job(DATA, pipeline, *probes, **SETTINGS)).answers.values()
    assert share.value == bars.bars[0].value == pytest.approx(100 * unknown.total() / len(tested))
    assert unknown[commonest.value[0]] == max(unknown.values())


@pytest.mark.parametrize(("pipeline", "learn"), [("count", plain_words), (PIECES, plain_bpe)])
@pytest.mark.parametrize(
    ("probe", "figure", "damage"),
    [
        ("a.typo_score(0.8)", "typo_bars(0.8)", lambda text: with_typos(text, 0.8, 0)),
        ("a.short_score(20)", "short_bars(20)", lambda text: text[:20]),
    ],
)
def test_only_the_test_part_is_damaged(engine, pipeline, learn, probe, figure, damage):
    scores = []
    for train, labels, test, truth in folds(engine):
        plain = make_pipeline(CountVectorizer(analyzer=learn(train)), MultinomialNB())
        scores.append(plain.fit(train, labels).score([*map(damage, test)], truth))
    found, bars = engine.run(job(DATA, pipeline, probe, figure, **SETTINGS)).answers.values()
    assert found.value == bars.bars[0].value == pytest.approx(np.mean(scores))
    assert found.noise > 0


@pytest.mark.parametrize(
    "settings", [{}, {"fit_on": "all"}, {"test_data": Data("pros_cons", sample=50)}]
)
def test_without_typos_the_score_is_the_usual_one(engine, settings):
    probes = "a.typo_score(0)", "a.score"
    asked = job(DATA, "hapax | tfidf", *probes, **SETTINGS, **settings)
    undamaged, usual = engine.run(asked).answers.values()
    assert undamaged.value == pytest.approx(usual.value)


@pytest.mark.parametrize("letters", ["abcdefghij", "कतबरसािीेो", "กนมรสิีุ่้"])
def test_a_typo_swaps_two_inner_neighbours_of_a_longer_word(letters):
    chance = random.Random(0)
    words = ["".join(chance.sample(letters, chance.randint(2, 9))) for _ in range(2000)]
    changed = 0
    for word, typed in zip(words, with_typos(" ".join(words), 0.5, 0).split(), strict=True):
        if places := [i for i in range(len(word)) if word[i] != typed[i]]:
            first, second = places
            assert len(word) >= 5 and 0 < first == second - 1 < len(word) - 2
            assert sorted(word) == sorted(typed)
            changed += 1
    assert changed / sum(len(word) >= 5 for word in words) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("language", ["english", "finnish", "hindi", "chinese"])
def test_each_language_is_counted_as_scikit_learn_counts_it(engine, language):
    def letters(texts):
        return sum(unicodedata.category(each)[0] in "LM" for text in texts for each in text)

    texts, plain = paragraphs(language), CountVectorizer()
    counts = np.asarray(plain.fit_transform(texts).sum(axis=0)).ravel()
    tokens = [token for text in texts for token in plain.build_analyzer()(text)]
    english = CountVectorizer().fit_transform(paragraphs("english")).sum()
    expected = {
        f'a.class_tokens("{language}")': counts.sum(),
        f'a.class_types("{language}")': len(counts),
        f'a.class_hapax_share("{language}")': 100 * (counts == 1).sum() / counts.sum(),
        f'a.letters_kept("{language}")': 100 * letters(tokens) / letters(texts),
        f'a.token_ratio("{language}", "english")': counts.sum() / english,
    }
    result = engine.run(job("udhr", "lowercase | regex | count", *expected))
    assert {probe: result.value(probe) for probe in expected} == pytest.approx(expected)


@pytest.mark.parametrize("text", ["not good", "12 34"])
def test_no_share_of_letters_is_given_where_a_step_writes_its_own_or_there_are_none(engine, text):
    data = Data(texts=(text, "other"), labels=("x", "y"))
    assert answer(engine, data, "negation | count", 'a.letters_kept("x")') is None


def test_the_figures_of_languages(engine):
    data = Data(texts=("a big dog", "big cat", "ein Hund"), labels=("en", "en", "de"))
    probes = "a.token_table", 'a.token_bars(("en",), "types")', "a.side_by_side(1)"
    table, bars, lines = engine.run(job(data, "count", *probes)).answers.values()
    assert table.rows == (("de", "2", "2", "100%"), ("en", "4", "3", "92%"))
    assert [(bar.label, bar.value) for bar in bars.bars] == [("en", 3)]
    assert lines.lines == (("de", "ein Hund"), ("en", "a big dog"))


@pytest.mark.parametrize(
    ("pipeline", "probe", "words"),
    [
        ("count", "a.merge_table", "has no bpe step"),
        (PIECES, "a.merge_table(0)", "count=0 must be from 1"),
        (PIECES, "a.merged_piece(900)", "there is no merge 900"),
        (PIECES, 'a.merge_steps("two words")', "give one word"),
        ('count(analyzer="char")', "a.unknown_share", "counts runs of characters"),
        ("count", "a.typo_score(50)", "must be from 0 to 1"),
        ("count", "a.short_score(0)", "must be 1 or more"),
        ("count", 'a.class_tokens("poss")', "poss"),
        ("count", "a.side_by_side(900)", "has no document 900"),
    ],
)
def test_what_cannot_be_measured_is_refused(engine, pipeline, probe, words):
    with pytest.raises(TutorError, match=words):
        answer(engine, DATA, pipeline, probe, **SETTINGS)
