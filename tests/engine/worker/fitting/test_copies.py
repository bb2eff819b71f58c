"""Copies of a text, and classes too small to split, stay out of the splits."""

import json
import random

import pytest
from msgspec.structs import replace
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.chance import MOST_WINNERS, hashing, noise, winners
from support.jobs import answer, job
from support.lab import open_lab, reviews, write_csv
from support.programs import exported_output
from tutor.course.format.reader import read_lesson
from tutor.course.pages import Reveal
from tutor.engine.export import results
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor.lab.history import differences
from tutor.lab.lab import StudyPlan
from tutor.lab.outputs import save_questions

STEPS = "lowercase | count | naive_bayes"


def random_rows(size=60, seed=0):
    data = noise(size, seed)
    return list(zip(data.texts, data.labels, strict=True))


def thrice(rows):
    """Each row three times: as it is, in capitals, and with other white space."""
    spaced = [(" " + text.replace(" ", " \t\N{NO-BREAK SPACE}"), label) for text, label in rows]
    return [*rows, *((text.upper(), label) for text, label in rows), *spaced]


def plain_scores(rows):
    texts, labels = zip(*rows, strict=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    return pytest.approx(list(cross_val_score(model, texts, labels, cv=folds)))


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="rows", header=("text", "label")):
        return Data(str(write_csv(tmp_path / f"{name}.csv", rows, header)))

    return save


@pytest.mark.slow
def test_the_command_keeps_one_of_each_unless_told_to_keep_all(cli, saved):
    rows = random_rows()
    command = "score", STEPS, "--data", saved(thrice(rows)).name, "--json"
    dropped, kept = cli(*command), cli(*command, "--duplicates", "keep")
    assert json.loads(dropped.stdout)["scores"] == plain_scores(rows)
    assert "Left out 120 duplicates" in dropped.stderr
    assert json.loads(kept.stdout)["scores"] == plain_scores(thrice(rows))
    assert "Left out 120" not in kept.stderr and "a duplicate in their training" in kept.stderr


def test_a_probe_that_fits_on_the_splits_itself_says_what_they_left_out(engine, saved):
    data = saved(thrice(random_rows()))
    on_splits, on_all = (engine.run(job(data, [STEPS], p)) for p in ("a.certainty", "a.features"))
    assert "Left out 120 duplicates" in " ".join(on_splits.notes)
    assert "Left out" not in " ".join(on_all.notes)


@pytest.mark.parametrize(("size", "dropped"), [(99, True), (100, False)])
def test_copies_go_once_they_are_one_percent(engine, saved, size, dropped):
    rows = random_rows(size)
    repeated = [*rows, rows[0]]
    assert answer(engine, saved(repeated), STEPS, "a.scores") == plain_scores(
        rows if dropped else repeated
    )


def test_texts_that_only_start_alike_or_join_their_words_are_no_copies(engine, saved):
    rows = [("the same start " * 9 + text, label) for text, label in random_rows(20)]
    rows += [("now here", "class 0"), ("nowhere", "class 1")]
    assert answer(engine, saved(rows), STEPS, "a.scores") == plain_scores(rows)


def test_copies_with_different_labels_keep_the_commonest(engine, saved, tmp_path):
    rows = random_rows(30)
    outvoted = [("Die Straße", "class 0"), ("die STRASSE", "class 1"), ("die straße", "class 1")]
    tied = [("even", "class 1"), ("Even", "class 0")]
    asked = job(saved(rows + outvoted + tied), STEPS, "a.scores")
    result = engine.run(asked)
    assert result.value("a.scores") == plain_scores([*rows, outvoted[1], tied[0]])
    assert "For 2 texts the labels differed" in result.notes[0]
    assert "duplicates: 3 of 35" in exported_output(engine, asked.experiment, tmp_path / "out")


def test_shuffled_labels_are_not_reported_as_labels_that_differ(engine, saved):
    data = replace(saved(thrice(random_rows())), shuffle_labels=True)
    notes = " ".join(engine.run(job(data, STEPS, "a.scores")).notes)
    assert "Left out 120 duplicates" in notes and "differed" not in notes


