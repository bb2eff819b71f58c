"""Exported programs, run where the tutor cannot be imported, print the tutor's own figures."""

import csv
import gzip
import json
import re
import shlex
from itertools import islice
from pathlib import Path

import pytest

from support.jobs import corpus
from support.programs import assert_prints_figures, run_program
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import report
from tutor.engine.export.program import save, script
from tutor.engine.model import studies
from tutor.engine.model.manifest import STEP_KINDS
from tutor.engine.model.pipeline import phase
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError
from tutor.files import ExistsError

AWKWARD = Path(__file__).parent / "fixtures" / "awkward_plugin.py"
SENTENCES = Data("sentences", sample=150)
ADULT = Data("adult", sample=300)
HOSTILE = "a \"\"\" ''' \\ {x} \n\x1b[2J \u2028 é"
COLUMN = 'the "text" {x} it\'s'


def experiment(data, *arms, split="kfold(3)", **settings):
    arms = tuple(Arm(arm) if isinstance(arm, str) else arm for arm in arms)
    return Experiment(data, arms, split=split, **settings)


def check(engine, study, folder):
    path = save(engine, study, folder)[0]
    assert_prints_figures(engine, study, path)
    return path.read_text()


def test_the_common_case_is_what_a_teacher_would_write(engine):
    source = script(engine, experiment(Data("sentences"), "lowercase | count(min_df=5)"))
    # From scikit-learn 1.10 the model has more arguments, and so gets a line of its own.
    model = "classifier)" if "classifier = LogisticRegression(" in source else "LogisticRegression("
    assert f"a = make_pipeline(CountVectorizer(min_df=5), {model}" in source
    assert "def lowercase" not in source
    assert "interval" not in source
    assert len(source.splitlines()) < 60


def test_steps_of_every_shape_with_grids(engine, tmp_path):
    (words := tmp_path / "it's mine.txt").write_bytes("café\nfilm\n".encode("cp1252"))
    arms = (
        "lowercase | lemmatize | count(min_df=[1, 2]) | logreg(C=[0.1, 1])",
        f"mask_numbers | lexicon | hapax | stopwords(file={str(words)!r}) | stem | tfidf",
        'negation | stem(algorithm=["porter","lancaster"]) | tfidf(formula=["textbook","sklearn"])',
        'hapax | count(analyzer="char_wb", ngram_range=(2, 3)) | select(k=50) | gaussian_nb',
        "strip_html | lowercase | lsa(n_components=5) | forest(n_estimators=5)",
        Arm("count | select(k=[20, 40]) | naive_bayes", changes={"fit_on": "all"}),
        Arm("count | logreg(C=[0.1, 10])", changes={"fit_on": "all"}),
        Arm("count", changes={"train": 0.5, "seed": 3, "count__ngram_range": (1, 2)}),
    )
    source = check(engine, experiment(SENTENCES, *arms, seed=1), tmp_path / "out")
    assert "porter_stem = functools.cache(PorterStemmer().stem)" in source
    assert "GridSearchCV(" in source
    assert "TAGGER" not in source
    assert str(tmp_path / "out") not in source


def test_unions_and_trained_steps(engine, tmp_path):
    arms = (
        'lowercase | stem | tfidf + count(analyzer="char_wb", ngram_range=(2, 3)) | select(k=99)',
        "count(min_df=[1, 2]) + count(binary=[False, True])",
        "strip_html | bpe(vocab_size=[100, 200]) | length | tfidf",
        "lowercase | phrases(min_count=2) | hapax | negation | stem | count",
        "whitespace | phrases(min_count=2) | count",
    )
    source = check(engine, experiment(SENTENCES, *arms, model="naive_bayes"), tmp_path)
    assert "FeatureUnion(" in source
    assert "sentencepiece" in source.splitlines()[1]


