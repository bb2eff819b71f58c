from pathlib import Path

import pytest
from text_tutor_word_vectors import word_vectors

from tutor import check_plugin

GLOVE = "cat 1 0\ndog 0 2\n. . . 4 4\ncat 9 9\n"


def rows(tmp_path, content, documents, **options):
    path = tmp_path / "vectors.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return word_vectors(path, **options).fit_transform(documents).tolist()


@pytest.mark.parametrize("content", [GLOVE, "4 2\n" + GLOVE.replace("\n", " \r\n") + "\n"])
def test_a_row_is_the_mean_of_the_known_words(tmp_path, content):
    documents = [["cat", "dog", "emu"], ["cat", "cat", "cat", "dog"], [". . ."], ["emu"], []]
    assert rows(tmp_path, content, documents) == [[0.5, 1], [0.75, 0.5], [4, 4], [0, 0], [0, 0]]


def test_the_limit_leaves_out_later_words(tmp_path):
    assert rows(tmp_path, GLOVE, [["cat", "dog"]], limit=1) == [[1, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat 1 0\ndog 2\n", "Line 2"),
        ("cat 1 0\ndog 2 nan\n", "Line 2"),
        (b"1 2\ncat \x00\x00\x80\xbf\x00\x00\x00\x00\n", "binary"),
        ("cat\n", "Line 1"),
        ("", "no vectors"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        rows(tmp_path, content, [["cat"]])


def test_it_passes_the_conformance_kit():
    check_plugin(Path(__file__).parents[1])
