"""Which columns are chosen, what is left out, and what is refused."""

import gzip
import json
import lzma
import math
import random
import subprocess
import sys

import pytest
import zstandard
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tutor.data.reading import table
from tutor.data.reading.classes import with_classes
from tutor.data.reading.read import preview, read_corpus
from tutor.errors import TutorError


def rows(header, row, count=30):
    return "\n".join(
        [header, *(row(i) for i in range(count))] if header else map(row, range(count))
    )


def mood(i):
    return ("good", "bad")[i % 2]


TWO_OF_EACH = rows(
    "pros,cons,mood,colour",
    lambda i: f"it is number {i} here,it is not {i} at all,{mood(i)},{('red', 'blue')[i // 20]}",
)


@pytest.mark.parametrize(
    ("header", "row", "text", "label"),
    [
        ("review_id,reviewText,stars", "r{i},some words {i},{k}", "reviewText", "stars"),
        ("label,label_text,text", "{k},c{k},some words {i}", "text", "label"),
        (
            "title,body,Category,lang",
            "a title {i},a body of many more words {i},c{k},en",
            "body",
            "Category",
        ),
        ("name,gender", "name{i},g{k}", "name", "gender"),
        ("satz,sprache,datum,art", "ein Satz {i},de,2024-01-0{k},a{k}", "satz", "art"),
        ("text,sentiment,sentiment_score", "some words {i},s{k},0.{i}1", "text", "sentiment"),
        ("id,tweet,date", "{i},some words {i},2024-01-0{k}", "tweet", None),
        ("no,remark", "{i},some words {i}", "remark", None),
        ("Class Index,Description", "{k},some words {i}", "Description", "Class Index"),
        ("when,what,k", "Mon Apr 06 22:19:45 PDT 20{i:02},some words {i},{k}", "what", "k"),
        ("width,legs,species", "1.{i}5,{k},s{k}", None, "species"),
        ("width,height,kind", "1.{i}5,{i}.25,{k}", None, "kind"),
    ],
)
def test_the_columns_are_worked_out(write, header, row, text, label):
    seen = preview(write(rows(header, lambda i: row.format(i=i, k=i % 3 + 1))))
    assert seen.problem == ""
    assert seen.text_columns == ((text,) if text else ())
    assert seen.label_columns == ((label,) if label else ())


def test_a_file_sorted_by_label_is_sampled_throughout(read):
    corpus = read(rows("", lambda i: f"remark number {i},{mood(i // 2000)},en", 4000))
    assert corpus.labels == ["good"] * 2000 + ["bad"] * 2000


def test_many_rare_classes_are_still_the_labels(read):
    corpus = read(rows("remark,kind", lambda i: f"remark number {i},kind{i % 1500}", 9000))
    assert len(set(corpus.labels)) == 1500


def test_the_first_row_is_kept_when_its_class_is_rare(read):
    body = rows("", lambda i: f"remark number {i},{'rare' if i == 2998 else mood(i)}", 3000)
    assert read("Loved it,rare\n" + body).texts[:2] == ["Loved it", "remark number 0"]


def test_a_header_may_be_named_after_a_class(read):
    assert len(read(rows("email,good", lambda i: f"remark number {i},{mood(i)}")).texts) == 30


def test_a_header_goes_before_a_first_row_that_looks_like_one(read):
    corpus = read(rows("v1,v2\nLoved it,rare", lambda i: f"remark number {i},{mood(i)}"))
    assert corpus.texts[0] == "Loved it"


@pytest.mark.parametrize(
    ("name", "header", "separator"),
    [
        ("a.csv", "review,mood", ","),
        ("a.csv", "", ","),
        ("a.csv", "Please describe your last visit;How satisfied were you overall", ";"),
        ("a.txt", "", ";"),
    ],
)
def test_texts_with_many_unquoted_commas(read, name, header, separator):
    texts = [f"remark number {i}" + f", and then {i}" * (0, 1, 1, 2, 3)[i % 5] for i in range(30)]
    corpus = read(rows(header, lambda i: texts[i] + separator + mood(i)), name)
    assert (corpus.texts, corpus.labels) == (texts, ["good", "bad"] * 15)


def test_two_rows_are_enough(read):
    assert read("what a fine film,pos\nwhat a dull film,neg\n").labels == ["pos", "neg"]


