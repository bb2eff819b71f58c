"""Every built-in plugin, as a learner meets it."""

import subprocess
import sys
from pathlib import Path

import pytest

import tutor_plugins
from support.jobs import values
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor_plugins.vectorizers.vector_file import EXAMPLE as TINY_VECTORS

MODULES = sorted(Path(tutor_plugins.__file__).parent.glob("*/[!_]*.py"))
# A module of probes holds a whole topic, and has tests of its own.
FILES = [file for file in MODULES if file.parent.name != "probes"]
QUESTIONS = Data("questions", sample=300)
ADULT = Data("adult", sample=500)

# These need a download, and are run in test_pretrained.py.
PRETRAINED = ["embed", "pretrained_tokenizer"]
EXAMPLES = {
    "lowercase": "the us team told us the news",
    "strip_accents": "naive cafe serves creme brulee",
    "strip_html": "Fish chips to go",
    "mask_urls": "claim your prize at URL_TOKEN today",
    "mask_numbers": "win NUMBER_TOKEN pounds or NUMBER_TOKEN mp3 players",
    "regex": "don want so so meal",
    "whitespace": "I don't want a so-so meal!",
    "delimiter": "soy sauce spring onions rice",
    "treebank": "I do n't want a so-so meal !",
    "tweet": "@cafe that's sooooo good :-) #lunch",
    "stopwords": "soup hot plate",
    "stem": "the poni ran and kept run happili",
    "lemmatize": "the mouse be hide in old box",
    "lexicon": "<POSITIVE_WORD> acting in <NEGATIVE_WORD> and <NEGATIVE_WORD> story",
    "length": "fun sit the rain",
    "keep_pos": "old dog slept quietly table",
    "negation": "not very_NEG funny_NEG but well acted",
    "hapax": "the dog the dog",
    "bpe": "▁low ▁lower ▁lowest ▁slowest",
    "phrases": "we love new york and new york loves us",
}
PIPELINES = {
    "count": (QUESTIONS, 'lemmatize(pos="tagged") | count(ngram_range=(1, 2))'),
    "tfidf": (QUESTIONS, 'tfidf(formula="textbook", tf="length") | naive_bayes(alpha=0.01)'),
    "hashing": (QUESTIONS, "hashing(n_features=256)"),
    "lsa": (QUESTIONS, "lsa(n_components=20) | gaussian_nb"),
    "cooccurrence": (QUESTIONS, "lowercase | cooccurrence(window=2, n_components=20, min_count=2)"),
    "vector_file": (QUESTIONS, f"lowercase | vector_file(path={str(TINY_VECTORS)!r})"),
    "select": (QUESTIONS, 'tfidf | select(k=100, by="weight") | select(k=50)'),
    "logreg": (QUESTIONS, "count | logreg(C=[0.1, 1])"),
    "naive_bayes": (QUESTIONS, "count(max_features=10) | naive_bayes(alpha=0)"),
    "complement_nb": (QUESTIONS, "tfidf | complement_nb"),
    "knn": (QUESTIONS, "tfidf | knn(n_neighbors=[3, 9])"),
    "svm": (QUESTIONS, "tfidf | svm"),
    "forest": (QUESTIONS, "count | forest(n_estimators=10)"),
    "bins": (ADULT, 'bins(columns=("education_num", "capital_gain"), width=(4, 5000)) | svm'),
    "numbers": (ADULT, "numbers(scale=True)"),
    "categorical_nb": (ADULT, "bins(width=5) | categorical_nb"),
    "gaussian_nb": (ADULT, "numbers | gaussian_nb"),
}


@pytest.fixture(scope="module")
def entries(engine):
    found = engine.manifest().entries
    return {entry.name: entry for entry in found if entry.source.startswith("tutor_plugins.")}


def test_each_file_is_one_plugin_and_each_step_is_run_here(entries):
    assert sorted(entries) == sorted(file.stem for file in FILES)
    steps = {*EXAMPLES, *PIPELINES, *PRETRAINED}
    assert steps == {name for name in entries if entries[name].kind != "dataset"}


def test_each_plugin_explains_itself_and_its_options(entries):
    for entry in entries.values():
        assert entry.summary.endswith(".") and len(entry.summary) <= 72, entry.name
        assert entry.help, entry.name
        assert all(option.help for option in entry.options), entry.name


def test_listing_the_plugins_imports_no_heavy_library():
    modules = ", ".join(f"tutor_plugins.{file.parent.name}.{file.stem}" for file in FILES)
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", program], text=True).split()
    assert not {"numpy", "scipy", "sklearn", "nltk"}.intersection(loaded)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_technique_does_its_worked_example(engine, entries, name):
    text = entries[name].example
    [tokens] = values(engine, Data(texts=(text,)), f"{name} | count", f"a.becomes({text!r})")
    assert tokens == EXAMPLES[name]


@pytest.mark.parametrize("name", PIPELINES)
def test_a_vectorizer_or_model_learns_something(engine, name):
    data, pipeline = PIPELINES[name]
    score, majority = values(engine, data, pipeline, "a.score", "majority", split="kfold(2)")
    assert score > majority


@pytest.mark.parametrize("step", ["bins", "numbers"])
def test_numeric_columns_keep_their_names(engine, step):
    pipeline = f'{step}(columns=("hours_per_week", "age"))'
    assert values(engine, ADULT, pipeline, "a.names") == [["hours_per_week", "age"]]


def test_markers_outlive_a_stemmer(engine):
    data, pipeline = Data(texts=("terrible 10 endings",)), "mask_numbers | lexicon | stem | count"
    assert values(engine, data, pipeline, "a.names") == [["<NEGATIVE_WORD>", "NUMBER_TOKEN", "end"]]


def test_a_file_option_reaches_its_step_and_an_edit_is_seen(engine, tmp_path):
    file = tmp_path / "mine.txt"
    pipeline = f"stopwords(file={str(file)!r}) | count"
    for word, left in ("tea", "coffee"), ("coffee", "tea"):
        file.write_text(word)
        assert values(engine, Data(texts=("tea or coffee",)), pipeline, "a.names") == [[left]]


def test_a_plugins_advice_reaches_the_learner(engine):
    with pytest.raises(TutorError, match='algorithm="snowball"'):
        values(engine, QUESTIONS, 'stem(language="german") | count', "a.features")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "pipeline", "expected"),
    [
        ("questions", "lowercase | count", 0.823),
        ("questions", "lowercase | stopwords | count", 0.672),
        ("questions", "lowercase | tfidf", 0.810),
        ("sentences", "lexicon | count", 0.749),
        ("polarity", "count | naive_bayes", 0.817),
        ("polarity", "count | naive_bayes(alpha=0)", 0.514),
        (
            "polarity",
            "hashing(n_features=256, alternate_sign=False, norm=None) | naive_bayes",
            0.697,
        ),
        ("adult", "numbers | gaussian_nb", 0.796),
        ("adult", "bins(width=(5, 1, 5, 5, 5)) | categorical_nb", 0.842),
    ],
)
def test_scores_measured_with_plain_scikit_learn(engine, data, pipeline, expected):
    scores = values(engine, Data(data), pipeline, "a.score", duplicates="keep")
    assert scores == [pytest.approx(expected, abs=0.002)]
