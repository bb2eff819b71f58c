"""A whole script is judged by what it does, in whichever way it is written."""

import pytest

from support.exercises import exercise_of

READ = """
import csv
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
rows = list(csv.DictReader(open("notes.csv")))
texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
"""
SPLIT = "train, test, y, y_test = train_test_split(texts, labels, random_state=1)\n"
FIT = SPLIT + "model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(train, y)\n"
SCORE = "print(model.score(test, y_test))\n"
BY_STEPS = "model = MultinomialNB().fit(train, y)\n" + SCORE
WORDS_FIRST = "texts = CountVectorizer().fit_transform(texts)\n" + SPLIT + BY_STEPS
SEARCH = (
    "model = make_pipeline(CountVectorizer(), MultinomialNB())\n"
    "model = GridSearchCV(model, {'multinomialnb__alpha': [0.5, 1]}, cv=2, n_jobs=-1)\n"
)
HASHED = "texts = HashingVectorizer(n_features=500, alternate_sign=False).fit_transform(texts)\n"
CLASSIFIER = f"""
solution = '''{READ}{FIT}{SCORE}'''
[script]
data = {{ name = "pros_cons", sample = 300 }}
file = "notes.csv"
checks = ["no_leak", "one_model", "true_score"]
at_least = 0.6
[[wrong]]
code = '''{READ}{WORDS_FIRST}'''
message = "Split first."
"""
COLUMNS = """
from sklearn.feature_extraction.text import CountVectorizer
a = CountVectorizer().fit_transform(texts)
b = CountVectorizer(min_df=2).fit_transform(texts)
"""
FIX = f"""
solution = '''{COLUMNS}print(a.shape[1], b.shape[1] / a.shape[1])'''
script = {{ data = {{ name = "pros_cons", sample = 300 }}, checks = ["same_numbers"] }}
[[wrong]]
code = '''{COLUMNS}print(a.shape[1], a.shape[1] / a.shape[1])'''
message = "Both numbers are about a."
"""

OWN_WORDS = (
    "from collections import Counter\n"
    "counts = Counter(word for text in SOURCE for word in text.lower().split())\n"
    "words = CountVectorizer(vocabulary=[word for word, _ in counts.most_common(300)])\n"
)
IN_A_PIPELINE = "model = make_pipeline(words, MultinomialNB()).fit(train, y)\n" + SCORE
CANDIDATES = "models = [make_pipeline(CountVectorizer(), MultinomialNB(alpha=a)) for a in (1, 9)]\n"

ONE_BY_ONE = "print(np.mean([model.predict([t])[0] == label for t, label in zip(test, y_test)]))\n"