def test_doubt_lists_the_candidates_and_the_options_settle_it(read, write):
    with pytest.raises(
        TutorError, match=r"'pros', 'cons'.*--text-column.*'mood', 'colour'.*--label-c"
    ):
        read(TWO_OF_EACH)
    corpus = read(TWO_OF_EACH, text_column=" CONS", label_column="3")
    assert (corpus.texts[1], corpus.labels[1]) == ("it is not 1 at all", "bad")
    assert corpus.notes == ("Read 30 rows: text from 'cons', labels from 'mood'.",)
    assert read(TWO_OF_EACH, text_column="1", label_column="none").labels is None
    seen = preview(write(TWO_OF_EACH))
    assert (seen.text_columns, seen.label_columns) == (("pros", "cons"), ("mood", "colour"))
    assert (seen.count, len(seen.rows), seen.rows[0][2]) == (30, 10, "good")
    assert "--text-column" in seen.problem


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text_column": "prose"}, "no column 'prose'.*'pros', 'cons'"),
        ({"label_column": "5"}, "--label-column.*from 1 to 4"),
        ({"text_column": "pros", "label_column": "1"}, "both the text and the label"),
    ],
)
def test_a_wrong_column_is_refused(read, columns, message):
    with pytest.raises(TutorError, match=message):
        read(TWO_OF_EACH, **columns)


def test_every_row_left_out_is_counted_and_placed(read):
    corpus = read('text,label,age\n"two\nlines",a,1\n,a,2\n\nno label,,3\nfine,b,\nshort\nok,b,5\n')
    assert (corpus.texts, corpus.labels) == (["two\nlines", "fine", "ok"], ["a", "b", "b"])
    assert corpus.columns["age"][::2] == [1, 5]
    assert math.isnan(corpus.columns["age"][1])
    assert corpus.notes == (
        "Read 6 rows and left out 3: text from 'text', labels from 'label'.",
        "Skipped 1 empty row.",
        "Left out 1 row with no text (line 4).",
        "Left out 2 rows with no label (lines 6, 8).",
        "Column 'age' has no number in line 7.",
    )


def test_labels_that_look_like_missing_values_or_each_other_are_kept(read):
    labels = ["NA", "None", "null", "C", "C++", "C#", "-1", "1", "01"] * 2
    assert read(rows("text,label", lambda i: f"text {i},{labels[i]}", 18)).labels == labels


@pytest.mark.parametrize(
    "cells",
    [("1234.5", "2"), ("1,234.5", "2"), ("1234,5", "2"), ("1.234,5", "2"), ("1\xa0234,5", "2e0")],
)
def test_a_table_of_numbers_in_any_spelling(read, cells):
    corpus = read(rows("size;class", lambda i: f"{cells[i % 2]};{i % 2}", 4))
    assert (corpus.columns, corpus.labels) == ({"size": [1234.5, 2] * 2}, ["0", "1"] * 2)


def test_a_number_that_can_be_read_two_ways_is_pointed_out(read):
    corpus = read("text;label;size\nsome words;a;1,234\nother words;a;7\n")
    assert "read '1,234' as 1234" in corpus.notes[1]


def test_a_renamed_column_of_numbers_replaces_no_other(read):
    corpus = read(rows("text,text_number,label", lambda i: f"{i % 7},{i % 5}.5,{mood(i)}"))
    first = {name: numbers[0] for name, numbers in corpus.columns.items()}
    assert first == {"text_number_number": 0, "text_number": 0.5}


def test_a_dotted_key_and_a_nested_key_are_two_columns(write):
    records = [{"text": f"remark {i}", "a.b": i % 3, "a": {"b": i % 5 + 0.5}} for i in range(30)]
    corpus = read_corpus(write(json.dumps(records), "a.json"), label_column="none")
    assert sorted(numbers[1] for numbers in corpus.columns.values()) == [1, 1.5]


def test_the_words_of_the_options_count_in_any_case(read, write):
    lines = rows("", lambda i: f"{('pos', 'neg')[i % 2]} remark {i}")
    assert read(lines, "a.txt", label_column="None").texts[0] == "pos remark 0"
    labelled = read(lines, "a.txt", label_column="First")
    assert set(with_classes(labelled, "Drop=neg").labels) == {"pos"}
    assert set(with_classes(labelled, '"Drop"=neg').labels) == {"Drop"}
    write(lines, "in/art.txt")
    folder = write(lines, "in/sport.txt").parent
    assert set(read_corpus(folder, label_column="FILE").labels) == {"art", "sport"}


