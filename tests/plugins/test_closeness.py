import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline

from support.jobs import answer
from tutor.errors import TutorError

TEXTS = ["cats purr softly", "kittens purr", "cats nap nap", "dogs bark", "dogs growl and bark"]
PLAIN = {
    "count": CountVectorizer(),
    "tfidf": TfidfVectorizer(),
    "hashing(n_features=8)": HashingVectorizer(n_features=8),
    "lsa(n_components=3)": make_pipeline(TfidfVectorizer(), TruncatedSVD(3, random_state=0)),
}


def cosines(pipeline, texts):
    return cosine_similarity(PLAIN[pipeline].fit(TEXTS).transform(texts))


@pytest.mark.parametrize("pipeline", PLAIN)
@pytest.mark.parametrize("pair", [("cats", "kittens"), ("cats nap", "cats purr"), ("emu", "cats")])
def test_similarity_is_the_cosine_of_two_rows(engine, pipeline, pair):
    found = answer(engine, TEXTS, pipeline, f"a.similarity{pair}")
    assert found == pytest.approx(cosines(pipeline, pair)[0, 1], abs=1e-9)


def test_a_document_is_named_by_its_number(engine):
    expected = cosines("tfidf", TEXTS)[0, 2]
    assert answer(engine, TEXTS, "tfidf", "a.similarity(1, 3)") == pytest.approx(expected)


def test_the_figures_hold_the_same_cosines(engine):
    expected = cosines("tfidf", TEXTS[:2])[0, 1]
    pair = tuple(TEXTS[:2])
    table = answer(engine, TEXTS, "tfidf", f"a.similarities({pair})")
    assert table.rows[0] == (TEXTS[0], "1.00", f"{expected:.2f}")
    (bar,) = answer(engine, TEXTS, "tfidf", f"a.similarity_bars(({pair},))").bars
    assert bar.value == pytest.approx(expected)


def test_neighbours_are_the_other_words_with_the_highest_cosines(engine):
    pipeline = "lsa(n_components=3)"
    words = sorted(set(" ".join(TEXTS).split()) - {"kittens"})
    expected = dict(zip(words, cosines(pipeline, ["kittens", *words])[0, 1:], strict=True))
    best = sorted(expected, key=expected.get, reverse=True)[:2]
    bars = answer(engine, TEXTS, pipeline, 'a.neighbours("kittens", 2)').bars
    assert [(bar.label, bar.value) for bar in bars] == [
        (word, pytest.approx(expected[word])) for word in best
    ]
    assert answer(engine, TEXTS, pipeline, 'a.nearest("kittens")') == best[0]


def test_a_counted_word_has_no_neighbours(engine):
    figure = answer(engine, TEXTS, "count", 'a.neighbours("cats")')
    assert (figure.bars, figure.note) == ((), "No other word has a similarity above 0.")
    assert answer(engine, TEXTS, "count", 'a.nearest("cats")') == ""


@pytest.mark.parametrize("pair", [("cats", "purr"), ("cats", "dogs"), ("dogs", "nap")])
def test_together_compares_shared_documents_with_chance(engine, pair):
    texts = ["Cats purr", "cats nap, cats purr", "dogs nap", "dogs bark", "birds sing"]
    table = CountVectorizer(binary=True, vocabulary=pair).fit_transform(texts).toarray()
    expected = table.all(axis=1).mean() / table.mean(axis=0).prod()
    found = answer(engine, texts, "lowercase | count", f"a.together{pair}")
    assert found == pytest.approx(expected)


def test_together_refuses_a_token_that_no_document_holds(engine):
    with pytest.raises(TutorError, match="holds the token 'owls'"):
        answer(engine, ["cats purr", "dogs nap"], "count", 'a.together("cats", "owls")')
