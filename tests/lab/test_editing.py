"""Completion, step edits and settings. None of these needs a worker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.engine.model.syntax import Step
from tutor.errors import TutorError
from tutor.lab import bench, files, steps
from tutor.lab.completion import complete, in_order, sound_part


@pytest.fixture
def manifest(engine):
    return engine.manifest()


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("lowercase | stopw^", "lowercase | stopwords"),
        ("lowercase |lemm^ | count", "lowercase | lemmatize | count"),
        ("stem^", "stem("),
        ("stem(alg^", "stem(algorithm="),
        ('stem(algorithm="lan^") | count', 'stem(algorithm="lancaster") | count'),
        ("count(ngram_range=(1, 2), min^", "count(ngram_range=(1, 2), min_df="),
        ('regex(pattern="a|(b") | tfi^', 'regex(pattern="a|(b") | tfidf'),
    ],
)
def test_completion_of_steps_options_and_values(manifest, typed, first):
    found = complete(typed.replace("^", ""), typed.index("^"), in_order(manifest)).suggestions[0]
    assert found.text + found.after == first


def test_anything_can_be_typed(manifest):
    pieces = [*"()[]|,= \"'\\1", "stem", "count", "min_df", "algorithm"]

    @given(st.lists(st.sampled_from(pieces), max_size=10).map("".join), st.integers(0, 30))
    def typed(text, cursor):
        complete(text, min(cursor, len(text)), in_order(manifest))
        if part := sound_part(text, manifest):
            steps.check_whole(steps.with_vectorizer(part, manifest), manifest)

    typed()
    assert sound_part("lowercase | stem | cou", manifest) == "lowercase | stem"
    assert sound_part("count(min_df=2", manifest) == "count(min_df=2)"


def test_edits_keep_a_pipeline_that_can_run(manifest):
    assert steps.added("stem | count", Step("lowercase"), manifest) == "lowercase | stem | count"
    assert steps.added("stem | count", Step("tfidf"), manifest) == "stem | tfidf"
    assert steps.moved("stem | hapax | count", 1, -1, manifest) == "hapax | stem | count"
    assert steps.with_option("stem", 0, "algorithm", "snowball") == 'stem(algorithm="snowball")'
    assert steps.with_option("count(min_df=2)", 0, "min_df", "") == "count"
    with pytest.raises(TutorError, match="must come before"):
        steps.moved("stem | count", 0, 1, manifest)
    with pytest.raises(TutorError, match="needs a vectorizer"):
        steps.removed("stem | count", 1, manifest)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("sample", "0", "at least one"),
        ("seed", "9999999999", "from 0 to"),
        ("seed", "x", "whole number"),
        ("metric", "f1_macr", "f1_macro"),
        ("b", "stem", "stem | count"),
        ("model", "count", "Unknown model"),
        ("data", "no.csv", "no.csv"),
    ],
)
def test_a_bad_setting_names_its_cause(manifest, name, text, cause):
    with pytest.raises(TutorError) as error:
        bench.changed(bench.FIRST, name, text, manifest)
    assert cause in str(error.value)


def test_a_split_takes_the_place_of_a_test_set(manifest):
    fixed = bench.changed(bench.FIRST, "test_data", "polarity", manifest)
    assert bench.text_of(fixed, "split") == "a fixed test set: polarity"
    assert bench.changed(fixed, "split", "kfold(3)", manifest).test_data is None


def test_the_picker_lists_data_files_first(manifest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv.gz", "photo.png", ".hidden.csv"):
        (tmp_path / name).touch()
    (tmp_path / "more").mkdir()
    labels = [each.label for each in files.sources("", manifest)]
    assert labels[0] == "a.csv.gz" and {"imdb", "more/"} < {*labels}
    assert not {"photo.png", ".hidden.csv"} & {*labels}
    assert [each.text for each in files.sources("more/", manifest)] == ["more/", "more/../"]
