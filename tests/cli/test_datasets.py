import csv
import json
import shutil
import stat
from pathlib import Path

import pytest

from tutor.cli import main
from tutor.data.library.kept import kept, own_folder
from tutor.data.reading.read import preview, read_corpus
from tutor.errors import TutorError

STORED = Path(__file__).parents[1] / "data/fixtures/version-1.dataset"
ODD = ["=1+1 [/] [@click=app.quit]", '\x1b[2J\x9b "quoted";=2', "two\nlines\u2028 é", "-1+2 is one"]


@pytest.fixture
def datasets(engine, capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in a folder that holds My Films.json."""
    engine.manifest()
    monkeypatch.chdir(tmp_path)
    records = [
        {"body": text, "class": i % 2 * 2 - 1, "age": i or None} for i, text in enumerate(ODD)
    ]
    Path("My Films.json").write_text(json.dumps(records))

    def run(*arguments, status=0):
        assert main(["datasets", *arguments]) == status
        out, err = capsys.readouterr()
        assert not set("\x1b\x9b") & set(out + err)
        return err if status else out

    return run


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    return tmp_path / "site/datasets"


def test_the_listing_gives_credit(cli):
    listed = {each["name"]: each for each in json.loads(cli("datasets", "--json").stdout)}
    assert "Maas" in listed["imdb"]["authors"]
    shown = " ".join(cli("datasets").stdout.split())
    assert all(listed["adult"][field] in shown for field in ("authors", "citation", "terms"))


def test_an_added_dataset_is_a_private_copy_that_experiments_can_use(datasets, cli):
    assert "Read 4 rows" in datasets("add", "My Films.json")
    Path("My Films.json").unlink()
    corpus = read_corpus(kept()["my_films"])
    assert (corpus.texts, corpus.labels) == (ODD, ["-1", "1"] * 2)
    assert stat.S_IMODE(kept()["my_films"].stat().st_mode) == 0o600
    assert "my_films: Your 4 documents, from My Films.json." in datasets()
    assert json.loads(datasets("show", "my_films", "--json"))["classes"] == {"-1": 2, "1": 2}
    assert (
        json.loads(cli("matrix", "count", "--data", "my_films", "--json").stdout)["documents"] == 4
    )
    datasets("remove", "my_films")
    assert list(own_folder().iterdir()) == []


def test_show_keeps_text_as_text(datasets):
    assert ODD[0] in datasets("show", "My Films.json")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "My Films.json", "--name", "imdb"], "A plugin has"),
        (["add", "My Films.json", "--name", "../up"], "cannot name a dataset"),
        (["add", "My Films.json", "--site"], "TEXT_TUTOR_SITE"),
        (["add", "absent.csv"], "No such file"),
        (["remove", "imdb"], "comes with a plugin"),
        (["remove", "absent"], "Unknown added dataset"),
        (["show", "imbd"], "Did you mean 'imdb'"),
        (["export", "imdb", "a.xlsx"], ".jsonl or .csv"),
        (["export", "My Films.json", "absent/a.csv"], "Cannot write"),
    ],
)
def test_refusals(datasets, arguments, message):
    assert message in datasets(*arguments, status=2)
    assert kept() == {}


def test_nothing_is_replaced_unasked_or_by_a_file_that_fails(datasets):
    datasets("add", "My Films.json", "--name", "films")
    Path("other.txt").write_text("one line\n")
    Path("empty.txt").touch()
    assert "--replace" in datasets("add", "other.txt", "--name", "films", status=2)
    datasets("add", "empty.txt", "--name", "films", "--replace", status=2)
    assert read_corpus(kept()["films"]).texts == ODD
    datasets("add", "other.txt", "--name", "films", "--replace")
    assert read_corpus(kept()["films"]).texts == ["one line"]


def test_the_site_shares_added_and_dropped_files(datasets, site):
    datasets("add", "My Films.json", "--name", "ours", "--site")
    assert stat.S_IMODE((site / "ours.dataset").stat().st_mode) == 0o644
    for name in ("week1.json", "README.txt", "notes.pdf", ".hidden.json"):
        shutil.copy("My Films.json", site / name)
    assert sorted(kept()) == ["ours", "week1"]
    assert read_corpus(kept()["week1"]).texts == ODD
    assert "The site has" in datasets("add", "My Films.json", "--name", "week1", status=2)
    assert "--site" in datasets("remove", "ours", status=2)
    assert "only copy" in datasets("remove", "week1", "--site", status=2)
    datasets("remove", "ours", "--site")
    assert list(kept()) == ["week1"]


def test_a_name_keeps_its_meaning_when_the_site_takes_it_later(datasets, site):
    datasets("add", "My Films.json", "--name", "films")
    site.mkdir(parents=True)
    (site / "films.txt").write_text("one line\n")
    assert read_corpus(kept()["films"]).texts == ODD
    assert "give the path" in json.loads(datasets("--json"))[-1]["problem"]


def test_format_1_is_still_read():
    corpus = read_corpus(STORED)
    assert (corpus.texts, corpus.labels) == (["A fine café", "Far too long"], ["pos", "neg"])
    assert str(corpus.columns) == "{'stars': [4.5, nan]}"
    assert preview(STORED).rows == (("A fine café", "pos", "4.5"), ("Far too long", "neg", ""))


def test_a_newer_format_is_left_untouched(datasets):
    own_folder().mkdir(parents=True)
    newer = b'{"text_tutor_dataset": 2, "documents": "many"}\n\x00\xff'
    (own_folder() / "films.dataset").write_bytes(newer)
    replace = ["add", "My Films.json", "--name", "films", "--replace"]
    for arguments in (["show", "films"], ["remove", "films"], replace):
        assert "newer text-tutor" in datasets(*arguments, status=2)
    assert "newer text-tutor" in json.loads(datasets("--json"))[-1]["problem"]
    assert kept()["films"].read_bytes() == newer


@pytest.mark.parametrize("length", [0, 20, -20])
def test_a_damaged_dataset_says_so_and_can_be_removed(datasets, length):
    own_folder().mkdir(parents=True)
    (own_folder() / "films.dataset").write_bytes(STORED.read_bytes()[:length])
    with pytest.raises(TutorError, match="damaged"):
        read_corpus(kept()["films"])
    datasets("remove", "films")
    assert kept() == {}


def test_json_lines_lose_nothing_and_overwrite_nothing(datasets):
    datasets("add", "My Films.json", "--name", "films")
    datasets("export", "films")
    written = Path("films.jsonl").read_text(encoding="utf-8")
    records = [json.loads(line) for line in written.splitlines()]
    assert [record["text"] for record in records] == ODD
    assert records[0] == {"text": ODD[0], "label": "-1", "age": None}
    assert datasets("export", "films", "-") == written
    Path("films.jsonl").write_text("mine")
    assert "--replace" in datasets("export", "films", status=2)
    assert Path("films.jsonl").read_text() == "mine"
    datasets("export", "films", "--replace")
    assert read_corpus(Path("films.jsonl")).texts == ODD


def test_csv_cells_are_never_formulas(datasets):
    datasets("export", "My Films.json", "films.csv")
    with Path("films.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["text", "label", "age"],
            ["'" + ODD[0], "-1", ""],
            ['\\x1b[2J\\x9b "quoted";=2', "1", "1"],
            ["two lines  é", "-1", "2"],
            ["'-1+2 is one", "1", "3"],
        ]


def test_a_plugin_dataset_is_exported_through_the_worker(datasets):
    from tutor_plugins.datasets.adult import adult

    datasets("export", "adult")
    exported, original = read_corpus(Path("adult.jsonl")), adult()
    assert (exported.texts, exported.labels) == (list(original.texts), list(original.labels))
    assert exported.columns == {name: list(values) for name, values in original.columns.items()}


def test_an_export_says_which_rows_it_left_out(datasets, capsys):
    Path("gaps.csv").write_text("text,label\ngood film,pos\nbad film,neg\nno opinion,\n")
    assert main(["datasets", "export", "gaps.csv", "-"]) == 0
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 2 and "Left out 1 row with no label (line 4)" in err


@pytest.mark.parametrize(
    "line", ["--plugin broken.py show questions", "show questions --plugin broken.py"]
)
def test_a_broken_plugin_is_named_before_or_after_the_action(cli, tmp_path, line):
    (tmp_path / "broken.py").write_text("raise ValueError")
    assert "cannot be loaded" in cli("datasets", *line.split(), cwd=tmp_path).stderr