GZIP = gzip.compress(TWO_OF_EACH.encode())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "\ufeff,,\n,,\n", "it is empty"),
        ("a.txt", "\xa0\n\u3000\n", "it is empty"),
        ("a.csv", "text,label\n", "a header but no rows"),
        ("a.csv", rows("art", mood), "no column looks like text"),
        ("a.csv", rows("", lambda i: f"some more words {i}, " * (i % 4 + 1) + f"x{i}"), "in .txt"),
        ("a.csv", "text,label\n,a\n,b\n", "no row to use"),
        ("a.csv", "id,review,label\n1,,a\n2,,b\n", "no row to use"),
        ("a.csv", rows("text,score", lambda i: f"some words {i},{i / 7}"), "'score' is continuous"),
        (
            "a.csv",
            rows("text,label", lambda i: f"some words {i},{i * 37}"),
            "'label' is continuous",
        ),
        ("a.csv", TWO_OF_EACH + "\na b,c d,e,good,red", "line 32 has 5 cells"),
        ("a.csv", random.Random(0).randbytes(999), "not text but a binary file"),
        ("a.csv", b"%PDF-1.7\n", "a PDF file"),
        ("a.csv", b"text\n\x81\x8d\xe9", "Save it as UTF-8"),
        ("a.csv", "<!DOCTYPE html><html>", "a web page"),
        ("a.csv.gz", GZIP[:-20], "damaged or incomplete"),
        ("a.csv.gz", GZIP[:20] + b"x" + GZIP[21:], "damaged or incomplete"),
        ("a.csv.xz", lzma.compress(TWO_OF_EACH.encode())[:-20], "damaged or incomplete"),
        ("a.csv.zst", zstandard.compress(TWO_OF_EACH.encode())[:-9], "damaged or incomplete"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged or incomplete"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b}\n', "line 2 is not valid JSON"),
        ("a.json", "[]", "no documents"),
        ("a.json", "[" * 5000, "nested too deeply"),
        ("a.json", '[{"text": "a"}, "b"]', "record 2 is not of the same kind"),
        ("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "several lists"),
        ("a.json", '[{"text": "a", "label": ["x", "y"]}]', "record 1 has several labels"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_file_and_the_cause(read, name, content, message):
    with pytest.raises(TutorError, match=f"Cannot read .*{name}: .*{message}"):
        read(content, name)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["train/pos/1.txt", "test/pos/1.txt"], "--test-data"),
        (["train.csv", "test.csv"], "holds data files"),
        ([".hidden"], "no text files"),
    ],
)
def test_a_folder_that_is_not_of_classes(write, tmp_path, files, message):
    for name in files:
        write("some words", name)
    with pytest.raises(TutorError, match=message):
        read_corpus(tmp_path)


def test_a_missing_file(tmp_path):
    with pytest.raises(TutorError, match="No such file"):
        read_corpus(tmp_path / "a.csv")


def test_the_size_limit_holds_before_and_after_decompression(read, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(table.MAX_BYTES + 1)
    with pytest.raises(TutorError, match="500 MB"):
        read_corpus(tmp_path / "big.csv")
    with pytest.raises(TutorError, match="500 MB"):
        read(gzip.compress(b"a few words,pos\n" * 2**16) * 5000, "big.csv.gz")


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.txt", "", "a\n", ""),
        ("a.jsonl", "", '"a"\n', ""),
        ("a.json", "[", '"a",', '"a"]'),
        pytest.param("a.csv", "text,label\n", "a,b\n", "", marks=pytest.mark.slow),
    ],
)
def test_the_document_limit(read, name, start, row, end):
    with pytest.raises(TutorError, match="more than 2,000,000 documents"):
        read(start + row * (table.MAX_DOCUMENTS + 1) + end, name)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a 1,²", max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["text", "label", "Label", "0", "", "data", "columns"]), inner
        )
    ),
    max_leaves=12,
)


@settings(max_examples=300)
@given(
    st.tuples(st.just("a.json"), JSON.map(json.dumps))
    | st.tuples(
        st.sampled_from(["a.csv", "a.txt"]),
        st.lists(
            st.sampled_from([*'a1 ,,;\t"\n\n\n.\0²', "text", "label", "total"]), max_size=40
        ).map("".join),
    )
)
@example(("a.json", "[[[]]]"))
def test_any_file_gives_a_whole_corpus_or_a_message(tmp_path_factory, file):
    path = tmp_path_factory.getbasetemp() / file[0]
    path.write_bytes(file[1].encode())
    try:
        corpus = read_corpus(path)
    except TutorError as error:
        assert str(error).startswith("Cannot read")
    else:
        parts = [corpus.labels or corpus.texts, *corpus.columns.values()]
        assert {len(part) for part in parts} == {len(corpus.texts)} != {0}


def test_a_preview_imports_no_heavy_library(write):
    program = (
        "import sys, pathlib; from tutor.data.reading.read import preview;"
        "preview(pathlib.Path(sys.argv[1]));"
        "print(*{'numpy', 'python_calamine', 'zstandard'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, write(TWO_OF_EACH)]) == b"\n"
