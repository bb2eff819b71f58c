"""The code that a snippet shows for a vectorizer gives the rows of the vectorizer itself."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tutor_plugins.vectorizers import bins, cooccurrence


def own_and_usual(module, options):
    [plugin] = module.register_vectorizers()
    given = inspect.signature(plugin.function).bind(**options)
    given.apply_defaults()
    statements, _, expression = plugin.usual(**given.arguments).strip().rpartition("\n")
    exec(statements, names := {})
    return plugin.function(**options), eval(expression, names)


@pytest.mark.parametrize(
    "options",
    [
        {"n_components": 4},
        {"n_components": 100, "min_count": 1, "window": 20},
        {"n_components": 3, "max_words": 12, "smoothing": 1, "scale": False, "window": 1},
    ],
)
def test_word_vectors(options):
    random = np.random.default_rng(0)
    documents = [[f"w{n}" for n in random.geometric(0.1, size % 12)] for size in range(100)]
    unseen = [[], ["new"], ["w1", "new", "w2", "w1"], *documents[80:]]
    own, usual = (each.fit(documents[:80]) for each in own_and_usual(cooccurrence, options))
    assert_allclose(usual.transform(unseen), own.transform(unseen), atol=1e-5)


@pytest.mark.parametrize("options", [{"width": 10}, {"width": (5, 1)}, {"edges": (0, 18, 40, 65)}])
def test_bins_of_values_beyond_the_training_part(options):
    training = np.array([[23.0, -3], [30, 2.5], [58, 41]])
    unseen = np.array([[-7.0, -50], [20, -3], [39.9, 18], [40, 41.5], [99, 70]])
    own, usual = (each.fit(training) for each in own_and_usual(bins, options))
    assert_array_equal(usual.transform(unseen), own.transform(unseen))
