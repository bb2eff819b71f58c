"""Runs, searches, traces, the history and saved questions, through the real engine."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from sklearn.feature_extraction.text import CountVectorizer

from support.files import csv_rows
from support.lab import open_lab, reviews, write_csv
from tutor.authoring.check import LessonChecker
from tutor.course.format.reader import read_lesson
from tutor.course.pages import Reveal
from tutor.course.template import unescape
from tutor.engine.model.records import Arm
from tutor.errors import TutorError
from tutor.lab.history import History, differences
from tutor.lab.lab import StudyPlan
from tutor.lab.outputs import save_mistakes, save_questions
from tutor.lab.search import Search, found_in
from tutor.settings import data_dir

PLANS = [
    StudyPlan(),
    StudyPlan("score", 1),
    StudyPlan("ablate", 1),
    StudyPlan("sweep", over="min_df", values=(1, 2, 3)),
    StudyPlan("sweep", over="ngram_range", values=((1, 1), (1, 2))),
]


@pytest.fixture
def lab(engine, tmp_path):
    with open_lab(engine, write_csv(tmp_path / "food.csv", reviews())) as opened:
        yield opened


def study_of(lab, plan=PLANS[0]):
    return lab.study(plan, lab.survey().result())


def reveals(lab, plan=PLANS[0]):
    with lab.run(study_of(lab, plan)) as run:
        run.decline()
        found = []
        while isinstance(page := run.wait(), Reveal):
            found.append(page)
            run.forward()
        return found


def test_the_reasons_are_the_computed_accounts(lab):
    features, score = reveals(lab)
    assert "Both have 30 columns" in features.explanation
    assert "the same answer for each of the 40 test documents" in score.explanation


def test_every_reason_starts_with_a_warning_if_a_vectorizer_cannot_read_the_data(lab, tmp_path):
    (path := tmp_path / "vectors.txt").write_text("king 1 0\nqueen 0 1\n")
    arms = Arm("count"), Arm(f"vector_file(path={str(path)!r})")
    lab.experiment = replace(lab.experiment, arms=arms)
    features, score = reveals(lab)
    for page in features, score:
        warning, account = map(unescape, page.explanation.split("\n\n", 1))
        assert "Warning." in warning and "B: vector_file does not know 100%" in warning
        assert "food.csv" in account
        assert not any("does not know" in note for note in page.notes)


def test_a_comparison_reveals_features_then_score_and_is_remembered(lab, engine):
    assert [page.id for page in reveals(lab)] == ["features", "score"]
    size = len(CountVectorizer().fit([text for text, _ in reviews()]).vocabulary_)
    with open_lab(engine, "imdb") as other:
        [entry] = other.history.entries()
        assert f"B has {size}." in entry.findings[0] and len(entry.findings) == 2
        assert other.load(entry) == (StudyPlan(), []) and other.experiment == lab.experiment
        write_csv(Path(lab.experiment.data.name), reviews()[2:])
        assert "has changed" in other.load(entry)[1][0]
    [path] = (data_dir() / "history").rglob("*.jsonl")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_sweep_s_reveal_names_the_shape(lab):
    [page] = reveals(lab, PLANS[3])
    shape, account = page.explanation.split("\n\n")
    assert shape.endswith("these splits give the score for A no clear shape.")
    assert "A and B gave the same answer for each of the 40 test documents." in account


def test_unlabelled_text_gives_features_only(engine, tmp_path):
    path = write_csv(tmp_path / "plain.csv", [row[:1] for row in reviews()], ["text"])
    with open_lab(engine, path) as lab:
        assert [[page.id for page in reveals(lab, plan)] for plan in PLANS[:4]] == [
            ["features"],
            ["features"],
            ["ablation"],
            ["sweep"],
        ]


def test_a_version_1_history_is_read_beside_damaged_and_newer_files(tmp_path, lab):
    folder = tmp_path / "history"
    shutil.copytree(Path(__file__).parent / "fixtures", folder)
    (folder / "cut.jsonl").write_text('{"id":"03","at')
    (folder / "new.jsonl").write_text('{"format":"text-tutor-history","version":2}\n')
    history = History(folder)
    sweep, compare = history.entries()
    assert compare.findings == ("Features.", "Scores.")
    assert lab.load(sweep)[0].values == ((1, 1), (1, 2))
    assert ["damaged" in n or "newer" in n for n in history.take_notices()] == [True, True]
    assert differences(sweep, compare) == ["data", "splits"]
    reseeded = replace(compare, experiment=replace(compare.experiment, seed=1))
    remodelled = replace(compare, experiment=replace(compare.experiment, model="svm"))
    assert (differences(compare, reseeded), differences(compare, remodelled)) == (["splits"], [])


def test_two_terminals_lose_no_entry(lab, engine):
    with open_lab(engine, lab.experiment.data.name) as other:
        for each in (lab, other, lab):
            reveals(each, PLANS[1])
        assert len(other.history.entries()) == len(lab.history.entries()) == 3


def test_every_kind_of_study_is_saved_as_a_question_that_passes_the_check(lab, engine, tmp_path):
    path = tmp_path / "mine.md"
    names = [save_questions(engine, study_of(lab, plan), path) for plan in PLANS[:1] + PLANS[2:]]
    assert names == [["features", "score"], ["ablation"], ["sweep"], ["sweep-2"]]
    assert not LessonChecker(engine).check(path).flaws
    before = path.read_bytes()
    assert b'"./food.csv"' in before
    with pytest.raises(TutorError, match="given away"):
        save_questions(engine, study_of(lab), path)
    assert path.read_bytes() == before and not [*tmp_path.glob(".*")]


def test_a_lesson_s_defaults_do_not_change_an_added_question(lab, engine, tmp_path):
    path = tmp_path / "old.md"
    defaults = 'a = "count"\nb = "tfidf"\nc = "hashing"\ntest_data = "imdb"\nseed = 4'
    path.write_text(f'+++\nformat = 1\ntitle = "Old"\n[defaults]\n{defaults}\n+++\nHello.')
    study = study_of(lab, PLANS[1])
    save_questions(engine, study, path)
    assert read_lesson(path).questions[0].experiment == study.experiment


def test_a_lesson_that_cannot_be_written_is_named_in_the_error(lab, engine, tmp_path):
    with pytest.raises(TutorError, match=r"Cannot write .*missing/mine\.md: No such file"):
        save_questions(engine, study_of(lab), tmp_path / "missing" / "mine.md")


def test_the_mistakes_that_a_typed_accent_finds_are_those_that_are_saved(engine, tmp_path):
    rows = [*reviews(), ("Loved great café", "bad")]
    query, saved = "cafe\u0301", tmp_path / "mistakes.csv"
    with open_lab(engine, write_csv(tmp_path / "food.csv", rows)) as lab:
        job = Search("a", query=query, of_mistakes=True).job(lab.experiment, 0, 10)
        assert found_in(engine.run(job)).found == 1
        save_mistakes(query, engine, lab.alone(0), saved, replace=False)
    assert [row["text"] for row in csv_rows(saved)] == ["Loved great café"]


def test_searches_agree_with_scikit_learn(lab, engine):
    def find(search, start=0, count=100):
        return found_in(engine.run(search.job(lab.experiment, start, count)))

    texts, counter = [text for text, _ in reviews()], CountVectorizer(lowercase=False)
    matrix, names = counter.fit_transform(texts), counter.get_feature_names_out()
    for query in ("", "LOVE", "n1", "s", "dn", "no such long name"):
        wanted = [
            (i, name, str(matrix[:, i].nnz), str(matrix[:, i].sum()))
            for i, name in enumerate(names)
            if query.lower() in name.lower()
        ]
        assert list(find(Search("a", query=query, order="columns")).rows) == wanted
    assert find(Search("a", query="n1", order="rarest")).rows[0][1] == "n1"
    assert find(Search("a"), 2, 3).rows == find(Search("a")).rows[2:5]
    column = counter.vocabulary_["great"]
    holders = [*(matrix[:, column].nonzero()[0] + 1)]
    assert [row[0] for row in find(Search("a", column)).rows] == holders
    assert [row[:2] for row in find(Search(query="DISH n19 label:ba")).rows] == [(40, "bad")]


def test_tracing_follows_the_last_key_and_leaves_nothing_on_disk(lab, engine):
    def traced():
        while not all(trace.current for trace in lab.traces()):
            for work in lab.live.work.values():
                work.ready.result()
        return lab.traces()

    lab.set("b", "lowercase | count(ngram_range=(2, 2))")
    before, asked = set(engine.cache.folder.iterdir()), set()
    for end in range(30):
        lab.sentence = "Great dish xyzzy"[:end]
        lab.traces()
        asked |= {*lab.live.work.values()}
        assert sum(not work.done for work in asked) <= 2, "one job for each arm, and no queue"
    assert traced()[1].lines[-1] == ("count", "[great dish] [dish xyzzy]")
    assert set(engine.cache.folder.iterdir()) == before
    write_csv(Path(lab.experiment.data.name), [*reviews(), ("xyzzy", "bad")])
    lab.set("a", "lowercase | hapax | stem | count")
    lab.set("b", "count(min_df=-1)")
    fitted, broken = traced()
    assert fitted.lines[-1] == ("stem", "great dish") and "min_df=-1" in broken.problem


@pytest.mark.parametrize(("values", "words"), [((1, 2, 3), "score for B"), ((1, 2), "gives B")])
def test_a_sweep_asks_about_the_pipeline_that_it_changes(engine, tmp_path, values, words):
    with open_lab(engine, write_csv(tmp_path / "food.csv", reviews()), "count", "tfidf") as lab:
        [page] = reveals(lab, StudyPlan("sweep", over="tfidf__min_df", values=values))
    assert words in page.question