RIGHT = {
    "one document at a time": FIT
    + ONE_BY_ONE.replace("test, y_test", "train[:30], y")
    + ONE_BY_ONE
    + "print(model.predict(test[:1]))",
    "in batches": FIT + "answers = [model.predict(test[n : n + 32]) for n in (0, 32, 64)]\n"
    "print(np.mean(np.concatenate(answers) == y_test))",
    "a report": FIT + "from sklearn.metrics import classification_report\n"
    "print(classification_report(y_test, model.predict(test)))",
    "a baseline in a pipeline": FIT + "from sklearn.dummy import DummyClassifier\n"
    "guess = make_pipeline(CountVectorizer(), DummyClassifier()).fit(train, y)\n"
    "print(guess.score(test, y_test))\n" + SCORE,
    "whole per cent, beside a baseline": FIT + "from sklearn.dummy import DummyClassifier\n"
    "print(DummyClassifier().fit(train, y).score(test, y_test))\n"
    "print(f'Accuracy: {model.score(test, y_test):.0%}', model.predict(['too heavy']))",
    "a vocabulary from the training part": SPLIT
    + OWN_WORDS.replace("SOURCE", "train")
    + IN_A_PIPELINE,
    "that vocabulary, and cross-validation before the test": SPLIT
    + OWN_WORDS.replace("SOURCE", "train")
    + "print(cross_val_score(MultinomialNB(), words.transform(train), y, cv=2).mean())\n"
    + IN_A_PIPELINE,
    "a choice by cross-validation": SPLIT
    + CANDIDATES
    + "model = max(models, key=lambda m: cross_val_score(m, train, y, cv=2).mean())\n"
    "model.fit(train, y)\n" + SCORE,
    "a choice on a development set": SPLIT
    + CANDIDATES
    + "model = max(models, key=lambda m: m.fit(train[50:], y[50:]).score(train[:50], y[:50]))\n"
    + SCORE,
    "one model, tested in two ways": FIT
    + SCORE
    + "print(cross_val_score(model, texts, labels, cv=2).mean())",
    "a search within cross-validation": SEARCH
    + "print(cross_val_score(model, texts, labels, cv=2).mean())",
    "word counts in dictionaries": "from collections import Counter\n"
    "from sklearn.feature_extraction import DictVectorizer\n"
    "texts = [Counter(text.lower().split()) for text in texts]\n"
    + FIT.replace("CountVectorizer", "DictVectorizer")
    + SCORE,
    "a pipeline": FIT + SCORE,
    "both scores, then a fit on all": FIT
    + "print(f'{model.score(train, y):.1%}', f'{model.score(test, y_test):.1%}')\n"
    + "model.fit(texts, labels)\nraise SystemExit(0)",
    "cross-validation": "model = make_pipeline(CountVectorizer(), MultinomialNB())\n"
    "print('Accuracy:', round(cross_val_score(model, texts, labels, n_jobs=2).mean(), 2))",
    "a search": SPLIT + SEARCH + "model = model.fit(train, y).best_estimator_\n" + SCORE,
    "a model that is loaded late": "import sklearn\n"
    + FIT.replace("MultinomialNB", "sklearn.svm.LinearSVC")
    + SCORE,
    "columns joined by hand": SPLIT
    + "from scipy.sparse import hstack\nwords = CountVectorizer().fit(train)\n"
    "train, test = (hstack([words.transform(x), [[len(t)] for t in x]]) for x in (train, test))\n"
    + BY_STEPS,
    "few columns, so that rows repeat": HASHED.replace("500", "60") + "labels = np.array(labels)\n"
    "print(cross_val_score(MultinomialNB(), texts, labels).mean())",
    "hashing first": HASHED + SPLIT + BY_STEPS,
    "cleaned texts, dense rows and numbers as labels": "import re\n"
    "texts = [' '.join(w[:6] for w in re.findall('[a-z]+', t.lower())) for t in texts]\n"
    "labels = [int(label == 'neg') for label in labels]\n" + SPLIT + "words = CountVectorizer()\n"
    "model = MultinomialNB().fit(words.fit_transform(train).toarray(), y)\n"
    "print(np.mean(model.predict(words.transform(test).toarray()) == y_test))",
    "a loop over folds": "texts, labels, scores = np.array(texts), np.array(labels), []\n"
    "for a, b in KFold(3, shuffle=True).split(texts):\n"
    "    words = CountVectorizer().fit(texts[a])\n"
    "    model = MultinomialNB().fit(words.transform(texts[a]) * 2, labels[a])\n"
    "    scores.append(model.score(words.transform(texts[b]) * 2, labels[b]))\n"
    "print(np.mean(scores))",
}
WRONG = {
    "one training document at a time": (
        FIT + "model.fit(texts, labels)\n" + ONE_BY_ONE,
        "leak",
        "fitted on 73 of the 73",
    ),
    "sorted data, cut in two": (
        "labels, texts = zip(*sorted(zip(labels, texts)))\n"
        "train, y, test, y_test = texts[:160], labels[:160], texts[160:], labels[160:]\n"
        + FIT.removeprefix(SPLIT)
        + SCORE,
        "low_score",
        "Shuffle it",
    ),
    "a vocabulary from all the texts": (
        SPLIT + OWN_WORDS.replace("SOURCE", "texts") + IN_A_PIPELINE,
        "leak",
        "other words in the test documents",
    ),
    "a matrix with that vocabulary": (
        OWN_WORDS.replace("SOURCE", "texts") + "texts = words.transform(texts)\n"
        "print(cross_val_score(MultinomialNB(), texts, labels).mean())",
        "leak",
        "other words in the test documents",
    ),
    "a choice by the test score": (
        SPLIT + CANDIDATES + "print(max(m.fit(train, y).score(test, y_test) for m in models))",
        "leak",
        "2 different models",
    ),
    "a choice among printed test scores": (
        SPLIT + "words = CountVectorizer().fit(train)\nfor alpha in (0.1, 1, 9):\n"
        "    model = MultinomialNB(alpha=alpha).fit(words.transform(train), y)\n"
        "    print(alpha, model.score(words.transform(test), y_test))",
        "leak",
        "3 different models",
    ),
    "a choice on all, and then a split": (
        CANDIDATES
        + "model = max(models, key=lambda m: cross_val_score(m, texts, labels, cv=2).mean())\n"
        + SPLIT
        + "model.fit(train, y)\n"
        + SCORE,
        "leak",
        "2 different models",
    ),
    "a matrix made by hand": (
        "texts = [[text.count(letter) for letter in 'aeiou'] for text in texts]\n"
        + SPLIT
        + BY_STEPS,
        "untested",
        "a vectorizer of scikit-learn's",
    ),
    "words first": (WORDS_FIRST, "leak", "CountVectorizer was fitted on"),
    "idf first": (
        HASHED + "texts = TfidfTransformer().fit_transform(texts)\n" + SPLIT + BY_STEPS,
        "leak",
        "TfidfTransformer",
    ),
    "selection first": (
        HASHED + "texts = SelectKBest(chi2, k=100).fit_transform(texts, labels)\n"
        "print(cross_val_score(MultinomialNB(), texts, labels).mean())",
        "leak",
        "SelectKBest",
    ),
    "the training score": (FIT + "print(model.score(train, y))", "leak", "Pipeline"),
    "a search on all": (SPLIT + SEARCH + "model.fit(texts, labels)\n" + SCORE, "leak", "Grid"),
    "the search's own score": (
        SEARCH + "print(model.fit(texts, labels).best_score_)",
        "untested",
        "best_score_",
    ),
    "the label in the text": (
        "texts = [f'{text} {label} {label}' for text, label in zip(texts, labels)]\n" + FIT + SCORE,
        "leak",
        "shuffled",
    ),
    "a typed score": (FIT + "model.predict(test)\nprint(0.99)", "false_score", "does not print"),
    "a score that was true once": (
        FIT + "model.predict(test)\nprint(SCORE)",
        "false_score",
        "shuffled",
    ),
    "too little training": (
        SPLIT + "model = make_pipeline(CountVectorizer(max_features=1), MultinomialNB())\n"
        "model.fit(train[:4], y[:4])\n" + SCORE,
        "low_score",
        "0.6",
    ),
    "parts that overlap": (
        "train, y, test, y_test = texts[:205], labels[:205], texts[200:], labels[200:]\n"
        + FIT.removeprefix(SPLIT)
        + SCORE,
        "leak",
        "fitted on 5 of",
    ),
    "no model": ("print(0.8)", "untested", "does not test"),
    "an error": ("MultinomialNB().predict(texts)", "error", "Call its fit first"),
}
QUICK = ("a pipeline", "words first", "a typed score")


