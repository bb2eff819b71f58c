"""However a file was read, the saved and the printed program have the tutor's documents."""

import csv
import io
import json
import random
import zipfile

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from support.programs import assert_prints_figures, exported_output, run_program
from support.workbooks import write_workbook
from tutor.engine.export.program import script
from tutor.engine.model.records import Arm, Data, Experiment

ENGLISH = "lovely grim bus tea towel pool heat light room desk lamp view".split()  # noqa: SIM905
RUSSIAN = "чисто грязно стол чай окно дверь свет поезд душ сад ключ вид".split()  # noqa: SIM905


def reviews(words=ENGLISH, seed=0):
    """The first two words hint at the label, so that a wrong reading changes the scores."""
    chance = random.Random(seed)
    for number in range(40):
        hint = words[number % 2] if chance.random() < 0.7 else chance.choice(words[:2])
        yield " ".join([hint, *chance.sample(words[2:], 5)]), ("pos", "neg")[number % 2]


def as_csv(rows, header=("text", "label")):
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows([header, *rows])
    return out.getvalue()


def encoded(folder):
    # No detection would give this encoding, so the option has to reach the program.
    (path := folder / "old.csv").write_bytes(as_csv(reviews(RUSSIAN)).encode("koi8-r"))
    return Data(str(path), encoding="koi8-r"), None


def json_keys(folder):
    parts = {"train": [*reviews()], "test": [*reviews(seed=1)]}
    (path := folder / "splits.json").write_text(json.dumps(parts))
    return Data(str(path), table="train"), Data(str(path), table="test")


def zip_members(folder):
    with zipfile.ZipFile(path := folder / "both.zip", "w") as archive:
        archive.writestr("one.csv", as_csv(reviews()))
        archive.writestr("two.csv", as_csv(reviews(seed=1)))
    return Data(str(path), table="two.csv"), Data(str(path), table="one.csv")


def sheets(folder):
    first, second = ([("text", "label"), *reviews(seed=seed)] for seed in (0, 1))
    write_workbook(path := folder / "book.xlsx", First=first, Second=second)
    return Data(str(path), table="Second"), None


def two_columns(folder):
    rows = [(label, *text.split(" ", 1)) for text, label in reviews()]
    (path := folder / "news.csv").write_text(as_csv(rows, ("label", "title", "body")))
    return Data(str(path), text_column="title,body"), None


def parquet(folder):
    texts, labels = zip(*reviews(), strict=True)
    columns = {"text": texts, "label": labels}
    table = Table.from_pydict({k: Array(list(v), DataType.string()) for k, v in columns.items()})
    write_parquet(table, path := folder / "reviews.parquet")
    return Data(str(path)), None


def fasttext(folder):
    (path := folder / "lines.txt").write_text("".join(f"__label__{c} {t}\n" for t, c in reviews()))
    return Data(str(path)), None


def two_line_cell(folder):
    rows = [*reviews(), ("We stayed on May 4, 2021\nThe room was clean", "pos")]
    (path := folder / "cells.csv").write_text(as_csv(rows))
    return Data(str(path)), None


def identifiers(folder):
    chance = random.Random(0)
    # The rows are sorted by label, so their numbers would give the label away.
    rows = [(n, chance.randrange(18, 80), chance.randrange(60), n < 30) for n in range(60)]
    (path := folder / "people.csv").write_text(as_csv(rows, ("", "age", "hours", "label")))
    return Data(str(path)), None


SLOW = (zip_members, sheets, parquet, fasttext, two_line_cell, json_keys, identifiers)


@pytest.mark.parametrize(
    "write", [encoded, two_columns, *(pytest.param(each, marks=pytest.mark.slow) for each in SLOW)]
)
def test_both_kinds_of_program_read_it_as_the_tutor_does(engine, tmp_path, write):
    data, test_data = write(tmp_path)
    pipeline = "numbers | gaussian_nb" if write is identifiers else "count | naive_bayes"
    study = Experiment(data, (Arm(pipeline),), split="kfold(3)", test_data=test_data)
    output = exported_output(engine, study, tmp_path / "saved")
    features = {identifiers: 2, two_line_cell: 20}.get(write, 12)
    assert f"A: {features} features" in output
    (path := tmp_path / "printed.py").write_text(script(engine, study), encoding="utf-8")
    assert assert_prints_figures(engine, study, path) == output


@pytest.mark.slow
def test_the_options_of_the_command_reach_the_program(cli, tmp_path):
    path = json_keys(tmp_path)[0].name
    command = "score", "count", "--data", path, "--table", "train"
    command += "--test-data", path, "--test-table", "test"
    said = cli(*command, "--save", str(tmp_path / "out")).stdout
    assert said.rstrip().endswith("pip install numpy scikit-learn")
    score = json.loads(cli(*command, "--json").stdout)["score"]
    assert f"A: accuracy {score:.3f}" in run_program(tmp_path / "out" / "experiment.py").stdout
