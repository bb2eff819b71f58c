import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import KBinsDiscretizer

from tutor_plugins.datasets.adult import adult
from tutor_plugins.vectorizers.bins import bins
from tutor_plugins.vectorizers.numbers import numbers

VALUES = st.lists(st.integers(-500, 500).map(lambda n: n / 10), min_size=1, max_size=20)


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize("strategy", ["quantile", "uniform"])
def test_equal_bins_are_scikit_learns(strategy):
    table = np.array([*adult().columns.values()]).T
    train, test = table[:1000], table[1000:]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of merged bins.
        plain = KBinsDiscretizer(7, encode="ordinal", strategy=strategy).fit(train)
    fitted = bins(n_bins=7, strategy=strategy).fit(train)
    assert_array_equal(fitted.transform(test), plain.transform(test))
    for ours, theirs in zip(fitted.bin_edges_, plain.bin_edges_, strict=True):
        assert_allclose(ours, theirs)


def test_a_fixed_width_starts_at_a_multiple_of_it():
    fitted = bins(width=10).fit(column(17, 25, 40))
    assert list(fitted.bin_edges_[0]) == [10, 20, 30, 40, 50]
    assert list(fitted.transform(column(3, 19.9, 20, 39, 40, 99)).flat) == [0, 0, 1, 2, 3, 3]


def test_a_decimal_on_an_edge_starts_its_bin():
    codes = bins(width=0.1).fit_transform(column(0.3, 0.39, 0.6, 0.7))
    assert list(codes.flat) == [0, 0, 3, 4]


def test_given_edges_beyond_the_training_part_are_left_out():
    fitted = bins(edges=(10, 18, 65, 100)).fit(column(12, 30, 65))
    assert list(fitted.bin_edges_[0]) == [12, 18, 65, 65]
    assert list(fitted.transform(column(5, 17, 18, 65, 120)).flat) == [0, 0, 1, 2, 2]


@pytest.mark.parametrize("options", [{"width": (10, 100)}, {"edges": ((10, 20), (100,))}])
def test_each_column_may_have_its_own_bins(options):
    codes = bins(**options).fit_transform([[0, 0], [10, 10], [20, 100]])
    assert codes.tolist() == [[0, 0], [1, 0], [2, 1]]


@given(
    VALUES,
    VALUES,
    st.sampled_from([{}, {"strategy": "uniform"}, {"width": 0.1}, {"width": 7}, {"edges": (0, 9)}]),
)
def test_no_value_gets_a_code_beyond_those_of_training(train, test, options):
    fitted = bins(**options).fit(column(*train))
    seen, later = fitted.transform(column(*train)), fitted.transform(column(*test))
    assert seen.min() == 0
    assert later.max() <= seen.max() == len(fitted.bin_edges_[0]) - 2


def test_numbers_pass_through_or_are_scaled():
    assert_array_equal(numbers().fit_transform(column(1, 5)), column(1, 5))
    assert_array_equal(numbers(scale=True).fit(column(1, 5)).transform(column(7)), column(2))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"width": 5, "edges": (1,)}, "one way"),
        ({"width": 5, "n_bins": 3}, "one way"),
        ({"n_bins": 1}, "from 2"),
        ({"width": 0}, "above 0"),
        ({"width": 1e-9}, "larger width"),
        ({"width": (1, 2)}, "one for each"),
        ({"edges": (5, 5)}, "rise"),
        ({"edges": ()}, "rise"),
    ],
)
def test_bad_bins_are_explained(options, advice):
    with pytest.raises(ValueError, match=advice):
        bins(**options).fit(column(0, 100))