def test_counting_features_uses_every_document(engine, saved):
    rows = thrice(random_rows(10))
    result = engine.run(job(saved(rows), "count(min_df=3)", "a.features", "a.documents"))
    plain = CountVectorizer(min_df=3, lowercase=False).fit([text for text, _ in rows])
    assert result.value("a.features") == len(plain.vocabulary_)
    assert result.value("a.documents") == 30 and "duplicate" not in " ".join(result.notes)


def test_equal_rows_of_numbers_and_written_texts_are_all_used(engine, saved):
    table = saved([(n % 2, "ab"[n % 2]) for n in range(40)], header=("member", "label"))
    assert answer(engine, table, "numbers", "a.train_size") == 32
    toy = Data(texts=("good", "bad") * 20, labels=("pos", "neg") * 20)
    assert answer(engine, toy, "count", "a.train_size") == 32


def test_numbers_and_words_are_compared_on_the_same_documents(engine, saved, tmp_path):
    rows = [(text, len(text), label) for text, label in thrice(random_rows(30))]
    data = saved(rows, header=("text", "length", "label"))
    asked = job(data, ["numbers | gaussian_nb", STEPS], "a.train_size", "b.train_size")
    assert [each.value for each in engine.run(asked).answers.values()] == [24, 24]
    assert "B - A" in exported_output(engine, asked.experiment, tmp_path / "out")


def test_a_sample_loses_its_copies_too(engine, saved, tmp_path):
    data = replace(saved(thrice(random_rows(40))), sample=80)
    texts = answer(engine, data, [], "corpus")["texts"]
    distinct = len({" ".join(text.lower().split()) for text in texts})
    asked = job(data, [STEPS, "count"], "a.train_size", "a.test_size", split="shuffle(0.5, 3)")
    assert sum(each.value for each in engine.run(asked).answers.values()) == distinct < 80
    printed = exported_output(engine, asked.experiment, tmp_path / "out")
    assert f"duplicates: {80 - distinct} of 80" in printed


def test_every_wording_of_a_sweeps_note_names_its_point(engine, saved):
    probes = [f"vary(sample={size}).a.score" for size in (80, 100)]
    notes = engine.run(job(saved(thrice(random_rows(40))), STEPS, *probes)).caveats
    [note] = [each for each in notes if each.topic.startswith("copies in")]
    for wording in (note.text, note.plain, note.in_lesson):
        assert wording.startswith("At sample=80: Left out")


def test_a_fixed_test_set_keeps_its_texts_and_the_training_copies_go(engine, saved, tmp_path):
    rows = random_rows(80)
    test = saved(thrice(rows[50:]), "test")
    grid = "lowercase | count | naive_bayes(alpha=[0.1, 10])"
    asked = job(saved(rows[:60] + rows[:5]), [STEPS, grid], "a.score", "b.score", test_data=test)
    clean = saved(rows[:50], "clean"), saved(rows[50:], "clean_test")
    expected = engine.run(job(clean[0], [STEPS, grid], *asked.probes, test_data=clean[1]))
    result = engine.run(asked)
    assert result.answers == expected.answers
    for count in ("10 training documents", "5 duplicates from the training", "60 duplicates from"):
        assert f"Left out {count}" in " ".join(result.notes)
    printed = exported_output(engine, asked.experiment, tmp_path / "out")
    assert "copies of test documents: 10" in printed and "duplicates: 60 of 90" in printed


def test_a_few_copies_cannot_give_away_a_small_test_set(engine, saved):
    rows = random_rows(600)
    assert answer(engine, saved(rows), STEPS, "a.train_size", test_data=saved(rows[:4], "t")) == 596


def test_testing_on_the_training_data_is_refused_with_the_way_to_do_it(engine, saved):
    data = saved(reviews())
    with pytest.raises(TutorError, match=r"also in the test data.*--duplicates keep"):
        answer(engine, data, STEPS, "a.score", test_data=data)
    assert answer(engine, data, STEPS, "a.score", test_data=data, duplicates="keep") == 1


