"""However the same documents are saved, they are read the same."""

import bz2
import csv
import gzip
import io
import json
import lzma

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from support import shared_file
from support.files import zipped
from support.workbooks import write_workbook
from tutor.data.reading.read import read_corpus

TEXTS = [
    "A fine film, with a café scene",
    "Dull and far too long",
    'She said "never again" and left',
    "Lovely music; lovely cast",
    "I would watch it twice",
    "The plot makes no sense",
]
LABELS = ["pos", "neg", "neg", "pos", "pos", "neg"]
ROWS = [list(row) for row in zip(TEXTS, LABELS, strict=True)]
HEADER = ["review", "mood"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


CSV = table()
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED = {
    "clean.csv": CSV,
    "tabs.tsv": table(delimiter="\t"),
    "tabs.csv": table(delimiter="\t"),
    "tabs.txt": table(ROWS, delimiter="\t"),
    "no-extension": CSV,
    "semicolons.csv": table(delimiter=";"),
    "pipes.csv": table(delimiter="|"),
    "declared.csv": "sep=;\n" + table(delimiter=";"),
    "quoted.CSV": table(quoting=csv.QUOTE_ALL),
    "spaced.csv": CSV.replace(",pos", ", pos").replace(",neg", ", neg").replace(",m", ", m"),
    "windows.csv": table(lineterminator="\r\n").encode("cp1252"),
    "mac.csv": table(lineterminator="\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "decomposed.csv": CSV.replace("é", "e\u0301"),
    "title.csv": "Films we saw\n\n" + CSV,
    "padded-title.csv": "Films we saw,\n,\n" + CSV,
    "details.csv": "Exported,2024-01-02\nBy,Film club\n\n" + CSV,
    "empty-rows.csv": CSV.replace("neg\n", "neg\n\n,\n  \n"),
    "no-header.csv": table(ROWS),
    "no-header-title.csv": "Films we saw\n" + table(ROWS),
    "pandas.csv": table([["", "0", "1"], *([i, *row] for i, row in enumerate(ROWS))]),
    "survey.csv": table([["What did you think of the film?", "Did you like it?"], *ROWS]),
    "reversed.csv": table(row[::-1] for row in [HEADER, *ROWS]),
    "trailing.csv": CSV.replace("\n", ",\n"),
    "joined.csv": table([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "totals.csv": CSV + "Total,6\n",
    "unquoted.csv": "".join(",".join(row) + "\n" for row in [HEADER, *ROWS]),
    "label-spelling.csv": CSV.replace("long,neg", "long, NEG ").replace("cast,pos", "cast,Pos."),
    "data.csv.gz": gzip.compress(CSV.encode()),
    "data.csv.bz2": bz2.compress(CSV.encode()),
    "data.jsonl.xz": lzma.compress(LINES.encode()),
    "frames.csv.zst": b"".join(map(zstandard.compress, (CSV[:9].encode(), CSV[9:].encode()))),
    "data.zip": zipped(**{"in/data.json": json.dumps(RECORDS), "__MACOSX/._data.json": "x"}),
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "lines.txt": LINES,
    "bom.jsonl": LINES.encode("utf-8-sig"),
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("cp1252"),
    "key-case.jsonl": LINES.replace('"mood"', '"Mood "', 1),
    "array.json": json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS),
    "utf16.json": json.dumps(RECORDS).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "tags": ["film"], "data": RECORDS}),
    "nested.json": json.dumps([{"film": {"review": t}, "mood": m} for t, m in ROWS]),
    "pairs.json": json.dumps(ROWS),
    "by-id.json": json.dumps({f"r{i}": record for i, record in enumerate(RECORDS)}),
    "lists.json": json.dumps({"review": TEXTS, "mood": LABELS}),
    "columns.json": json.dumps({"a": dict(enumerate(TEXTS)), "b": dict(enumerate(LABELS))}),
    "split.json": json.dumps({"columns": HEADER, "index": list(range(6)), "data": ROWS}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_clean_result(read, name):
    corpus = read(SAVED[name], name)
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


def test_the_note_on_accents_is_true_where_the_standard_form_has_a_separate_mark(read):
    corpus = read(table([HEADER, ["\u095bमीन", LABELS[0]], *ROWS]))
    assert corpus.texts[0] == "\u091c\u093cमीन"
    assert "Wrote the accents and marks of 1 document in one standard form (NFC)." in corpus.notes


def test_a_workbook_is_read_from_its_largest_sheet(tmp_path):
    rows = [["Films we saw"], [], *([None, *row] for row in [HEADER, *ROWS])]
    corpus = read_corpus(write_workbook(tmp_path / "a.xlsx", About=[["Read me"]], Films=rows))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)
    assert "'Films', and not 'About'" in corpus.notes[1]
    assert "The header is row 3" in corpus.notes[-1]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [([1, 0.0, 1.0, "0"], "1 0"), ([True, False, "TRUE", "False"], "true false")],
)
def test_labels_agree_across_formats(read, tmp_path, cells, labels):
    rows = [HEADER, *zip(TEXTS, cells, strict=False)]
    book = read_corpus(write_workbook(tmp_path / "a.xlsx", Films=rows))
    others = read(table(rows)), read(json.dumps(rows), "a.json")
    assert [corpus.labels for corpus in (book, *others)] == [labels.split() * 2] * 3


@pytest.mark.parametrize(
    "odd",
    [
        {1: '"Dull and far too long'},
        {1: '"Dull" and far too long'},
        {5: '"The plot makes no sense'},
        {1: '"Dull and far too long', 4: 'I would watch it twice"'},
        {0: '"Fine, it was', 3: 'Lovely, lovely cast"'},
        {1: '"Dull', 2: '"Worse', 3: 'A 12" record'},
    ],
)
@pytest.mark.parametrize("separator", ",\t")
def test_stray_quotes_swallow_no_rows(read, odd, separator):
    texts = [odd.get(i, text) for i, text in enumerate(TEXTS)] * 2
    rows = [HEADER, *zip(texts, LABELS * 2, strict=True)]
    corpus = read("".join(separator.join(row) + "\n" for row in rows))
    assert (corpus.texts, corpus.labels) == (texts, LABELS * 2)


@settings(max_examples=150)
@given(
    st.lists(st.text('ab é,;|\t"\n\x85\u2028', max_size=20), min_size=4, max_size=8),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, texts, separator, flip):
    texts = [f"x{text}{i}" for i, text in enumerate(texts)]
    labels = (LABELS * 2)[: len(texts)]
    rows = [["text", "label"], *zip(texts, labels, strict=True)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(table([r[:: -1 if flip else 1] for r in rows], delimiter=separator).encode())
    corpus = read_corpus(path)
    assert (corpus.texts, corpus.labels) == (texts, labels)


@pytest.mark.parametrize(
    "text",
    ["A good film\x85 not great\x96 but good", "\x1b[31m[/] é\x1b[0m", "<meta charset=cp1252> é"],
)
def test_valid_utf8_is_never_taken_for_another_encoding(read, text):
    assert read(f"text\n{text}\n").texts == [text]


def test_a_very_long_cell_is_whole(read):
    text = "word, " * 30_000 + "end"
    assert read(table([HEADER, [text, "pos"], *ROWS])).texts[0] == text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\n\n".join(TEXTS)),
        ("a.csv", table([text] for text in TEXTS)),
        ("a.csv", "\n".join(["Review", *TEXTS])),
        ("a.json", json.dumps(TEXTS)),
        ("a.json", json.dumps({"texts": TEXTS})),
    ],
)
def test_unlabelled_text(read, name, content):
    corpus = read(content, name)
    assert (corpus.texts, corpus.labels) == (TEXTS, None)


