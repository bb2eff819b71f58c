"""Programs read as a person would write them, and a usual spelling equals its step's function."""

import pytest

from support.plugins import write_plugin
from support.programs import exported_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import printed, script
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import TutorError

SENTENCES = Data("sentences", sample=100)


def experiment(*pipelines, data=SENTENCES, **settings):
    return Experiment(data, tuple(map(Arm, pipelines)), split="kfold(3)", **settings)


def usual_check(engine, pipeline, step):
    probe = f'a.conforms("{step}", "usual")'
    return engine.run(Job(experiment(pipeline), (probe,))).text(probe)


def test_stop_words_and_stems_are_the_libraries_own(engine):
    source = script(engine, experiment("stopwords | stem | tfidf", data=Data("imdb")))
    assert "if word not in ENGLISH_STOP_WORDS]" in source
    assert "PorterStemmer()" in source
    assert "Lancaster" not in source and "Snowball" not in source
    assert source.index("texts = ") < source.index("def ")
    assert len(source.splitlines()) < 70


def test_lemmas_and_a_grid_are_the_libraries_own(engine, tmp_path):
    arms = "lowercase | count(min_df=2)", "lowercase | lemmatize | count(min_df=2)"
    study = experiment(*arms, model="naive_bayes(alpha=[0.1, 1])", fit_on="all")
    exported_output(engine, study, tmp_path)
    source = (tmp_path / "experiment.py").read_text()
    for name in "CountVectorizer(min_df=2)", "WordNetLemmatizer()", "GridSearchCV(":
        assert name in source
    assert "ENDINGS" not in source
    assert {each.name for each in tmp_path.rglob("*.*")} == {
        "experiment.py",
        "sentences.jsonl",
        "wordnet.zip",
    }


def test_a_program_names_what_it_imports(engine, tmp_path):
    (words := tmp_path / "words.txt").write_text("film\n")
    for pipeline, data, needs in [
        ("count", Data("sentences"), "scikit-learn"),
        ("stem | count", Data("sentences"), "nltk scikit-learn"),
        (f"stopwords(file={str(words)!r}) | count", SENTENCES, "chardet numpy scikit-learn"),
        ("count", Data(texts=("हिन्दी भाषा", "tea")), "regex scikit-learn"),
    ]:
        program = printed(engine, experiment(pipeline, data=data))
        assert " ".join(program.needs) == needs
        assert f"pip install {needs}\n" in program.source


def test_options_that_make_no_sense_are_refused(engine):
    with pytest.raises(TutorError, match="English endings only"):
        script(engine, experiment('stem(language="french") | count'))


@pytest.mark.slow
@pytest.mark.parametrize(
    "step",
    [
        'stem(algorithm="snowball")',
        'stopwords(list="nltk", extra=("café", "film"), keep=("not",))',
        'stopwords(extra=("film",), keep=("not",))',
        "stopwords(file=FILE)",
        "lexicon(positive=FILE)",
        "length(min=2, max=5)",
        "lemmatize",
        "hapax",
        r"""regex(pattern='(\\w*)["e]')""",
        'delimiter(separator="e")',
    ],
)
def test_the_built_in_spellings_with_more_options(engine, tmp_path, step):
    (words := tmp_path / "words.txt").write_text("film\ncafé\n", encoding="utf-8")
    pipeline = f"{step.replace('FILE', repr(str(words)))} | count"
    assert usual_check(engine, pipeline, step.partition("(")[0]).startswith("the same results")
    exported_output(engine, experiment(pipeline), tmp_path / "out")


WRONG = """
from typing import Literal

def cut(word, end: Literal["left", "right"] = "left"):
    return word[:3] if end == "left" else word[-3:]

def short(word):
    return word if len(word) < 4 else ""

def rare(word, counts):
    return word if counts[word] > 2 else None

def scaled():
    from sklearn.preprocessing import Normalizer
    return Normalizer("l1")

def other_scale():
    from sklearn.preprocessing import Normalizer
    return Normalizer("l2")
"""


def test_check_finds_a_spelling_that_differs(tmp_path):
    records = (
        'Technique(cut, "word", usual=lambda end: "word[:3]")',
        """Technique(short, "word", usual=lambda: 'word if len(word) < 4 else ""')""",
        'Technique(rare, "fitted", usual=lambda: "word if counts[word] > 1 else None")',
        'Vectorizer(scaled, reads="matrix", usual=other_scale)',
    )
    with Engine([write_plugin(tmp_path / "wrong.py", WRONG, *records)]) as engine:
        with pytest.raises(TutorError, match=r'usual spelling of cut\(end="right"\) gives'):
            usual_check(engine, "cut | count", "cut")
        with pytest.raises(TutorError, match="usual spelling of short gives ''"):
            usual_check(engine, "short | count", "short")
        with pytest.raises(TutorError, match="usual spelling of rare gives"):
            usual_check(engine, "rare | count", "rare")
        with pytest.raises(TutorError, match="give different results"):
            usual_check(engine, "count | scaled", "scaled")