@pytest.mark.slow
def test_unions_with_numeric_columns(engine, tmp_path):
    with (path := tmp_path / "mixed.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(*corpus(engine, SENTENCES), strict=True)
        table = [(text, len(text), text.count("e"), label) for text, label in rows]
        csv.writer(file).writerows([("text", "size", "es", "label"), *table])
    arms = (
        "lowercase | hapax | tfidf + numbers(scale=True)",
        'numbers(columns=("es",), scale=True) + bins(columns=("size",), n_bins=[2, 3])',
        Arm("count + bins | gaussian_nb", changes={"fit_on": "all"}),
        Arm("count(min_df=[1, 2]) + bins | naive_bayes", changes={"fit_on": "all"}),
    )
    check(engine, experiment(Data(str(path)), *arms), tmp_path / "out")


def test_a_fixed_test_set_parts_and_shuffled_labels(engine, tmp_path):
    train, test = Data("sentences", part=(0, 0.02)), Data("sentences", part=(0.9, 1), sample=90)
    noise = {"name": "sentences", "part": (0, 0.02), "shuffle_labels": True}
    arms = "count", Arm("tfidf", changes={"fit_on": "all", "data": noise})
    check(engine, experiment(train, *arms, test_data=test), tmp_path)


@pytest.mark.slow
def test_numeric_columns(engine, tmp_path):
    arms = (
        'bins(columns=("age",), width=[10, 20]) | categorical_nb(min_categories=12)',
        'numbers(columns=[("hours_per_week",), ("age", "hours_per_week")], scale=True)',
    )
    split = "shuffle(train=0.3, repeats=3)"
    check(engine, experiment(ADULT, *arms, split=split, metric="f1_macro"), tmp_path)


@pytest.mark.slow
def test_unlabelled_texts_stay_text(engine, tmp_path):
    data = Data(texts=(HOSTILE, "the cat and the hat"))
    arms = f"delimiter(separator={HOSTILE!r}) | count", "whitespace | hapax | count"
    study = studies.comparison(experiment(data, *arms), scored=False)
    assert "\x1b" not in check(engine, study, tmp_path)


@pytest.mark.slow
def test_third_party_code(tmp_path):
    arms = (
        "mask_numbers | sample(vowels=False) | listed | rare(below=[2, 3]) | stem | count | bagged",
        "capwords | lengths",
        "lowercase | lemmatize | damped(power=[0.5, 2.0])",
        "length | letters",
    )
    with Engine([AWKWARD]) as engine:
        source = check(engine, experiment(SENTENCES, *arms, model="naive_bayes"), tmp_path)
        for name, cause in {
            "nested": "top level",
            "whole_folder": "its own folder",
            "needs_the_tutor": "part of the tutor",
        }.items():
            with pytest.raises(TutorError, match=f"{name} cannot be exported.*{cause}"):
                script(engine, experiment(SENTENCES, f"{name} | count"))
    assert "never quoted" not in source
    assert "BaggingClassifier(" in source
    assert "def bagged" not in source


def write_table(path, engine):
    texts, labels = corpus(engine, SENTENCES)
    rows = [{COLUMN: t, "label": f"{x}'\"{{}}"} for t, x in zip(texts, labels, strict=True)]
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        if ".json" in path.name:
            json.dump(rows, file)
        else:
            file.write("A survey\n\n" * ("titled" in path.name))
            writer = csv.DictWriter(file, rows[0], delimiter="\t" if ".tsv" in path.name else ",")
            writer.writeheader()
            writer.writerows(rows)


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ('it\'s\n\x1b"mine".csv', "csv.DictReader(file)"),
        pytest.param("titled.csv", "json.loads(line)", marks=pytest.mark.slow),
        pytest.param("mine.tsv.gz", "gzip.open(", marks=pytest.mark.slow),
        pytest.param("mine.json", "json.load(file)", marks=pytest.mark.slow),
    ],
)
def test_a_printed_program_finds_its_files(engine, tmp_path, monkeypatch, name, reader):
    monkeypatch.chdir(tmp_path)
    write_table(Path(name), engine)
    study = experiment(Data(name), "lexicon | count", test_data=Data(name, sample=40))
    source = script(engine, study)
    assert reader in source
    assert "\x1b" not in source
    (path := tmp_path / "printed.py").write_text(source)
    assert_prints_figures(engine, study, path)


@pytest.mark.slow
def test_a_missing_file_names_the_command_that_writes_it(engine, cli, tmp_path):
    study = experiment(SENTENCES, 'stopwords(list="nltk") | count')
    path, others, _ = save(engine, study, tmp_path / "mine.py")
    assert {each.name for each in others} == {"sentences.jsonl", "stopwords.zip"}
    (tmp_path / "stopwords.zip").unlink()
    [message] = run_program(path, status=1).stderr.splitlines()
    cli(*shlex.split(message.partition("run: text-tutor ")[2]), cwd=tmp_path)
    assert all(each.exists() for each in others)