@pytest.mark.parametrize(("name", "header"), [("a.txt", []), ("a.csv", ["text"])])
def test_sentences_that_all_have_a_comma_are_not_split(read, name, header):
    texts = ["Well, that was good", "No, it was not", "Yes, it was"]
    assert read("\n".join(header + texts), name).texts == texts


def test_json_as_python_writes_it(read):
    rows = [
        {"text": "Cut \ud83d short 😀", "label": 1},
        {"text": "No label", "label": float("nan")},
    ]
    corpus = read(json.dumps(rows), "a.json")
    assert (corpus.texts, corpus.labels) == (["Cut \ufffd short 😀"], ["1"])


def test_json_with_a_list_per_class(read):
    corpus = read(json.dumps({"pos": TEXTS[:3], "neg": TEXTS[3:]}), "a.json")
    assert (corpus.texts, corpus.labels) == (TEXTS, ["pos"] * 3 + ["neg"] * 3)


def test_one_folder_per_class_on_disk_and_zipped(write, read, tmp_path):
    files = {f"films/{label}/{i}.txt": text + "\n" for i, (text, label) in enumerate(ROWS)}
    files["films/pos/0.txt"] = TEXTS[0].encode("cp1252")
    files |= {"films/README": "About", "films/neg/.DS_Store": "x", "films/neg/a.png": b"\x89PNG"}
    for name, content in files.items():
        write(content, name)
    (tmp_path / "films/neg/loop").symlink_to(tmp_path / "films")
    for corpus in read_corpus(tmp_path / "films"), read(zipped(**files), "films.zip"):
        assert sorted(map(list, zip(corpus.texts, corpus.labels, strict=True))) == sorted(ROWS)
        assert "README" in corpus.notes[1]
        assert "a.png" in corpus.notes[2]


@pytest.mark.parametrize(
    ("name", "count", "classes", "start"),
    [
        ("imdb_book_order.jsonl.xz", 25_000, 2, "Zero Day"),
        ("whats_cooking_train.json.xz", 39_774, 20, "romaine lettuce; black olives"),
        ("spam.csv", 5_572, 2, "Go until"),
        ("Restaurant_Reviews.tsv", 1_000, 2, "Wow"),
    ],
)
def test_public_files_load_as_they_are(name, count, classes, start):
    corpus = read_corpus(shared_file(f"data/{name}"))
    assert (len(corpus.texts), len(set(corpus.labels))) == (count, classes)
    assert corpus.texts[0].startswith(start)


@pytest.mark.parametrize(("name", "content"), [("a.csv", CSV), ("a.jsonl", LINES)])
def test_spaces_reach_character_ngrams_as_they_would_in_scikit_learn(read, name, content):
    spaced = " Dull and far\xa0too long  "
    assert spaced in read(content.replace("Dull and far too long", spaced), name).texts
