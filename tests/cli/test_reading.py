"""Files that are easy to misread, through the commands and the engine."""

import io
import json
from pathlib import Path

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from support.files import zipped
from support.workbooks import write_workbook
from tutor.cli import main
from tutor.engine.model.records import Arm, Data, Experiment, Job

ROWS = [(f"{('lovely', 'grim')[i % 2]} room number{i}", ("pos", "neg")[i % 2]) for i in range(30)]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))


def lines(pattern, head=""):
    return head + "".join(pattern.format(t=t, c=c, n=i % 2) + "\n" for i, (t, c) in enumerate(ROWS))


def labelled(*labels):
    return "text\tlabel\n" + "".join(
        f"{t}\t{labels[i % len(labels)]}\n" for i, t in enumerate(TEXTS)
    )


def parquet():
    out, numbers = io.BytesIO(), Array([0, 1] * 15, DataType.int64())
    table = Table.from_pydict({"text": Array(TEXTS, DataType.string()), "label": numbers})
    info = {"info": {"features": {"label": {"names": ["pos", "neg"], "_type": "ClassLabel"}}}}
    write_parquet(table, out, key_value_metadata={"huggingface": json.dumps(info)})
    return out.getvalue()


CSV = lines("{t},{c}", "text,label\n")
SPLITS = json.dumps({"train": ROWS, "test": [["lovely bed", "pos"], ["grim bed", "neg"]]})


@pytest.fixture
def read(engine, capsys, tmp_path, monkeypatch):
    """The texts and labels that `datasets export` gives for a file, or else its error."""
    engine.manifest()
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options):
        if content is not None:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["datasets", "export", name, "-", *options])
        out, err = capsys.readouterr()
        if status:
            return " ".join(err.split())
        return [(row["text"], row.get("label")) for row in map(json.loads, out.splitlines())]

    return run


READABLE = {
    "fasttext.txt": (lines("__label__{c} {t}"),),
    "fasttext-last.train": (lines("{t} __label__{c}"),),
    "first.txt": (lines("{c} {t}"),),
    "last.txt": (lines("{t} {c}"),),
    "readme.zip": (zipped(Messages=lines("{c}\t{t}"), readme="About"),),
    "two.zip": (zipped(a=CSV, b="other"), "--table", "a"),
    "splits.json": (SPLITS, "--table", "train"),
    "key.zip": (zipped(splits=SPLITS), "--table", "TRAIN"),
    "hub.parquet": (parquet(),),
    "wide.csv": (CSV.encode("utf-32"),),
    "unmarked.csv": (CSV.encode("utf-16-le"), "--encoding", "utf-16-le"),
    "~old.csv": (CSV,),
}


@pytest.mark.parametrize("name", READABLE)
def test_it_gives_the_clean_result(read, name):
    assert read(name, *READABLE[name]) == ROWS


def test_a_sheet_is_chosen(read, tmp_path):
    write_workbook(
        tmp_path / "a.xlsx", Big=[("text", "label"), *ROWS], Few=[("text", "label"), *ROWS[:6]]
    )
    assert read("a.xlsx", None, "--table", "few") == ROWS[:6]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Очень хороший номер и вкусный завтрак"),
        ("gbk", "这家酒店的房间非常干净"),
        ("cp874", "ห้องพักสะอาดและเงียบมาก"),
        ("cp1254", "Oda çok temizdi ve kahvaltı muhteşemdi"),
        ("shift_jis", "部屋はとてもきれいでした。朝食もおいしく、駅から近いので便利です。"),
    ],
)
def test_the_encoding_is_found(read, encoding, text):
    content = lines(text + ",{c}", "text,label\n").encode(encoding)
    assert read("a.csv", content) == [(text, label) for label in LABELS]


@pytest.mark.parametrize(
    "text", ["We stayed on May 4, 2021\nIt was clean", "One,1\nTwo", "total", "\x1b[0m" * 20]
)
def test_valid_csv_is_read_as_the_standard_says(read, text):
    found = read("a.csv", lines("{t},{n}", "text,label\n") + f'"{text}",1\n')
    assert found[30:] == [(text, "1")]


@pytest.mark.parametrize(
    "labels",
    [("3.1", "3.10", "3.2"), ("Austin, TX", "Waco, TX"), ("1", "1,5", "5"), ("A", "A|b", "A|c")],
)
def test_these_labels_are_classes(read, labels):
    assert {label for _, label in read("a.tsv", labelled(*labels))} == set(labels)


REFUSED = {
    "commas.tsv": ("multi-label", labelled("1", "2", "1,2")),
    "bars.tsv": ("multi-label", labelled("war|comedy", "comedy|drama", "drama|war")),
    "lists.tsv": ("multi-label", labelled("['a']", "['a', 'b']")),
    "unique.tsv": ("not classes", labelled(*(f"name{i}" for i in range(30)))),
    "a.arff": ("ARFF", lines("'{t}',{c}", "% Made up\n@RELATION a\n@data\n")),
    "splits.json": ("'train', 'test'", SPLITS),
    "texts.json": ("--table", json.dumps({"train": TEXTS, "dev": TEXTS[:3]})),
    "two.zip": ("'a', 'b'", zipped(a=CSV, b="other")),
    "cut.parquet": ("incomplete", parquet()[:-9]),
    "a.csv": ("no encoding 'nope'", CSV, "--encoding", "nope"),
    "long" * 75: ("too long", None),
}


@pytest.mark.parametrize("name", REFUSED, ids=lambda name: name[:20])
def test_a_refusal_names_the_cause(read, name):
    cause, *file = REFUSED[name]
    assert cause in read(name, *file)


def test_a_text_column_that_is_left_out_is_named_and_can_be_joined(read, capsys):
    content = lines("{c},My stay,{t}", "label,title,body\n")
    assert read("a.csv", content, "--text-column", "title,body")[0][0] == f"My stay {TEXTS[0]}"
    assert main(["datasets", "show", "a.csv", "--json"]) == 0
    assert "--text-column title,body" in capsys.readouterr().out


def test_too_large_a_folder_is_refused(read, tmp_path, capsys):
    (tmp_path / "big").mkdir()
    with (tmp_path / "big/a.txt").open("wb") as file:
        file.truncate(10**12)  # Hashing this would take an hour.
    assert main(["score", "count", "--data", "big"]) != 0
    assert "500 MB" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "step"), [("", 1), ("id", 7), ("PassengerId", 3), ("fall", 1)])
def test_an_identifier_is_a_feature_only_if_named(engine, tmp_path, name, step):
    path = tmp_path / "a.csv"
    path.write_text(
        f"{name},age,label\n" + "".join(f"{i * step},{20 + i % 7},c{i // 15}\n" for i in range(30))
    )
    arms = (Arm("numbers"), Arm(f'numbers(columns=("{name or 1}",))'))
    result = engine.run(Job(Experiment(Data(str(path)), arms), ("a.names", "b.names")))
    assert (result.value("a.names"), result.value("b.names")) == (["age"], [name or "1"])
