"""The scripts that lesson 6 shows, run in plain scikit-learn, print what the lesson says."""

import functools
import re
import textwrap

import pytest
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit

from support import ROOT
from support.jobs import corpus
from tutor.course.format.reader import read_lesson
from tutor.course.kinds import Fault
from tutor.engine.model.records import Job
from tutor_plugins.techniques.lemmatize import lemmatize

LESSON = ROOT / "lessons" / "06-debugging-a-run.md"
CASES = [each for each in read_lesson(LESSON).questions if isinstance(each.kind, Fault)]


def on_texts(change):
    """A function of a list of texts, made from one that changes a word."""
    words_of = CountVectorizer().build_analyzer()

    @functools.cache
    def changed(word):
        # "us" has the lemma "u", which would be lost when the script cuts the text again.
        new = change(word)
        return f"{new}_" if len(new) == 1 else new

    return lambda texts: [" ".join(map(changed, words_of(text))) for text in texts]


def test_the_lesson_shows_four_scripts():
    assert len(CASES) == 4


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_a_script_prints_the_scores_that_are_shown(engine, case):
    (start,) = re.findall(r"```python\n(.*?)```", LESSON.read_text(encoding="utf-8"), re.DOTALL)
    ending = textwrap.dedent(case.question.split("\n\n", 1)[1])
    texts, labels = corpus(engine, case.experiment.data)
    printed = []
    names = {
        "CountVectorizer": CountVectorizer,
        "GridSearchCV": GridSearchCV,
        "LogisticRegression": LogisticRegression,
        "StratifiedShuffleSplit": StratifiedShuffleSplit,
        "stem": on_texts(PorterStemmer().stem),
        "lemmatize": on_texts(lemmatize),
        "drop_stop_words": on_texts(lambda word: "" if word in ENGLISH_STOP_WORDS else word),
        "texts": texts,
        "labels": labels,
        "print": lambda *scores: printed.extend(scores),
    }
    exec(start + ending, names)

    (printout,) = case.given
    shown = engine.run(Job(case.experiment, (printout,))).answers[printout]
    assert printed == pytest.approx([bar.value for bar in shown.bars])
