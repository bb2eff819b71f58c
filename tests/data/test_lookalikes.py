"""Columns, labels and files that look like one thing and are another."""

import io
import json
import zipfile

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from support.workbooks import write_workbook
from tutor.data.reading.identifiers import identifiers
from tutor.data.reading.read import preview, read_corpus
from tutor.errors import TutorError

TEXTS = [f"remark number{i} is here{i}" for i in range(30)]


def labelled(*labels, row="{text},{label}\n", head="text,label\n"):
    rows = (row.format(text=t, label=labels[i % len(labels)]) for i, t in enumerate(TEXTS))
    return head + "".join(rows)


@pytest.mark.parametrize("header", ["ticket,x,label\n", ""])
@pytest.mark.parametrize(
    "cells",
    [
        [5000 + i for i in range(31) if i != 20],
        [1_700_000_000 + 977 * i for i in range(30)],
        [900.5 - 3 * i for i in range(30)],
        ["" if i == 7 else 3 * i for i in range(30)],
    ],
)
def test_numbers_that_follow_the_rows_are_identifiers(read, header, cells):
    rows = (f"{cell},{i * 7 % 31}.5,{'ab'[i // 15]}\n" for i, cell in enumerate(cells))
    corpus = read(header + "".join(rows))
    assert identifiers(corpus.columns) == ["ticket" if header else "1"]
    assert "looks like an identifier" in corpus.notes[-1]


def test_sorted_numbers_that_repeat_or_are_few_are_features():
    assert identifiers({"age": [i // 2 for i in range(30)], "size": [1, 4, 9]}) == []
    assert identifiers({"age": [19, 21, 22, 24, 29, 30, 39, 47, 58, 79]}) == []


@pytest.mark.parametrize("head", ["", "// A comment\n"])
@pytest.mark.parametrize(
    ("labels", "classes"),
    [(("1.10", "1.1", "1.2"), {"1.10", "1.1", "1.2"}), (("1.0", "1", "0.00"), {"1", "0"})],
)
def test_unquoted_json_labels_are_what_they_are_in_csv(read, head, labels, classes):
    lines = labelled(*labels, row='{{"text": "{text}", "label": {label}}}\n', head=head)
    assert read(lines, "a.jsonl").labels == read(labelled(*labels)).labels
    assert set(read(lines, "a.jsonl").labels) == classes


def test_json_fractions_are_still_numbers(read):
    rows = [{"x": x, "label": "a"} for x in (1.25, 1e-7, -3.0)]
    assert read(json.dumps(rows), "a.json").columns == {"x": [1.25, 1e-7, -3]}


def test_narrow_parquet_numbers_keep_their_spelling(read):
    out, labels = io.BytesIO(), Array([0.1, 0.2] * 15, DataType.float32())
    write_parquet(
        Table.from_pydict({"text": Array(TEXTS, DataType.string()), "label": labels}), out
    )
    assert read(out.getvalue(), "a.parquet").labels == ["0.1", "0.2"] * 15


def test_the_spelling_of_a_sign_makes_no_class(read):
    corpus = read(labelled("+1", "1", "-1", "\N{MINUS SIGN}1", "+", "A+"))
    assert corpus.labels[:6] == ["1", "1", "-1", "-1", "+", "A+"]


@pytest.mark.parametrize("names", [("train", "test"), ("Training data", "Rest"), ("a", "test_set")])
def test_a_workbook_of_splits_asks_for_the_sheet(tmp_path, names):
    rows = [("text", "label"), *zip(TEXTS, "ab" * 15, strict=True)]
    path = write_workbook(tmp_path / "a.xlsx", **{names[0]: rows[:11], names[1]: rows})
    assert preview(path).tables == names
    with pytest.raises(TutorError, match="--table"):
        read_corpus(path)
    assert read_corpus(path, table=names[0]).texts == TEXTS[:10]


@pytest.mark.parametrize(
    "labels",
    [("news sport", "sport news"), ("art", "news", "tech", "art news", "art news tech")],
)
def test_labels_listed_with_spaces_are_refused(read, labels):
    with pytest.raises(TutorError, match="multi-label"):
        read(labelled(*labels))


@pytest.mark.parametrize(
    "labels",
    [
        ("very good", "good", "very bad", "bad"),
        ("science", "fiction", "science fiction"),
        ("New York", "York", "New Jersey", "Jersey"),
        ("not spam", "spam"),
    ],
)
def test_classes_of_several_words_stay(read, labels):
    assert set(read(labelled(*labels)).labels) == set(labels)


def test_labels_that_may_be_missing_get_a_note(read):
    corpus = read(labelled("pos", "?", "N/A"))
    assert "'?' (10 rows), 'N/A' (10 rows)" in corpus.notes[-1].replace(" and ", ", ")
    assert len(corpus.texts) == 30


@pytest.fixture(params=["folder", "zip"])
def two_files(request, write):
    def two_files(first, second):
        files = {first: "\n".join(TEXTS[:10]), second: "\r\n\r\n".join(TEXTS[10:]), "README": "Hi"}
        if request.param == "folder":
            paths = [write(text, f"in/{name}") for name, text in files.items()]
            return paths[0].parent
        path = write("", "in.zip")
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return path

    return two_files


@pytest.mark.parametrize("name", ["{}.txt", "polarity.{}", "reviews_{}.txt"])
def test_a_file_for_each_class(two_files, name):
    path = two_files(name.format("neg"), name.format("pos"))
    corpus = read_corpus(path)
    assert (corpus.texts, corpus.labels) == (TEXTS, ["neg"] * 10 + ["pos"] * 20)
    assert read_corpus(path, label_column="none").labels is None


def test_files_that_may_be_classes_say_how_to_read_them_so(two_files):
    path = two_files("art.txt", "sport.txt")
    assert read_corpus(path).labels is None
    assert "--label-column file" in read_corpus(path).notes[1]
    corpus = read_corpus(path, label_column="file")
    assert (corpus.texts, corpus.labels) == (TEXTS, ["art"] * 10 + ["sport"] * 20)


def test_a_word_in_a_title_is_no_class(two_files):
    corpus = read_corpus(two_files("bad_blood.txt", "good_omens.txt"))
    assert corpus.labels is None
    assert "\n".join(TEXTS[:10]) in corpus.texts


def test_files_of_splits_are_no_classes(two_files):
    with pytest.raises(TutorError, match="--table"):
        read_corpus(two_files("train.txt", "test.txt"))


@pytest.mark.parametrize(
    ("cell", "beside", "number"),
    [("3,400", "8,8", 3.4), ("3,400", "8.8", 3400), ("3,400", "8", 3400), ("3.400", "8,8", 3.4)],
)
def test_the_other_columns_settle_a_decimal_comma(read, cell, beside, number):
    corpus = read(f"x;y;label\n{cell};{beside};a\n2;1;b\n7;1;a\n5;2;b\n")
    assert corpus.columns["x"] == [number, 2, 7, 5]
    assert f"read '{cell}' as {number}" in corpus.notes[1]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_with_no_mark_is_told_to_name_its_encoding(read, encoding):
    content = labelled("a", "b").encode(encoding)
    with pytest.raises(TutorError, match=f"--encoding.*{encoding}"):
        read(content)
    assert read(content, encoding=encoding).texts == TEXTS


def test_a_guessed_encoding_has_the_name_that_the_manual_uses(read):
    content = labelled("a", "b", row="这家酒店的房间非常干净,{label}\n").encode("gbk")
    assert "GBK" in read(content).notes[1]
