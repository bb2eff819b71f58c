import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus
from tutor.engine.model.records import Data
from tutor.errors import TutorError

TRAIN, DEV, TEST = (Data("questions", part=part) for part in ((0, 0.1), (0.1, 0.12), (0.8, 1)))
FLOORS = [9, 1, 3]


def ask(engine, probe, test_data=DEV):
    pipeline = f"count(min_df={FLOORS})"
    return answer(engine, TRAIN, pipeline, probe, model="naive_bayes", test_data=test_data)


def test_the_winner_on_the_development_set_is_scored_on_the_other_part(engine):
    models = [
        make_pipeline(CountVectorizer(lowercase=False, min_df=floor), MultinomialNB()).fit(
            *corpus(engine, TRAIN)
        )
        for floor in FLOORS
    ]
    dev, test = corpus(engine, DEV), corpus(engine, TEST)
    models.sort(key=lambda model: -model.score(*dev))
    assert ask(engine, "a.grid_size") == 3
    assert ask(engine, "a.dev_score") == pytest.approx(models[0].score(*dev))
    assert ask(engine, 'a.dev_best("min_df")') == models[0][0].min_df
    assert ask(engine, "a.retest((0.8, 1))") == pytest.approx(models[0].score(*test))
    assert [row[1:] for row in ask(engine, "a.retest_table((0.8, 1))").rows] == [
        (f"{model.score(*dev):.3f}", f"{model.score(*test):.3f}") for model in models
    ]
    assert ask(engine, "a.retest_table((0.8, 1), 3)").title == "Accuracy: all 3 tried"
    assert ask(engine, "a.retest_table((0.8, 1), 2)").title == "Accuracy: the best 2 of 3 tried"


@pytest.mark.parametrize(
    ("part", "test_data", "message"),
    [((0.11, 1), DEV, "overlaps"), ((0, 0.05), DEV, "overlaps"), ((0.8, 1), None, "needs test")],
)
def test_a_retest_needs_fresh_documents(engine, part, test_data, message):
    with pytest.raises(TutorError, match=message):
        ask(engine, f"a.retest({part})", test_data)