def test_saving_overwrites_only_when_asked(engine, tmp_path):
    study = experiment(Data("questions"), "count")
    (tmp_path / "questions.jsonl").write_text("mine")
    with pytest.raises(ExistsError, match=r"questions\.jsonl exists"):
        save(engine, study, tmp_path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("questions.jsonl", "mine")
    ]
    assert save(engine, study, tmp_path, replace=True) == save(engine, study, tmp_path)
    with pytest.raises(TutorError, match="would hide the module numbers"):
        save(engine, study, tmp_path / "numbers.py")


def test_a_report_does_not_write_over_a_file_of_its_program(engine, tmp_path):
    (words := tmp_path / "classes.csv").write_text("film\n")
    study = studies.scoring(experiment(SENTENCES, f"stopwords(file={str(words)!r}) | count"))
    result = engine.run(report.job(study))
    with pytest.raises(TutorError, match=r"classes\.csv.*Rename"):
        report.write(engine, study, result, tmp_path / "out", replace=True)
    assert not (tmp_path / "out").exists()


def test_a_sweep_compares_the_arms_at_each_value(engine):
    plain = experiment(SENTENCES, "count", "tfidf")
    source = script(engine, studies.sweep(plain, engine.manifest(), "train", (0.2, 0.5)))
    assert re.findall(r'print\(f"(. - .):', source) == ["B - A", "D - C"]


def use_of(entry, **options):
    """A vectorizer's defaults may need a file, or more words than these few documents have."""
    if entry.kind == "vectorizer" and entry.shape == "tokens":
        options = entry.example_options | options
    return f"{entry.name}({', '.join(f'{name}={value}' for name, value in options.items())})"


def uses_of(entry):
    """The step by itself, and with each value of each option that has only a few."""
    yield use_of(entry)
    for option in entry.options:
        for choice in option.choices if len(option.choices) < 8 else ():
            if choice != option.default:
                yield use_of(entry, **{option.name: choice})


def arms_for(entry, use):
    """Ways to run a step, of which the first that the engine accepts without a warning is used."""
    numeric = {"data": {"name": "adult", "sample": 300}}
    if entry.shape == "columns":
        return [Arm(f"{use} | gaussian_nb", changes=numeric)]
    return {
        "model": [Arm(f"tfidf(min_df=3) | {use}"), Arm(f"bins | {use}", changes=numeric)],
        "matrix step": [Arm(f"count | {use}")],
        "vectorizer": [Arm(f"{use} | {model}") for model in ("naive_bayes", "svm", "logreg")],
    }.get(phase(entry), [Arm(f"{use} | count | naive_bayes")])


def accepted(engine, arm):
    try:
        result = engine.run(studies.as_study(experiment(SENTENCES, arm)).job())
    except TutorError:
        return False
    return not any("warned" in note for note in result.notes)


@pytest.mark.slow
@pytest.mark.parametrize("kind", STEP_KINDS)
def test_every_built_in_step_and_model(engine, tmp_path, kind):
    arms = []
    for entry in engine.manifest().of_kind(kind):
        if any(option.model_files for option in entry.options):
            continue  # It needs a download, and is exported in test_pretrained.py.
        for use in uses_of(entry):
            found = [*islice((a for a in arms_for(entry, use) if accepted(engine, a)), 1)]
            # Only an option that needs another one beside it may go untried.
            assert found or use != use_of(entry), f"no way to run {use}"
            arms += found
    for start in range(0, len(arms), 20):
        check(engine, experiment(SENTENCES, *arms[start : start + 20]), tmp_path / str(start))
    assert not [*tmp_path.glob("*/plugin_code")], "built-in steps must fit in one script"


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["f1_macro", "f1_weighted"])
def test_the_bootstrap_with_rare_classes(engine, tmp_path, metric):
    split = "shuffle(train=300, repeats=1)"
    data = Data("questions", sample=400)
    check(engine, experiment(data, "count", "tfidf", split=split, metric=metric), tmp_path)
