"""`score`, `sweep` and `ablate`, and the exports that they share with `compare`."""

import csv
import hashlib
import io
import json

import numpy as np
import pytest
from markdown_it import MarkdownIt
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.files import csv_rows
from support.jobs import corpus
from support.lab import write_csv
from support.programs import run_program
from tutor.cli import main, study_output
from tutor.engine.export import results
from tutor.engine.export.figures import conclusion
from tutor.engine.model import studies
from tutor.engine.model.records import Arm, Data, Experiment

SETTINGS = "--data", "sentences", "--sample", "200", "--model", "naive_bayes"
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.fixture
def tutor(engine, capsysbinary, monkeypatch):
    """Runs a command in this process, on the engine whose worker is already warm."""
    run = study_output.run
    monkeypatch.setattr(study_output, "run", lambda _, *rest: run(engine, *rest))

    def command(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        return capsysbinary.readouterr()[1 if status else 0].decode()

    return command


@pytest.fixture
def sentences(engine):
    return corpus(engine, Data("sentences", sample=200))


def bayes(**options):
    return make_pipeline(CountVectorizer(**options), MultinomialNB())


def test_score_and_label_a_sentence(tutor, sentences):
    arguments = "score", "lowercase | count", *SETTINGS, "--text", "a bad, dull film"
    found = json.loads(tutor(*arguments, "--json"))
    predicted = cross_val_predict(bayes(), *sentences, cv=FOLDS)
    assert found["scores"] == pytest.approx(cross_val_score(bayes(), *sentences, cv=FOLDS))
    assert found["confusion"]["counts"] == confusion_matrix(sentences[1], predicted).tolist()
    [text] = found["texts"]
    assert text["label"] == bayes().fit(*sentences).predict([text["text"]])[0]
    assert "bad" in {each["feature"] for each in text["deciding"]}
    assert f"is labelled '{text['label']}'" in tutor(*arguments)


def test_sweep_an_option(tutor, sentences):
    arguments = "sweep", "lowercase | count", *SETTINGS, "--over", "min_df", "--values", "1,", "3"
    found = json.loads(tutor(*arguments, "--json"))
    assert {point["value"]: point["a"]["score"] for point in found["points"]} == pytest.approx(
        {n: cross_val_score(bayes(min_df=n), *sentences, cv=FOLDS).mean() for n in (1, 3)}
    )
    assert "min_df" in tutor(*arguments)


def test_sweep_two_pipelines_over_the_training_part(tutor):
    points = json.loads(tutor("sweep", "count", "tfidf", *SETTINGS, "--json"))["points"]
    assert tuple(point["value"] for point in points) == studies.TRAINING_FRACTIONS
    split = "--split", "shuffle(train=0.2, repeats=5)"
    alone = json.loads(tutor("compare", "count", "tfidf", *SETTINGS, *split, "--json"))
    assert all(points[2][key] == alone[key] for key in ("a", "b", "score", "interval"))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1, 2.5", (1, 2.5)),
        ("(1, 1), (1, 2)", ((1, 1), (1, 2))),
        ("l2,None", ("l2", None)),
        ('[",", ";"]', (",", ";")),
    ],
)
def test_values_are_read_as_typed(text, values):
    assert studies.parse_values(text) == values


@pytest.mark.parametrize(
    "command",
    [
        ["ablate"],
        ["sweep", "--over", "alpha", "--values", "1,2"],
        ["sweep", "--over", "seed", "--values", "0,1"],
        ["sweep", "--over", "sample", "--values", "120,60"],
    ],
)
def test_sweep_and_ablate_give_the_notes_of_score(tutor, tmp_path, command):
    rows = [(f"word{n} Word{n % 7}", "rare" if n % 4 == 0 else "usual") for n in range(120)]
    path = write_csv(tmp_path / "uneven.csv", rows)
    arguments = "lowercase | count", "--data", path, "--model", "naive_bayes", "--json"
    notes = json.loads(tutor("score", *arguments))["notes"]
    assert any("imbalanced" in note for note in notes) and any("120 rows" in n for n in notes)
    found = json.loads(tutor(command[0], *arguments, *command[1:]))["notes"]
    assert [note for note in notes if not any(each.endswith(note) for each in found)] == []


@pytest.mark.parametrize("classes", [21, 77, 400])
def test_many_classes_give_a_short_account(tutor, tmp_path, classes):
    # Class 3 has the words of class 2, which is larger.
    sizes = {label: 15 if label == 2 else 5 for label in range(classes)}
    rows = [
        (f"word{2 if label == 3 else label} n{label}x{n}", f"c{label}")
        for label, size in sizes.items()
        for n in range(size)
    ]
    path = write_csv(tmp_path / "many.csv", rows)
    arguments = "score", "count(min_df=2) | naive_bayes(alpha=0.01)", "--data", path
    shown = tutor(*arguments)
    assert len(shown.splitlines()) < 30
    assert shown.partition("tests\n")[2].split()[:5] == ["c3", "0/0", "0.00", "0.00", "5"]
    assert shown.partition("of class\n")[2].split()[:4] == ["c3", "c2", "5", "100%"]
    counts = np.array(json.loads(tutor(*arguments, "--json"))["confusion"]["counts"])
    assert (counts.shape, counts.trace()) == ((classes, classes), len(rows) - 5)


