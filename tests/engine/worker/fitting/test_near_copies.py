"""Near-copies stay in the splits, and a note gives the score without them."""

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.chance import noise
from support.jobs import job
from support.lab import write_csv
from tutor.engine.model.records import Data

STEPS = "count | naive_bayes"
NOISE = noise(80, 0)
ROWS = list(zip(NOISE.texts, NOISE.labels, strict=True))


def saved(path, rows):
    return Data(str(write_csv(path, rows, ("text", "label"))))


def near_notes(engine, data, steps=STEPS, **settings):
    result = engine.run(job(data, steps, "a.score", **settings))
    return [note for note in result.caveats if note.topic.startswith("near-copies")]


@pytest.mark.parametrize("form", ["{text}!", "RT @Some_one: {text} https://t.co/aB{n}"])
@pytest.mark.parametrize("steps", [STEPS, f"whitespace | {STEPS}"])
def test_the_note_gives_the_share_and_the_score_on_the_rest(engine, tmp_path, form, steps):
    train, new = ROWS[:50], ROWS[50:]
    near = [(form.format(text=text, n=n), label) for n, (text, label) in enumerate(train[:10])]
    test = saved(tmp_path / "test.csv", near + new)
    [note] = near_notes(engine, saved(tmp_path / "train.csv", train), steps, test_data=test)
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(*zip(*train, strict=True))
    plain = model.score(*zip(*new, strict=True))
    assert note.matters and "10 of 40 (25%)" in note.text
    assert f"On the other 30, the score is {plain:.3f}." in note.text


def test_it_says_when_no_new_text_is_left(engine, tmp_path):
    rows = [(text + end, label) for text, label in ROWS[:20] for end in ("", ".", "!", "?", "?!")]
    [note] = near_notes(engine, saved(tmp_path / "rows.csv", rows))
    assert "100 of 100" in note.text and "says nothing about new texts" in note.text


def test_true_copies_and_texts_without_words_get_no_such_note(engine, tmp_path):
    assert not near_notes(engine, saved(tmp_path / "a.csv", ROWS * 3), duplicates="keep")
    wordless = [("!" * (n + 1), label) for n, (_, label) in enumerate(ROWS)]
    assert not near_notes(engine, saved(tmp_path / "b.csv", ROWS + wordless))


def test_one_class_among_the_rest_has_no_roc_auc(engine, tmp_path):
    near = [(f"{text}!", label) for text, label in ROWS[:10]]
    new = [(text, label) for text, label in ROWS[50:] if label == "class 0"]
    train, test = saved(tmp_path / "train.csv", ROWS[:50]), saved(tmp_path / "test.csv", near + new)
    [note] = near_notes(engine, train, test_data=test, metric="roc_auc")
    assert note.text.endswith("all of one class, so they have no ROC AUC of their own.")
