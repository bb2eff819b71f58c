"""An empty vocabulary is blamed on the step that emptied it."""

import pytest

from support.jobs import answer
from tutor.errors import TutorError


@pytest.mark.parametrize(
    ("pipeline", "texts", "cause"),
    [
        ('count(analyzer="char", ngram_range=(5, 5))', ["a b", "c d"], "no document is long"),
        ("strip_html | count", ["<b>", "<i>"], "strip_html removed every word"),
        ("strip_html | whitespace | count", ["<br>", "<hr>"], "strip_html removed every word"),
        ("count(min_df=2)", ["cat cat"], "the only term, as none is in enough of the 1 document "),
    ],
)
def test_the_cause_is_named(engine, pipeline, texts, cause):
    with pytest.raises(TutorError, match=cause):
        answer(engine, texts, pipeline, "a.features")
