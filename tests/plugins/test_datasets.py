import hashlib
import unicodedata
from collections import Counter
from importlib import import_module

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tutor_plugins.datasets import _rebuild

LABELS = {
    "imdb": {"neg": 12_500, "pos": 12_500},
    "polarity": {"neg": 1_000, "pos": 1_000},
    "sentences": {"neg": 5_331, "pos": 5_331},
    "subjectivity": {"objective": 5_000, "subjective": 5_000},
    "pros_cons": {"neg": 22_931, "pos": 22_936},
    "questions": {
        "abbreviation": 95,
        "description": 1_300,
        "entity": 1_344,
        "human": 1_288,
        "location": 916,
        "number": 1_009,
    },
    "adult": {"<=50K": 24_720, ">50K": 7_841},
    "udhr": dict.fromkeys(_rebuild.UDHR_FILES, 50),
}


def dataset(name):
    [registered] = import_module(f"tutor_plugins.datasets.{name}").register_datasets()
    return registered


@pytest.mark.parametrize("name", LABELS)
def test_a_dataset_is_whole_clean_and_credited(name):
    registered = dataset(name)
    corpus = registered.function()
    assert Counter(corpus.labels) == LABELS[name]
    assert len(corpus.texts) == len(corpus.labels)
    assert all(text.strip() for text in corpus.texts)
    for leftover in "<br />", "<Pros>", "</Cons>", "DESC:", "\ufffd":
        assert not any(leftover in text for text in corpus.texts)
    assert registered.authors and registered.citation and registered.terms


def test_adult_has_its_numbers_as_columns():
    columns = dataset("adult").function().columns
    assert {name: (values[0], len(values)) for name, values in columns.items()} == {
        "age": (39, 32_561),
        "education_num": (13, 32_561),
        "capital_gain": (2174, 32_561),
        "capital_loss": (0, 32_561),
        "hours_per_week": (40, 32_561),
    }


def test_udhr_has_the_same_paragraphs_in_each_language():
    corpus = dataset("udhr").function()
    lengths = np.array([len(text) for text in corpus.texts]).reshape(20, 50)
    assert corpus.texts[corpus.labels.index("english")].startswith("All human beings are born")
    # A long paragraph is long in every language.
    assert np.corrcoef(lengths).min() > 0.85
    assert all(unicodedata.is_normalized("NFC", text) for text in corpus.texts)


def test_the_rebuild_refuses_a_translation_that_does_not_line_up():
    files = {
        f"udhr2/{name}.txt": b"Title\nArticle 1\nFree" for name in _rebuild.UDHR_FILES.values()
    }
    assert set(_rebuild.udhr(files).texts) == {"Free"}
    files["udhr2/fin.txt"] = b"1. artikla\nA paragraph that was cut\nin two"
    with pytest.raises(SystemExit, match="finnish text does not line up"):
        _rebuild.udhr(files)


@pytest.mark.slow
def test_imdb_has_the_published_vocabulary():
    texts = dataset("imdb").function().texts
    assert CountVectorizer(min_df=5).fit_transform(texts).shape == (25_000, 27_271)


def test_the_rebuild_takes_only_an_archive_with_the_right_checksum(tmp_path):
    source = _rebuild.Download("some==1", "some.whl", hashlib.sha256(b"right").hexdigest())
    archive = tmp_path / "some.whl"
    archive.write_bytes(b"right")
    assert _rebuild.verified(source, tmp_path) == archive
    archive.write_bytes(b"wrong")
    with pytest.raises(SystemExit, match="SHA-256"):
        _rebuild.verified(source, tmp_path)


def test_the_rebuild_breaks_records_only_at_line_feeds():
    assert _rebuild.lines(b"wait\x85 what\r\n\nnext\n", "latin-1") == ["wait\x85 what", "next"]
