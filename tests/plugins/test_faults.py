"""The scripts of a debugging lesson really run, and `fault` diagnoses them from the evidence."""

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.naive_bayes import MultinomialNB

from support.jobs import corpus
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import TutorError

DATA = Data("sentences", sample=600)
WORDS, PRUNED = Arm("count"), Arm("count(min_df=3)")
MORE_DATA = Arm("count(min_df=3)", changes={"train": 0.5})


def run(engine, b, *probes, fit_on="all"):
    model, split = "naive_bayes(alpha=[0.1, 1, 10])", "shuffle(train=0.25, repeats=3)"
    return engine.run(Job(Experiment(DATA, (WORDS, b), model, split, fit_on=fit_on), probes))


def searched(engine, min_df, train=0.25):
    texts, labels = corpus(engine, DATA)
    matrix = CountVectorizer(min_df=min_df).fit_transform(texts)
    splits = StratifiedShuffleSplit(3, train_size=train, random_state=0)
    search = GridSearchCV(MultinomialNB(), {"alpha": [0.1, 1, 10]}, cv=splits)
    return matrix, search.fit(matrix, labels).best_score_


@pytest.mark.parametrize(
    ("b", "script", "expected"),
    [
        (PRUNED, "separate", "nothing"),
        (PRUNED, "shared", "nothing"),
        (PRUNED, "shared_late", "wrong_fit"),
        (MORE_DATA, "separate", "different_splits"),
        (Arm("count(min_df=3)", changes={"seed": 1}), "separate", "different_splits"),
        # Another pipeline, with the same effect.
        (Arm("count(min_df=1)"), "separate", "same_matrix"),
        # The same shape, but other cells.
        (Arm("count(binary=True)"), "separate", "nothing"),
    ],
)
def test_the_fault_is_found_from_the_run(engine, b, script, expected):
    probe = f'fault("{script}")'
    assert run(engine, b, probe).value(probe) == expected


@pytest.mark.parametrize("script", ["separate", "shared", "shared_late"])
def test_the_printed_scores_are_those_of_scikit_learn(engine, script):
    words, pruned = searched(engine, 1)[1], searched(engine, 3)[1]
    assert words != pruned
    probe = f'printout("{script}")'
    printed = [bar.value for bar in run(engine, PRUNED, probe).answers[probe].bars]
    assert printed == pytest.approx([pruned if script == "shared_late" else words, pruned])


def test_the_inspections_show_what_each_arm_really_got(engine):
    result = run(engine, MORE_DATA, "shapes", "split_sizes", "b.printed")
    matrix, score = searched(engine, 3, train=0.5)
    assert result.value("b.printed") == pytest.approx(score)
    assert result.answers["shapes"].rows[1][1:] == tuple(
        f"{size:,}" for size in (*matrix.shape, matrix.nnz)
    )
    assert [row[1:] for row in result.answers["split_sizes"].rows] == [
        ("150", "25%", "450", "3"),
        ("300", "50%", "300", "3"),
    ]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("separate", ["fit 1", "print 1", "fit 2", "print 2"]),
        ("shared", ["fit 1", "print 1", "fit 1", "print 1"]),
        ("shared_late", ["fit 1", "fit 1", "print 1", "print 1"]),
    ],
)
def test_the_log_gives_the_order_and_the_search_object(engine, script, expected):
    probe = f'fit_log("{script}")'
    lines = [text for _, text in run(engine, PRUNED, probe).answers[probe].lines]
    assert [f"{text.split()[0]} {text.split('search ')[1][0]}" for text in lines] == expected


def test_a_script_needs_its_matrix_built_once(engine):
    with pytest.raises(TutorError, match="fit_on"):
        run(engine, PRUNED, "printout", fit_on="train")
