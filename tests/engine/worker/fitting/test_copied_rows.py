"""Repeated rows of numbers are copies, unless their columns have so few values that rows meet."""

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

from support.jobs import answer, job
from support.lab import write_csv
from support.programs import exported_output
from tutor.engine.model.records import Data
from tutor.errors import TutorError

STEPS = "numbers | gaussian_nb"


def measurements(size=50, width=4):
    random = np.random.RandomState(0)
    return [[*random.rand(width).round(4).tolist(), "ab"[row % 2]] for row in range(size)]


def table(path, rows, with_id=False):
    header = [*(f"x{index}" for index in range(len(rows[0]) - 1)), "label"]
    if with_id:
        header, rows = ["id", *header], [[index, *row] for index, row in enumerate(rows)]
    return Data(str(write_csv(path, rows, header)))


@pytest.mark.parametrize(("width", "with_id"), [(4, False), (4, True), (2, False)])
def test_one_of_each_row_is_kept(engine, tmp_path, width, with_id):
    rows = measurements(width=width)
    data = table(tmp_path / "rows.csv", rows * 4, with_id)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    values, labels = [row[:-1] for row in rows], [row[-1] for row in rows]
    plain = cross_val_score(GaussianNB(), values, labels, cv=folds)
    assert answer(engine, data, STEPS, "a.scores") == pytest.approx(list(plain))
    kept = engine.run(job(data, STEPS, "a.train_size", "a.score", duplicates="keep"))
    assert kept.value("a.train_size") == 160
    assert "a duplicate in their training part" in " ".join(kept.notes)


def test_a_program_leaves_out_the_same_rows(engine, tmp_path):
    rows = measurements()
    data = table(tmp_path / "rows.csv", rows * 4, with_id=True)
    printed = exported_output(engine, job(data, STEPS).experiment, tmp_path / "split")
    assert "duplicates: 150 of 200" in printed
    test = table(tmp_path / "test.csv", rows[:20] * 2, with_id=True)
    fixed = job(data, STEPS, test_data=test).experiment
    printed = exported_output(engine, fixed, tmp_path / "fixed")
    assert "copies of test documents: 80" in printed and "duplicates: 20 of 40" in printed


def test_testing_on_the_training_table_is_refused(engine, tmp_path):
    data = table(tmp_path / "rows.csv", measurements())
    with pytest.raises(TutorError, match="also in the test data"):
        answer(engine, data, STEPS, "a.score", test_data=data)


def few_values():
    random = np.random.RandomState(0)
    ages, side = random.randint(18, 80, 400), random.randint(2, size=(400, 1))
    places = random.rand(40, 3)
    return {
        "ratings": random.randint(5, size=(400, 4)),
        "age and year of birth": np.column_stack([ages, 2020 - ages]),
        "one column for each category": np.eye(12)[random.randint(12, size=400)],
        "votes along party lines": side ^ (random.rand(400, 16) < 0.08),
        "places of different cases": places[random.randint(40, size=400)],
    }


@pytest.mark.parametrize("kind", few_values())
def test_rows_that_are_equal_by_chance_are_all_used(engine, tmp_path, kind):
    values = few_values()[kind]
    # Equal rows share a label, as copies would, except where different cases share a place.
    order = np.arange(400) if "cases" in kind else np.unique(values, axis=0, return_inverse=True)[1]
    rows = [[*row, "ab"[n % 2]] for row, n in zip(values.tolist(), order.ravel(), strict=True)]
    assert answer(engine, table(tmp_path / "rows.csv", rows), STEPS, "a.train_size") == 320


def test_the_census_keeps_every_row(engine):
    assert answer(engine, "adult", STEPS, "a.train_size", split="shuffle(0.5, 2)") == 32_561 // 2
