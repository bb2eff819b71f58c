"""The findings of lesson 19 hold for vectors that learn from the whole of IMDb, too."""

import pytest

from support.jobs import values

pytestmark = pytest.mark.slow


def test_synonyms_opposites_and_the_famous_analogy(engine):
    pairs = [("film", "movie"), ("good", "bad"), ("good", "great")]
    probes = [f'a.similarity("{first}", "{second}")' for first, second in pairs]
    probes += [f'a.analogy("king", "man", "woman", exclude={each})' for each in (False, True)]
    found = values(engine, "imdb", "lowercase | cooccurrence", *probes)
    synonyms, opposites, praise, *analogies = found
    assert (synonyms, opposites) == pytest.approx((0.80, 0.70), abs=0.04)
    assert 0 < praise - opposites < 0.1
    assert analogies == ["king", "queen"]
