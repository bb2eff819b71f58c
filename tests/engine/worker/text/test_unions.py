"""`+` gives scikit-learn's FeatureUnion, and works wherever a pipeline does."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import FeatureUnion, make_pipeline

from support.jobs import answer, corpus, job
from support.lessons import TOY, play, predict_block, write_lesson
from support.plugins import write_plugin
from tutor.authoring import outside
from tutor.course.play.access import named_files
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.experiment import vary
from tutor.engine.model.records import Data
from tutor.engine.model.studies import ablation, sweep
from tutor.engine.model.syntax import format_pipeline, parse_pipeline
from tutor.errors import TutorError
from tutor.lab import completion, steps

CHARS = 'tfidf(analyzer="char_wb", ngram_range=(2, 3))'
PETS = ["red cat", "red dog dog", "a bird"]
SENTENCES = Data("sentences", sample=300)
ADULT = Data("adult", sample=200)


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(["a", "b(x=1)"]), min_size=1), min_size=1, max_size=5))
def test_a_pipeline_is_printed_as_it_was_written(stages):
    text = " | ".join(map(" + ".join, stages))
    assert format_pipeline(parse_pipeline(text.replace(" ", ""))) == text


@pytest.mark.parametrize(
    ("pipeline", "words"),
    [
        ("stem + count", "joins only vectorizers, and stem is a word step"),
        ("count + select", "select is a matrix step"),
        ("count + logreg", "logreg is a model"),
        ("count | tfidf", r"join them: count \+ tfidf"),
        ("(stem | count) + tfidf", "cannot be grouped"),
        ("count + tfdf", "tfidf"),
        ("count +", "Cannot read"),
        ("count + tfidf(min_df=9)", r"tfidf\(min_df=9\) removed all"),
        ("count + numbers", "there are none"),
        ("stem | numbers + bins", "stem, which works on text"),
        (" + ".join(["count"] * 21), "at most 20"),
    ],
)
def test_a_mistake_is_named(engine, pipeline, words):
    with pytest.raises(TutorError, match=words):
        answer(engine, PETS, pipeline, "a.features")


def test_scores_with_a_matrix_step_are_those_of_scikit_learn(engine):
    texts, labels = corpus(engine, SENTENCES)
    chars = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3))
    union = FeatureUnion([("count", CountVectorizer()), ("tfidf", chars)])
    plain = make_pipeline(union, SelectKBest(chi2, k=300), MultinomialNB())
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    pipeline = f"count + {CHARS} | select(k=300) | naive_bayes"
    result = engine.run(job(SENTENCES, pipeline, "a.score", "a.names"))
    expected = cross_val_score(plain, texts, labels, cv=folds).mean()
    assert result.value("a.score") == pytest.approx(expected)
    assert result.value("a.names") == plain.fit(texts, labels)[:-1].get_feature_names_out().tolist()


def test_numeric_columns_stand_beside_the_words(engine):
    parts = ["lowercase | count", 'numbers(columns=("age",))', 'bins(columns=("hours_per_week",))']
    union = " + ".join(parts)
    expected = np.hstack([answer(engine, ADULT, part, "a.rows") for part in parts])
    np.testing.assert_array_equal(answer(engine, ADULT, union, "a.rows"), expected)
    assert "numbers__age" in answer(engine, ADULT, union, "a.names")
    bars = 'a.bin_bars("hours_per_week")'
    assert answer(engine, ADULT, union, bars) == answer(engine, ADULT, parts[2], bars)
    assert answer(engine, ADULT, union, "a.trace(1, features=True)").lines[-1][1]
    with pytest.raises(TutorError, match="a new text has none"):
        answer(engine, ADULT, union, 'a.label("a clerk")')


def test_probes_find_a_word_in_its_part(engine):
    union = "count + tfidf + hashing(n_features=4)"
    for probe in ('a.idf("red")', 'a.worked_cell(1, "red")'):
        found, alone = (answer(engine, PETS, each, probe) for each in (union, "tfidf"))
        assert getattr(found, "lines", found) == getattr(alone, "lines", alone)
    expected = {
        'a.df("red")': 2,
        'a.occurrences("tfidf__dog")': 2,
        'a.cell("dog dog dog", "dog")': 3,
        'a.cell("cat", "tfidf__cat")': 1,
        'a.has_column("hashing__#3")': "yes",
        'a.bucket("red")': answer(engine, PETS, "hashing(n_features=4)", 'a.bucket("red")'),
    }
    assert {probe: answer(engine, PETS, union, probe) for probe in expected} == expected
    assert answer(engine, PETS, union, "a.memory") > answer(engine, PETS, "tfidf", "a.memory")


def test_columns_that_both_arms_have_are_matched_up(engine):
    arms = ["count", "count + count(ngram_range=(2, 2))"]
    assert answer(engine, PETS, arms, "dropped") == []
    gained = sorted(answer(engine, PETS, arms, "gained"))
    assert gained == ["count_2__dog dog", "count_2__red cat", "count_2__red dog"]


def test_a_trace_shows_each_part(engine):
    union = "lowercase | count + count(ngram_range=(2, 2)) + numbers"
    assert answer(engine, PETS, union, 'a.full_trace("Big red cat")').lines[-3:] == (
        ("count_1", "(reads the tokens)"),
        ("count_2", "[big red] [red cat]"),
        ("numbers", "(reads numbers, and not the text)"),
    )


def test_each_of_two_equal_parts_can_be_varied(engine):
    experiment = job(PETS, "count + count(binary=True)").experiment
    assert vary(experiment, {"count_1__min_df": 2}).arms[0].pipeline == (
        "count(min_df=2) + count(binary=True)"
    )
    for over, sizes in (("count_2__min_df", [8, 5]), ("count__min_df", [8, 2])):
        study = sweep(experiment, engine.manifest(), over, (1, 2), scored=False)
        outcomes = study.outcomes(engine.run(study.job()))
        assert [outcome.arms[0].features for outcome in outcomes] == sizes


def test_a_grid_names_its_part(cli):
    union = "count(min_df=[1, 2]) + count(min_df=[3, 4], binary=True) | naive_bayes"
    done = cli("score", union, "--data", "sentences", "--sample", 200, "--json")
    assert "count_1__min_df" in done.stdout and "count_2__min_df" in done.stdout
    assert json.loads(done.stdout)


def test_ablation_leaves_out_each_part(engine):
    experiment = job(ADULT, "stem | count + bins + bins(n_bins=3) | select").experiment
    arms = ablation(experiment, engine.manifest()).experiment.arms[1:]
    assert {arm.label: arm.pipeline for arm in arms} == {
        "no stem": "count + bins + bins(n_bins=3) | select",
        "no count": "bins + bins(n_bins=3) | select",
        "no bins_1": "stem | count + bins(n_bins=3) | select",
        "no bins_2": "stem | count + bins | select",
        "no select": "stem | count + bins + bins(n_bins=3)",
    }


def test_a_lesson_plays_a_union(engine, tmp_path):
    block = TOY.replace('"lowercase | count"', '"count + tfidf"').replace(".fewer", ".more")
    lesson = write_lesson(tmp_path, predict_block(block))
    with Course(engine, Journal.open()).open(str(lesson)) as session:
        reveal = play(session)[0]["toy"]
    assert "4 became 8." in str(reveal)


def test_a_file_that_a_later_part_names_is_found(tmp_path):
    code = "from pathlib import Path\ndef listed(path: Path): ..."
    with Engine([write_plugin(tmp_path / "listed.py", code, "Vectorizer(listed)")]) as own:
        asked = job(PETS, f'count + listed(path="{tmp_path}/a")', "a.features")
        varied = job(PETS, "listed + listed", f'vary(listed_2__path="{tmp_path}/b").a.features')
        found = named_files([asked, varied], own.manifest())
    assert [file.path.name for file in found] == ["a", "b"]


def test_the_lab_edits_and_completes_a_union(engine):
    manifest, union = engine.manifest(), "stem | count + tfidf | select"
    [_, part] = parse_pipeline("count + hashing")
    assert steps.added(union, part, manifest) == "stem | count + tfidf + hashing | select"
    assert steps.removed(union, 1, manifest) == "stem | tfidf | select"
    assert steps.moved(union, 1, 1, manifest) == "stem | tfidf + count | select"
    assert steps.with_option(union, 2, "min_df", "2") == "stem | count + tfidf(min_df=2) | select"
    with pytest.raises(TutorError):
        steps.moved(union, 2, 1, manifest)

    def offered(text):
        found = completion.complete(text, len(text), completion.in_order(manifest))
        return {each.text for each in found.suggestions}

    assert "count + " in offered("count")
    assert "count + tfidf" in offered("count +") and "count + select" not in offered("count +")
    assert offered("count + tfidf(subl") == {"count + tfidf(sublinear_tf="}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "union"),
    [
        ("sentences", f"lowercase | stem | tfidf(min_df=[1, 2]) + {CHARS} | select(k=500)"),
        ("adult", 'lowercase | count + bins(columns=("age",)) + bins(n_bins=2) | naive_bayes'),
        ("adult", 'numbers(columns=("age",)) + bins(columns=("education_num",))'),
    ],
)
def test_an_exported_union_prints_the_same_figures(engine, data, union):
    remark = outside.exports(job(Data(data, sample=200), union).experiment, engine)
    assert remark.endswith("the same figures")