def cases(scripts):
    return [pytest.param(n, marks=[] if n in QUICK else [pytest.mark.slow]) for n in scripts]


@pytest.mark.parametrize("name", cases(RIGHT))
def test_an_honest_classifier_passes(check, name):
    ruling = check(exercise_of(CLASSIFIER), READ + RIGHT[name])
    assert ruling.passed, ruling


@pytest.mark.parametrize("name", cases(WRONG))
def test_an_unfair_or_false_score_fails(check, name):
    exercise, (code, finding, words) = exercise_of(CLASSIFIER), WRONG[name]
    if "SCORE" in code:
        code = code.replace("SCORE", check(exercise, exercise.solution).printed)
    ruling = check(exercise, READ + code)
    assert ruling.finding == finding, ruling
    assert words in ruling.message
    assert ruling.advice == ("Split first." if name == "words first" else "")


def test_a_fixed_script_prints_the_right_numbers_in_any_words(check):
    exercise = exercise_of(FIX)
    worded = "print(f'Step 1: {a.shape[1]:,} columns, {b.shape[1] / a.shape[1]:.1%} are kept')"
    assert check(exercise, COLUMNS + worded).passed
    faulty = check(exercise, COLUMNS + "b = a\n" + worded)
    assert (faulty.finding, faulty.advice) == ("differs", "Both numbers are about a.")
    typed = check(exercise, f"print({faulty.expected!r})")
    assert "Work every number out" in typed.message
