"""`matrix` and `compare`, as scripts outside the project call them."""

import json
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score

from support import shared_file
from support.jobs import answer
from support.nltk_oracle import lemma
from support.reference import logistic

FLAGSHIP = {
    "model": "logreg(C=[0.001,0.01,0.1,1,10])",
    "split": "shuffle(train=0.01, repeats=5)",
    "fit_on": "all",
}
WORDS, LEMMAS = "lowercase | count(min_df=5)", "lowercase | lemmatize | count(min_df=5)"


def test_matrix(cli):
    arguments = "matrix", "lowercase | count", "--text", "The cat, the hat", "--text", "a \x1b[2Jb"
    assert json.loads(cli(*arguments, "--json").stdout) == {
        "documents": 2,
        "features": 4,
        "names": ["2jb", "cat", "hat", "the"],
        "rows": [[0, 1, 1, 2], [1, 0, 0, 0]],
    }
    shown = cli(*arguments).stdout
    assert "Features: 4" in shown
    assert "\x1b" not in shown


def test_hashing_has_no_names_and_data_gives_no_rows(cli):
    printed = cli("matrix", "hashing(n_features=32)", "--data", "questions", "--json").stdout
    assert json.loads(printed) == {"documents": 5952, "features": 32, "names": None}


def plain_flagship(texts, labels, tokenize):
    """The number of features, and the best mean accuracy over the grid."""
    counts = CountVectorizer(min_df=5, tokenizer=tokenize, token_pattern=None).fit_transform(texts)
    splits = StratifiedShuffleSplit(5, train_size=0.01, test_size=0.99, random_state=0)
    means = [
        cross_val_score(logistic(C), counts, labels, cv=splits).mean()
        for C in (0.001, 0.01, 0.1, 1, 10)
    ]
    return counts.shape[1], max(means)


@pytest.mark.slow
def test_the_flagship(cli):
    rows = [*map(json.loads, cli("datasets", "export", "imdb", "-").stdout.split("\n")[:-1])]
    texts, labels = [row["text"] for row in rows], np.array([row["label"] for row in rows])
    words = CountVectorizer().build_tokenizer()
    expected = {
        "a": plain_flagship(texts, labels, words),
        "b": plain_flagship(texts, labels, lambda text: [*map(lemma, words(text))]),
    }
    options = [f"--{name.replace('_', '-')}={value}" for name, value in FLAGSHIP.items()]
    found = json.loads(cli("compare", WORDS, LEMMAS, "--data", "imdb", *options, "--json").stdout)
    for arm, (features, score) in expected.items():
        assert found[arm]["features"] == features
        assert found[arm]["score"] == pytest.approx(score, abs=0.001)
    assert (found["a"]["features"], found["b"]["features"]) == (27271, 20560)
    assert (found["features"], found["score"]) == ("fewer", "b")
    assert found["interval"][0] > 0


@pytest.mark.slow
def test_the_flagship_in_the_books_order_of_rows(cli):
    arguments = ["compare", WORDS, LEMMAS, "--data", shared_file("data/imdb_book_order.jsonl.xz")]
    arguments += [f"--{name.replace('_', '-')}={value}" for name, value in FLAGSHIP.items()]
    found = json.loads(cli(*arguments, "--json").stdout)
    assert (found["a"]["features"], found["b"]["features"]) == (27271, 20560)
    assert [found[arm]["score"] for arm in "ab"] == pytest.approx([0.7189, 0.7291], abs=0.001)
    assert (found["features"], found["score"]) == ("fewer", "b")
    assert found["interval"][0] > 0
    assert "B scores higher" in cli(*arguments).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "verdict", "least"), [("lemmatize", "b", 18), ('lemmatize(pos="n")', "too_close", 16)]
)
def test_the_flagships_verdict_holds_over_seeds(engine, one_process, step, verdict, least):
    data = shared_file("data/imdb_book_order.jsonl.xz")
    arms = [WORDS, LEMMAS.replace("lemmatize", step)]
    verdicts = Counter(
        answer(engine, data, arms, "score_verdict", seed=seed, **FLAGSHIP) for seed in range(20)
    )
    assert verdicts[verdict] >= least, verdicts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "cont", "count", "--data", "imdb"], "Did you mean 'count'?"),
        (["matrix", "count", "--data", "questoins"], "Did you mean 'questions'?"),
        (["comapre"], "Did you mean 'compare'?"),
        (["matrix", "count", "--text", "caf\udce9"], "not valid text"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, arguments, message):
    done = cli(*arguments, status=2)
    assert not done.stdout
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
