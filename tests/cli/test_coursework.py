"""Mistakes, each class, labels for a new file and the report, against plain scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from support.files import csv_rows
from support.jobs import answer, job
from support.lab import write_csv
from support.plugins import write_plugin
from support.programs import exported_output, run_program
from support.reference import logistic
from support.stars import SIDES, sides, star_file, star_rows
from support.workbooks import write_workbook
from tutor import cli as command_line
from tutor.data.reading.read import read_corpus
from tutor.engine.client.scheduler import Engine
from tutor.engine.model import studies
from tutor.engine.model.records import Arm, Data, Experiment

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
DATA = ["--data", "stars.csv", "--label-column", "stars"]
TWO = [*DATA, "--classes", SIDES]


@pytest.fixture
def tutor(engine, tmp_path, monkeypatch, capsys):
    """Runs a command on the shared engine, in a folder that has stars.csv."""
    star_file(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Engine, "__enter__", lambda self: engine)

    def run(*arguments, status=0):
        assert command_line.main(list(arguments)) == status, capsys.readouterr().err
        found = capsys.readouterr()
        return found.err if status else found.out

    return run


def plain():
    return make_pipeline(CountVectorizer(lowercase=False), logistic())


def test_a_report_holds_each_class_and_a_program_that_agrees(tutor, tmp_path):
    screen = tutor("score", "count", *DATA, "--report", "out")
    texts, labels, _ = zip(*star_rows(), strict=True)
    given = cross_val_predict(plain(), texts, labels, cv=FOLDS)
    expected = np.array(precision_recall_fscore_support(labels, given, average=None)).T
    found = [
        [float(row[k]) for k in ("precision", "recall", "f1", "tests")]
        for row in csv_rows("out/classes.csv")
    ]
    assert found == pytest.approx(expected)
    assert float(csv_rows("out/results.csv")[0]["f1 5"]) == pytest.approx(expected[4, 2])
    saved = json.loads((tmp_path / "out/results.json").read_text())
    assert saved["per_class"][0]["recall"] == pytest.approx(expected[0, 1])
    assert len(csv_rows("out/mistakes.csv")) == np.sum(given != labels)
    printed = run_program(tmp_path / "out/experiment.py").stdout
    report = (tmp_path / "out/report.md").read_text()
    for star, (precision, recall, f1, tests) in enumerate(expected, 1):
        assert f"{star} {precision:.2f} {recall:.2f} {f1:.2f} {tests:.0f}" in " ".join(
            screen.split()
        )
        assert f"'{star}': precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}" in printed
        assert f"| `{star}` | {tests:.0f} | {precision:.3f} | {recall:.3f} | {f1:.3f} |" in report
    (tmp_path / "out/experiment.py").unlink()
    assert "exists" in tutor("score", "tfidf", *DATA, "--report", "out", status=2)
    assert not (tmp_path / "out/experiment.py").exists()


def test_tables_keep_the_labels_of_the_screen(tutor):
    arguments = ["ablate", "lowercase | count", *TWO, "--metric", "f1"]
    table = tutor(*arguments, "--format", "markdown")
    assert "| `no lowercase` |" in table
    assert "Score: F1 of 'positive'." in table
    pair = tutor("compare", "count", "lowercase | count", *TWO, "--format", "markdown")
    assert "A: `no lowercase`. B: `lowercase`." in pair


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pipeline", "reading", "settings"),
    [
        (
            "tfidf",
            {"sample": 90},
            {"metric": "f1", "positive": "negative", "split": "kfold(3, repeats=2)"},
        ),
        (
            "count(max_features=2)",
            {"group_column": "author"},
            {"metric": "roc_auc", "split": "kfold(2, repeats=2)"},
        ),
        (
            "tfidf | svm(C=[0.1, 1])",
            {"group_column": "author", "part": (0, 0.7)},
            {"metric": "roc_auc"},
        ),
        ("tfidf", {"part": (0, 0.7)}, {"metric": "f1", "positive": "negative"}),
    ],
)
def test_programs_give_the_same_figures(engine, tmp_path, pipeline, reading, settings):
    source = {"name": str(star_file(tmp_path)), "label_column": "stars"}
    test = Data(**source, part=(0.7, 1)) if "part" in reading else None
    data, arms = Data(**source, classes=SIDES, **reading), (Arm("count"), Arm(pipeline))
    study = studies.comparison(Experiment(data, arms, test_data=test, **settings))
    exported_output(engine, study, tmp_path / "out")


def test_mistakes_come_surest_first_with_what_decided_them(tutor):
    texts, labels = map(np.array, sides())
    expected = {}
    for train, test in FOLDS.split(texts, labels):
        model = plain().fit(texts[train], labels[train])
        for row in test[model.predict(texts[test]) != labels[test]]:
            towards = 1 if labels[row] == "negative" else -1
            pulls = model[0].transform([texts[row]]).toarray()[0] * model[1].coef_[0] * towards
            word = model[0].get_feature_names_out()[pulls.argmax()]
            expected[row + 1] = model.predict_proba([texts[row]]).max(), word, pulls.max()
    found = json.loads(tutor("mistakes", "count", *TWO, "--json"))["mistakes"]
    assert [each["document"] for each in found] == sorted(expected, key=lambda n: -expected[n][0])
    for each in found:
        chance, word, pull = expected[each["document"]]
        assert each["confidence"] == pytest.approx(chance, abs=1e-4)
        if pull > 0:
            assert each["deciding"][0] == [word, pytest.approx(pull, abs=1e-3)]
    tutor("mistakes", "count", *TWO, "--search", "given:neg awful", "--output", "some.csv")
    wanted = [e["text"] for e in found if e["given"] == "negative" and "awful" in e["text"]]
    assert [row["text"] for row in csv_rows("some.csv")] == wanted != []


def test_documents_stay_text_in_the_table_of_mistakes(tutor, tmp_path):
    write_csv(
        tmp_path / "odd.csv", [(f"=1+{n}, @x\n\x1b[2J w{n}", f"=c{n % 2}") for n in range(20)]
    )
    screen = tutor("mistakes", "count | forest", "--data", "odd.csv", "--output", "m.csv")
    assert "\x1b" not in screen
    assert "No features are named" in " ".join(screen.split())
    cells = [row[key] for row in csv_rows("m.csv") for key in ("text", "label", "given")]
    assert {cell[:2] for cell in cells} == {"'="}


def test_many_classes_show_the_worst_and_the_most_confused(tutor, tmp_path):
    rows = [(f"topic{max(n % 77, 1)} n{n}", f"class {n % 77}") for n in range(385)]
    write_csv(tmp_path / "many.csv", rows)
    screen = tutor("mistakes", "count | naive_bayes", "--data", "many.csv", "--show", "1")
    assert "the 10 of 77 classes with the lowest F1" in screen
    assert "class 1 class 0 5 100%" in " ".join(screen.split())
    assert len(screen.splitlines()) < 30


def test_label_gives_a_row_for_each_row_in_order(tutor, tmp_path):
    new = ["great tasty good", "", "=awful poor awful", "great tasty good"]
    write_csv(tmp_path / "new.csv", list(enumerate(new)), ("id", "review"))
    arguments = ["label", "count", *TWO, "--new", "new.csv", "--output"]
    assert "Left 1 row with no text unlabelled" in " ".join(tutor(*arguments, "out.csv").split())
    model, found = plain().fit(*sides()), csv_rows("out.csv")
    assert [row["text"] for row in found] == [new[0], "", f"'{new[2]}", new[3]]
    assert found.pop(1) == {"text": "", "label": "", "confidence": ""}
    del new[1]
    assert [row["label"] for row in found] == list(model.predict(new))
    chances = [float(row["confidence"]) for row in found]
    assert chances == pytest.approx(model.predict_proba(new).max(axis=1), abs=1e-4)
    assert "exists" in tutor(*arguments, "out.csv", status=2)
    tutor(*arguments, "new.csv", "--replace", status=2)
    (tmp_path / "new.txt").write_text("great tasty\nawful poor\n")
    tutor("label", "count | svm(C=[0.1, 1])", *TWO, "--new", "new.txt", "--output", "out.jsonl")
    assert [*map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())] == [
        {"text": "great tasty", "label": "positive"},
        {"text": "awful poor", "label": "negative"},
    ]


def test_an_added_dataset_keeps_its_classes_and_groups(tutor):
    how = [*TWO[2:], "--group-column", "author"]
    tutor("datasets", "add", "stars.csv", "--name", "two", *how)
    added = json.loads(tutor("score", "count", "--data", "two", "--json"))
    direct = json.loads(tutor("score", "count", "--data", "stars.csv", *how, "--json"))
    assert not [note for note in direct["notes"] if "Left out the text" in note]
    assert added["scores"] == direct["scores"]
    assert added["confusion"]["classes"] == ["negative", "positive"]


COUNTING = """
from sklearn.naive_bayes import MultinomialNB

