import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer

from support.jobs import answer, job
from support.lab import write_csv
from support.programs import exported_output
from tutor.errors import TutorError

AGES = [21, 19, 22, 24, 29, 30, 39, 47, 58, 79]


def write(folder, hours):
    rows = [f"{age},{hour},{'ab'[age >= 30]}" for age, hour in zip(AGES, hours, strict=True)]
    path = folder / "people.csv"
    path.write_text("\n".join(["age,hours,label", *rows]))
    return path


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    return write(tmp_path_factory.mktemp("people"), [40, 40, 38.5, 20, 60] * 2)


@pytest.fixture(scope="module")
def gappy(tmp_path_factory):
    return write(tmp_path_factory.mktemp("gappy"), [40, "", 38, 20, 60, 40, "", 38, 20, 60])


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_bins_are_those_of_scikit_learn(engine, people, strategy):
    plain = KBinsDiscretizer(3, encode="ordinal", strategy=strategy)
    codes = plain.fit_transform(np.c_[AGES]).ravel().astype(int)

    def ask(probe):
        pipeline = f'bins(columns=("hours", "age"), n_bins=3, strategy="{strategy}")'
        return answer(engine, people, pipeline, f"a.{probe}")

    assert ask('histogram("age")').edges == pytest.approx(plain.bin_edges_[0][1:-1])
    assert ask('bin_count("age")') == 3
    assert [bar.value for bar in ask('bin_bars("age")').bars] == np.bincount(codes).tolist()
    assert ask('bin_share("age", 19)') == pytest.approx(100 * np.mean(codes == 0))
    for age in 5, 24, 39, 100:
        assert ask(f'bin_of("age", {age})') == plain.transform([[age]])[0, 0]


def test_a_bin_includes_its_lower_edge(engine, people):
    def ask(probe):
        return answer(engine, people, "bins(width=10)", f"a.{probe}")

    assert (ask('same_bin("age", 29, 30)'), ask('same_bin("age", 30, 39)')) == ("no", "yes")
    assert ask('bin_name("age", 30)') == "30 to under 40"
    shares = [bar.text for bar in ask('bin_bars("age", "b")').bars]
    assert shares == ["0%", "0%", "100%", "100%", "100%", "empty", "100%"]


def test_filled_bins_leave_out_the_empty_ones(engine, people):
    codes = KBinsDiscretizer(12, encode="ordinal", strategy="uniform").fit_transform(np.c_[AGES])
    found = answer(engine, people, 'bins(n_bins=12, strategy="uniform")', 'a.filled_bins("age")')
    assert found == len(np.unique(codes)) < 12


def test_a_histogram_counts_every_row_of_its_class(engine, people):
    figure = answer(engine, people, "numbers", 'a.histogram("age", "b")')
    expected, _ = np.histogram(AGES[5:], len(figure.counts), (figure.low, figure.high))
    assert (figure.counts, sum(figure.counts), figure.edges) == (tuple(expected), 5, ())
    assert sum(answer(engine, people, "numbers", 'a.histogram("hours")').counts) == 10


@pytest.mark.parametrize(
    ("pipeline", "probe", "message"),
    [
        ("numbers", 'a.bin_of("age", 30)', "does not put 'age' into bins"),
        ("bins", 'a.histogram("height")', "height"),
        ("bins", 'a.bin_bars("age", "rich")', "rich"),
    ],
)
def test_a_wrong_name_is_explained(engine, people, pipeline, probe, message):
    with pytest.raises(TutorError, match=message):
        answer(engine, people, pipeline, probe)


@pytest.mark.parametrize("pipeline", ["bins", "numbers", "numbers(scale=True)"])
@pytest.mark.parametrize("probe", ["a.rows", "a.score"])
def test_a_missing_number_is_named_with_its_fix(engine, gappy, pipeline, probe):
    with pytest.raises(TutorError, match=r"'hours' .* none in documents 2, 7\. Fill in or remove"):
        answer(engine, gappy, pipeline, probe)


def test_the_complete_columns_can_still_be_used(engine, gappy):
    pipeline = 'numbers(columns=("age",))'
    assert answer(engine, gappy, pipeline, "a.rows") == [[age] for age in AGES]
    figure = answer(engine, gappy, pipeline, 'a.histogram("hours")')
    assert (sum(figure.counts), figure.note) == (8, "Left out: 2 without a number.")


@pytest.mark.filterwarnings("ignore:Bins whose width")
@pytest.mark.parametrize(
    "values", [[0, 1] * 20, [0] * 30 + [1] * 10, [1, 2, 3, 3] * 10, [5, 5 + 1e-10, 7, 9] * 10]
)
def test_few_values_get_scikit_learns_bins_and_merging_is_said(engine, tmp_path, values):
    labels = ["yes" if value == max(values) else "no" for value in values]
    path = write_csv(tmp_path / "few.csv", zip(values, labels, strict=True), ("member", "label"))
    binner, column = KBinsDiscretizer(encode="ordinal"), np.array(values)[:, None]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    plain = cross_val_score(make_pipeline(binner, CategoricalNB()), column, labels, cv=folds)
    asked = job(path, "bins | categorical_nb", "a.scores")
    assert engine.run(asked).value("a.scores") == pytest.approx(list(plain))
    said = f"'member' has {binner.fit(column).n_bins_[0]} bin"
    for each in (asked, job(path, "bins", "a.features")):
        assert said in " ".join(engine.run(each).notes)
    assert "merged" not in " ".join(engine.run(job(path, "bins(width=1)", "a.features")).notes)
    if len(set(values)) == 3:
        exported_output(engine, asked.experiment, tmp_path / "out")
