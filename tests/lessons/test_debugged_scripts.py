"""The scripts that lesson 6 shows, run in plain scikit-learn, print what the lesson says."""

import functools
import textwrap

import pytest
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from support import ROOT
from support.jobs import corpus
from tutor.course.format.reader import read_lesson
from tutor.course.judging.examiner import Examiner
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
@pytest.mark.filterwarnings("ignore:'C' was deprecated")  # From scikit-learn 1.10.
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_a_script_prints_the_scores_that_are_shown(engine, case):
    names = {}
    # The first exercise provides `count` and `new_search`, which every script uses.
    exec(read_lesson(LESSON).exercises[0].rubric.provided, names)
    ending = textwrap.dedent(case.question.split("\n\n", 1)[1])
    texts, labels = corpus(engine, case.experiment.data)
    printed = []
    names |= {
        "stem": on_texts(PorterStemmer().stem),
        "lemmatize": on_texts(lemmatize),
        "drop_stop_words": on_texts(lambda word: "" if word in ENGLISH_STOP_WORDS else word),
        "texts": texts,
        "labels": labels,
        "print": lambda *scores: printed.extend(scores),
    }
    exec(ending, names)

    (printout,) = case.given
    shown = engine.run(Job(case.experiment, (printout,))).answers[printout]
    assert printed == pytest.approx([bar.value for bar in shown.bars])


OTHER_FIXES = {
    "fix-unused-stems": "for name, each in (('words', texts), ('stems', stem(texts))):\n"
    "    print(f'{name}: {new_search(0.1).fit(count(each), labels).best_score_:.1%}')",
    "fix-late-print": "search = new_search(0.1)\n"
    "a = search.fit(count(texts), labels).best_score_\n"
    "b = search.fit(count(drop_stop_words(texts)), labels).best_score_\n"
    "print(round(a, 2), round(b, 2))",
    "fix-training-size": "search = new_search(train=0.10)\n"
    "print(search.fit(count(texts), labels).best_score_)\n"
    "print(search.fit(count(lemmatize(texts)), labels).best_score_)",
    "fix-the-leak": "from sklearn import feature_extraction, linear_model, pipeline\n"
    "words, model = feature_extraction.text.CountVectorizer(), linear_model.LogisticRegression()\n"
    "model = pipeline.make_pipeline(words, model).fit(texts[::2], labels[::2])\n"
    "print(model.score(texts[1::2], labels[1::2]))",
}


@pytest.mark.slow
def test_a_fix_that_is_unlike_the_model_solution_passes(engine):
    with Examiner(engine) as examiner:
        for exercise in read_lesson(LESSON).exercises:
            ruling = examiner.check(exercise, OTHER_FIXES[exercise.id]).result()
            assert ruling.passed, (exercise.id, ruling)
