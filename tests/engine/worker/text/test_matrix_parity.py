"""Random texts and random pipelines give exactly scikit-learn's vocabulary and matrix."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.pipeline import FeatureUnion

from support.jobs import answer, corpus, job
from support.reference import TEXT_STEPS, TOKENIZERS, WORD_STEPS, pipeline_text, reference
from tutor.engine.model.records import Data
from tutor.errors import TutorError

WORDS = re.split(
    " ",
    "the The not was us a I cats Cats cat running ran better boss don't café cafe CAFÉ İstanbul "
    "straße ΟΔΟΣ кошки 猫 猫猫 ﬁne x² ٣٤ a_b 1 42 é e\u0301e 😀 , . - ! \x01",
)
GAPS = [" ", " ", " ", "", "  ", "\n", "\t", ", ", "\x85", "\xa0", "\x1f"]
piece = st.tuples(st.sampled_from(WORDS) | st.text(max_size=4), st.sampled_from(GAPS)).map("".join)
texts = st.lists(st.lists(piece, max_size=12).map("".join), min_size=1, max_size=8)

steps = st.tuples(
    st.lists(st.sampled_from([*TEXT_STEPS]), max_size=2),
    st.sampled_from(["", "", *TOKENIZERS]).map(lambda name: [name] if name else []),
    st.lists(st.sampled_from([*WORD_STEPS]), max_size=3),
).map(lambda parts: [step for part in parts for step in part])

COMMON = {
    "binary": st.booleans(),
    "ngram_range": st.sampled_from([(1, 2), (2, 2), (1, 3), (2, 4), (5, 6)]),
    "analyzer": st.sampled_from(["word", "char", "char_wb"]),
}
PRUNING = {
    "min_df": st.sampled_from([1, 2, 0.3]),
    "max_df": st.sampled_from([3, 0.8, 1.0]),
    "max_features": st.integers(1, 30),
}
NORM = {"norm": st.sampled_from(["l1", "l2", None])}
WEIGHTS = dict.fromkeys(["use_idf", "smooth_idf", "sublinear_tf"], st.booleans())
vectorizers = st.one_of(
    st.tuples(st.just("count"), st.fixed_dictionaries({}, optional=COMMON | PRUNING)),
    st.tuples(
        st.just("tfidf"), st.fixed_dictionaries({}, optional=COMMON | PRUNING | NORM | WEIGHTS)
    ),
    st.tuples(
        st.just("hashing"),
        st.fixed_dictionaries(
            {"n_features": st.sampled_from([2, 7, 64])},
            optional=COMMON | NORM | {"alternate_sign": st.booleans()},
        ),
    ),
)


def same_rows(engine, asked, plain, texts):
    """The result, whose rows are scikit-learn's, or None if both refuse the texts."""
    try:
        expected = plain.fit_transform(texts).toarray()
    except ValueError:
        with pytest.raises(TutorError, match=r"vocabulary is empty|max_df"):
            engine.run(asked)
        return None
    result = engine.run(asked)
    np.testing.assert_allclose(result.value("a.rows"), expected, rtol=1e-14, atol=0)
    return result


def check(engine, texts, steps, vectorizer):
    name, options = vectorizer
    asked = job(texts, pipeline_text(steps, name, options), "a.names", "a.rows")
    plain = reference(steps, name, options)
    if not (result := same_rows(engine, asked, plain, texts)):
        return
    names = None if name == "hashing" else plain[-1].get_feature_names_out().tolist()
    assert result.value("a.names") == names


@settings(max_examples=300)
@given(texts, steps, vectorizers)
@example(["a b, c", "a, b c", "a b c"], ["delimiter"], ("count", {"ngram_range": (1, 2)}))
@example(["", ""], [], ("hashing", {"n_features": 4, "ngram_range": (1, 2)}))
def test_random_pipelines(engine, texts, steps, vectorizer):
    check(engine, texts, steps, vectorizer)


@settings(max_examples=80)
@given(texts, steps, st.lists(vectorizers, min_size=2, max_size=3))
def test_random_unions(engine, texts, steps, parts):
    first, *others = parts
    text = " + ".join([pipeline_text(steps, *first), *(pipeline_text([], *o) for o in others)])
    asked, kinds = job(texts, text, "a.names", "a.rows"), [name for name, _ in parts]
    names = [
        f"{name}_{kinds[: index + 1].count(name)}" if kinds.count(name) > 1 else name
        for index, name in enumerate(kinds)
    ]
    plain = FeatureUnion([*zip(names, (reference(steps, *part) for part in parts), strict=True)])
    if not (result := same_rows(engine, asked, plain, texts)):
        return
    if "hashing" not in kinds:
        last = FeatureUnion([(name, part[-1]) for name, part in plain.transformer_list])
        assert result.value("a.names") == last.get_feature_names_out().tolist()


@pytest.mark.slow
@settings(max_examples=3000)
@given(texts, steps, vectorizers)
def test_many_random_pipelines(engine, texts, steps, vectorizer):
    check(engine, texts, steps, vectorizer)


@pytest.mark.parametrize(
    ("steps", "name", "options"),
    [
        (["lowercase", "stem"], "count", {"ngram_range": (1, 3), "min_df": 2}),
        (["whitespace"], "tfidf", {"max_features": 5000}),
        ([], "count", {"analyzer": "char", "ngram_range": (2, 3), "max_features": 700}),
        (["lowercase"], "count", {"analyzer": "char_wb", "ngram_range": (3, 4), "min_df": 3}),
    ],
)
def test_a_corpus_large_enough_to_be_shared_among_processes(engine, steps, name, options):
    data = Data("imdb", sample=6000 if name == "tfidf" else 600)
    plain = reference(steps, name, options)
    expected = plain.fit_transform(corpus(engine, data)[0])
    text = pipeline_text(steps, name, options)
    assert answer(engine, data, text, "a.names") == plain[-1].get_feature_names_out().tolist()
    assert answer(engine, data, text, "a.nonzeros") == expected.nnz
    last = expected.shape[0]
    assert answer(engine, data, text, f"a.row_total({last})") == pytest.approx(expected[[-1]].sum())