def test_ablate(tutor, sentences):
    found = json.loads(tutor("ablate", "lowercase | stopwords | count", *SETTINGS, "--json"))
    assert [each["step"] for each in found["without"]] == ["lowercase", "stopwords"]
    whole, without = (
        cross_val_score(bayes(stop_words=words), *sentences, cv=FOLDS)
        for words in ("english", None)
    )
    assert found["without"][1]["gap"] == pytest.approx(np.mean(without - whole))
    assert found["without"][0]["verdict"] == "too_close"
    assert "no stopwords" in tutor("ablate", "lowercase | stopwords | count", *SETTINGS)


def test_compare_shows_the_merges_and_the_best_point(tutor):
    arguments = "compare", "count", "stem | count | naive_bayes(alpha=[1, 2])", *SETTINGS
    best = json.loads(tutor(*arguments, "--json"))["b"]["params"]["alpha"]
    shown = tutor(*arguments)
    assert f"B is best with alpha={best}." in shown
    assert "Merged in B" in shown


def test_unlabelled_text_serves_for_features(tutor, tmp_path):
    (path := tmp_path / "notes.csv").write_text("text\nthe cats sat\nthe cat sits down\n")
    arguments = "compare", "count", "stem | count", "--data", path, "--features-only"
    found = json.loads(tutor(*arguments, "--json"))
    assert (found["a"], found["b"], found["features"]) == (
        {"features": 6},
        {"features": 5},
        "fewer",
    )
    assert "B has fewer features." in tutor(*arguments, "--format", "markdown")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ablate", "count"], "no step to leave out"),
        (["sweep", "count", "--over", "mindf"], "Did you mean 'min_df'?"),
        (["sweep", "count", "--over", "min_df"], "two or more values"),
        (["sweep", "count", "--over", "seed", "--values", *range(51)], "at most 50 values"),
        (["sweep", "count", "--over", "seed", "--values", "1," * 9000, "--json"], "has 9,000"),
        (["sweep", "count", "tfidf", "--over", "min_df"], "count__min_df or tfidf__min_df"),
        (["score", "count", "--output", "results.doc"], ".json, .csv or .md"),
        (["score", "lowercase", "--script"], "no vectorizer"),
    ],
)
def test_bad_input(tutor, arguments, message):
    assert message in tutor(*arguments, *SETTINGS, status=2)


def test_results_hold_what_a_citation_needs(tutor, tmp_path):
    arguments = "compare", "count", "tfidf", *SETTINGS, "--seed", "7"
    figures = json.loads(tutor(*arguments, "--json"))
    full = json.loads(tutor(*arguments, "--format", "json"))
    assert full | figures == full
    digest = hashlib.sha256(tutor("datasets", "export", "sentences", "-").encode()).hexdigest()
    assert (full["data"]["sha256"], full["data"]["used"]) == (digest, 200)

    tutor(*arguments, "--output", table := tmp_path / "results.csv")
    a, b = csv_rows(table)
    assert [float(b["low"]), float(b["high"])] == figures["interval"]
    assert (float(a["split_5"]), a["gap"], a["seed"]) == (figures["a"]["scores"][4], "", "7")
    assert "exists already" in tutor(*arguments, "--output", table, status=2)

    page = tutor(*arguments, "--format", "markdown")
    low, version = figures["interval"][0], full["versions"]["scikit-learn"]
    for fact in (f"{low:+.3f}", "Nadeau", "Seed: `7`", "kfold(5)", digest, version, "A sample"):
        assert fact in page


def test_text_stays_text_in_results(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=1+1 <b>[x](y) `*z*|\x1b.jsonl"
    labels = ["=A1 <i>", "`**b**`"]
    rows = [{"text": f"word{n % 2} and more {n}", "label": labels[n % 3 > 0]} for n in range(30)]
    (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    pipeline = 'stopwords(extra=("<b>|`", "\\\\|")) | count'
    study = studies.scoring(Experiment(Data(name, sample=24), (Arm(pipeline),)), ["<u>word1"])
    written = {each: results.render(engine, study, each) for each in results.FORMATS}
    assert not any("\x1b" in text for text in written.values())
    assert json.loads(written["json"])["data"]["name"] == name
    _, cells = csv.reader(io.StringIO(written["csv"]))
    assert not any(cell.startswith("=") for cell in cells)
    html = MarkdownIt("commonmark").enable("table").render(written["markdown"])
    assert not any(tag in html for tag in ("<b>", "<i>", "<u>", "<a ", "<em>", "<strong>"))
    assert "| count</code></td>" in html


@pytest.mark.slow
def test_a_printed_program_runs_as_it_is(cli, tmp_path):
    arguments = "compare", "count", "lemmatize | count", *SETTINGS
    (path := tmp_path / "printed.py").write_text(cli(*arguments, "--script").stdout)
    low, high = json.loads(cli(*arguments, "--json").stdout)["interval"]
    assert f"{low:+.3f} to {high:+.3f}" in run_program(path).stdout


def test_a_small_win_is_not_written_with_an_interval_that_starts_at_zero():
    arms = tuple(studies.ArmOutcome(name, "", "count", 9, 0.5) for name in "ab")
    verdict = studies.Verdict("b", 0.0004, (0.0002, 0.0006), "paired bootstrap", "b")
    said = conclusion(studies.Outcome(arms, (verdict,)))
    assert "B scores higher: B - A is +0.0004 (95% interval +0.0002 to +0.001)." in said