class Counted(MultinomialNB):
    def fit(self, X, y):
        with open({log!r}, "a") as log:
            log.write("x")
        return super().fit(X, y)

def counted(alpha: float = 1.0):
    "Counts its fits."
    return Counted(alpha=alpha)
"""


@pytest.mark.slow
def test_other_metrics_mistakes_and_the_account_need_no_new_fit(tmp_path):
    log, plugin = tmp_path / "fits", tmp_path / "counting.py"
    write_plugin(plugin, COUNTING.format(log=str(log)), "Model(counted)")
    data, arms = Data("sentences", sample=3000), ["count(max_features=30)", "count"]
    grid = "count | counted(alpha=[0.1, 1])"
    with Engine([plugin]) as engine:
        assert answer(engine, data, arms, "score_verdict", model="counted") == "b"
        answer(engine, data, grid, "a.score")
    assert len(log.read_text()) == 20
    with Engine([plugin]) as engine:
        for metric in ("f1", "roc_auc", "f1_macro"):
            asked = job(
                data, arms, "outcome", "account", "b.mistakes", model="counted", metric=metric
            )
            assert engine.run(asked).value("b.mistakes")["mistakes"][0]["deciding"]
            answer(engine, data, grid, "a.summary", metric=metric)
    assert len(log.read_text()) == 20


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.csv", 'text\n"great,\ntasty"\n\n""\nawful poor\n\n'),
        ("three.csv", "id,body,user\n1,great tasty food,x\n,,\n3,,y\n4,awful poor food,y\n"),
        ("lines.txt", "great tasty\n\n\nawful poor\n"),
        ("rows.jsonl", '{"text":"great"}\n{"text":null}\n{"text":" "}\n{"text":"awful"}\n'),
        ("book.xlsx", [["text"], ["great tasty"], [""], [""], ["awful poor"]]),
    ],
)
def test_empty_rows_keep_their_places_among_the_labels(tutor, tmp_path, name, content):
    if isinstance(content, str):
        (tmp_path / name).write_text(content)
    else:
        write_workbook(tmp_path / name, new=content)
    tutor("label", "count", *TWO, "--new", name, "--output", "out.csv")
    assert [row["label"] for row in csv_rows("out.csv")] == ["positive", "", "", "negative"]


@pytest.mark.parametrize("search", ["label:postive", "awful given:postive"])
def test_a_misspelt_class_is_not_taken_for_one_without_mistakes(tutor, tmp_path, search):
    said = tutor("mistakes", "count", *TWO, "--search", search, "--output", "m.csv", status=2)
    assert "Unknown class 'postive'. Did you mean 'positive'?" in said
    assert not (tmp_path / "m.csv").exists()


def test_advice_on_a_new_file_names_the_options_of_that_file(tutor, tmp_path):
    rows = [(f"great tasty dish {n}", f"awful poor meal {n}") for n in range(12)]
    arguments = ["label", "count", *TWO, "--new", "new.csv", "--output", "out.csv"]
    write_csv(tmp_path / "new.csv", rows, ("one", "two"))
    assert "choose with --new-text-column" in tutor(*arguments, status=2)
    tutor(*arguments, "--new-text-column", "two")
    assert {row["label"] for row in csv_rows("out.csv")} == {"negative"}
    write_csv(tmp_path / "new.csv", rows, ("text", "two"))
    notes = " ".join(read_corpus(tmp_path / "new.csv", is_new=True).notes)
    assert "The new file: Read 12 rows" in notes and "--new-text-column text,two" in notes