def test_a_file_of_two_texts_says_that_the_copies_went(engine, saved):
    with pytest.raises(TutorError, match=r"only 1 document.*Left out 38 duplicates"):
        answer(engine, saved([("so good", "pos"), ("so bad", "neg")] * 20), STEPS, "a.score")


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ([("a lone one", "other")], "the class 'other' (1 document)"),
        ([("one text", "a")] * 9, "the class 'a' (1 document)"),
        (
            [(f"rare {n}", "ab"[n % 2]) for n in range(7)],
            "the classes 'a' (4 documents), 'b' (3 documents)",
        ),
    ],
)
def test_classes_too_small_to_split_are_left_out_and_named(engine, saved, tmp_path, extra, named):
    rows = random_rows(30)
    asked = job(
        saved(extra + rows), STEPS, "a.scores", "a.confusion", "a.confusion_counts", "majority"
    )
    result = engine.run(asked)
    assert result.value("a.scores") == plain_scores(rows) and result.value("majority") == 0.5
    assert [row[0] for row in result.answers["a.confusion"].rows] == ["class 0", "class 1"]
    assert [*map(sum, result.value("a.confusion_counts")["counts"])] == [15, 15]
    assert named in " ".join(result.notes) and "imbalanced" not in " ".join(result.notes)
    assert "too small to split" in exported_output(engine, asked.experiment, tmp_path / "out")


def test_a_shuffle_needs_only_two_of_a_class(engine, saved):
    rows = [*random_rows(30), ("aa", "pair"), ("bb", "pair"), ("cc", "lone")]
    assert answer(engine, saved(rows), STEPS, "a.train_size", split="shuffle(train=0.5)") == 16


def test_the_labs_setting_reaches_history_lessons_and_results(engine, saved, tmp_path):
    with open_lab(engine, saved(thrice(random_rows(30))).name, "lowercase | count") as lab:
        for value in ("drop", "keep"):
            lab.set("duplicates", value)
            study = lab.study(StudyPlan(), lab.survey().result())
            with lab.run(study) as run:
                run.decline()
                while isinstance(run.wait(), Reveal):
                    run.forward()
        kept, dropped = lab.history.entries()
        assert (kept.experiment.duplicates, dropped.experiment.duplicates) == ("keep", "drop")
        assert kept.findings != dropped.findings and differences(kept, dropped) == ["splits"]
    save_questions(engine, study, tmp_path / "mine.md")
    assert read_lesson(tmp_path / "mine.md").questions[0].experiment.duplicates == "keep"
    assert json.loads(results.render(engine, study, "json"))["settings"]["duplicates"] == "keep"
    assert "Duplicates: `keep`" in results.render(engine, study, "markdown")


@pytest.mark.slow
def test_the_plain_lab_says_what_it_left_out_and_can_keep_it(cli, saved):
    command = "lab", "--plain", STEPS, "--data", saved(thrice(random_rows(30))).name
    typed = "run\nskip\n\nduplicates keep\nrun\nskip\n\nback\n"
    said = " ".join(cli(*command, stdin=typed).stdout.split())
    before, _, after = said.partition("duplicates kept")
    assert "Left out 60 duplicates" in before and "Left out 60" not in after
    assert "% of the test documents have a copy in the training part" in after


@pytest.mark.slow
@pytest.mark.parametrize("fixed_test", [False, True])
def test_copies_make_no_winners_on_random_labels(engine, saved, one_process, fixed_test):
    def data(seed):
        rows = thrice(random_rows(60, seed))
        random.Random(seed).shuffle(rows)
        return saved(rows, f"train{seed}")

    def test_data(seed):
        return saved(thrice(random_rows(90, seed)[40:]), f"test{seed}")

    # The wide arm can learn each text by heart, so it wins if it meets the copies.
    arms = [f"lowercase | {hashing(width)}" for width in (8, 1024)]
    assert winners(engine, data, arms, test_data if fixed_test else None) <= MOST_WINNERS
