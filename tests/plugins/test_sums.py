"""The primers' worked sums, against plain scikit-learn."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus, job
from tutor.engine.model.records import Data
from tutor.errors import TutorError

DATA = Data("pros_cons", sample=300)
TEXT = "easy easy price zzzz"


def plain(lowercase):
    return make_pipeline(CountVectorizer(lowercase=lowercase), LogisticRegression(max_iter=1000))


def test_the_sum_is_the_decision_function(engine):
    model = plain(True).fit(*corpus(engine, DATA))
    total, start = model.decision_function([TEXT])[0], model[1].intercept_[0]
    easy, price = (model[1].coef_[0, model[0].vocabulary_[word]] for word in ("easy", "price"))
    probes = [f"a.{name}({TEXT!r})" for name in ("weighted_sum", "weight_table", "worked_sum")]
    result = engine.run(job(DATA, ["lowercase | count"], *probes))
    assert result.value(probes[0]) == pytest.approx(total, abs=1e-6)
    assert result.answers[probes[1]].rows == (
        ("weight", f"{start:+.2f}", f"{easy:+.2f}", f"{price:+.2f}"),
    )
    lines = dict(result.answers[probes[2]].lines)
    assert lines["easy"] == f"2 x {easy:+.2f} = {2 * easy:+.2f}"
    assert lines["sum"] == f"{total:+.2f}, so the label is {model.predict([TEXT])[0]}"


def test_several_classes_have_no_single_sum(engine):
    with pytest.raises(TutorError, match="two classes"):
        answer(engine, Data("questions", sample=200), "count", 'a.weighted_sum("Who")')


def test_the_share_of_a_label_among_the_documents_with_a_word(engine):
    texts, labels = corpus(engine, DATA)
    tokens = CountVectorizer().build_analyzer()
    holders = [label for text, label in zip(texts, labels, strict=True) if "use" in tokens(text)]
    share = answer(engine, DATA, "lowercase | count", 'a.label_share("use", "neg")')
    assert share == pytest.approx(100 * holders.count("neg") / len(holders))


def test_the_gap_on_each_split(engine):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    a, b = (cross_val_score(plain(case), *corpus(engine, DATA), cv=folds) for case in (False, True))
    probes = "gap_range", "interval", "interval_width"
    result = engine.run(job(DATA, ["count", "lowercase | count"], *probes, duplicates="keep"))
    assert result.value("gap_range") == pytest.approx(np.ptp(b - a))
    assert result.value("interval_width") == pytest.approx(np.ptp(result.value("interval")))
