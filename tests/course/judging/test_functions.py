"""Any right function or object passes, and a wrong one is told what is wrong."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from support.exercises import DOUBLE, exercise_of
from tutor.engine.worker.judge.results import are_same, plain
from tutor.engine.worker.judge.shrinking import shrink
from tutor.errors import TutorError

COSINE = """
solution = "def cosine(u, v): return 1"
reference = '''
from sklearn.metrics.pairwise import cosine_similarity
def cosine(u, v): return cosine_similarity([u], [v])
'''
forbid = ["sklearn", "norm"]
call = "cosine(u, v)"
generate.u = "vector()"
generate.v = "vector(len(u))"
cases = 10
"""
PIPELINE = """
solution = '''
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
model = make_pipeline(TfidfVectorizer(), MultinomialNB())
'''
call = "model.fit(texts, labels).predict_proba(texts)"
generate.labels = "labels(6)"
generate.texts = "reviews(labels)"
cases = 3
"""


@pytest.mark.parametrize(
    "code",
    [
        "import re\ntokenize = lambda t: tuple(re.findall(r'\\b\\w{2,}\\b', t.lower()))",
        "def tokenize(s):\n"
        "    kept = ''.join(c if c.isalnum() or c == '_' else ' ' for c in s.lower())\n"
        "    yield from (word for word in kept.split() if len(word) > 1)\n"
        "if __name__ == '__main__':\n"
        "    print(tokenize(input()))",
    ],
)
def test_other_right_tokenizers_pass(check, tokenize, code):
    assert check(tokenize, code).passed


def test_a_failure_shows_the_smallest_input_with_both_results_and_the_printing(check, tokenize):
    code = (
        "import re\nprint('start')\ndef tokenize(t):\n    print('got', t)\n"
        "    return [w for w in re.findall(r'\\w\\w+', t.lower()) if w != 'order']"
    )
    ruling = check(tokenize, code)
    assert (ruling.finding, ruling.advice) == ("differs", "")
    assert (ruling.given, ruling.got, ruling.expected) == (("text = 'order'",), "[]", "['order']")
    assert ruling.printed == "start\ngot order"


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return re.findall(r'\\w{2,}', t)", "capitals"),
        ("return re.findall(r'\\w+', t)", "capitals"),  # It has two of the mistakes.
        ("return [w for w in re.split(r'\\W', t.lower()) if w]", "single letter"),
    ],
)
def test_code_that_behaves_like_a_known_mistake_gets_its_message(check, tokenize, body, advice):
    assert advice in check(tokenize, f"import re\ndef tokenize(t): {body}").advice


@pytest.mark.parametrize(
    ("code", "finding", "line", "words"),
    [
        ("def double(n):\n    return re.sub(n)", "error", 2, "import re"),
        ("def double(number):\n    return 2 * numbr", "error", 2, "Did you mean number?"),
        # Python has modules with these names too.
        ("def double(tokens):\n    return token.lower()", "error", 2, "Did you mean tokens?"),
        ("def double(number):\n    return 2 * numbers", "error", 2, "Did you mean number?"),
        ("import json\ndef double(n):\n    return json.loads('{')", "error", 3, "cannot use"),
        ("def double(n)\n    return n", "error", 1, "colon"),
        ("def double(n):\nreturn n", "error", 2, "four spaces"),
        ("def double(n):\n    return double(n)", "error", 2, "calls itself"),
        ("def double(n):\n    raise ValueError('\\ud800')", "error", 2, "cannot use"),
        ("x = 1\0", "error", 0, "cannot read"),
        ("def doubel(n): return 2 * n", "missing", 0, "It defines doubel"),
        ("", "missing", 0, "does not define double"),
        ("def double(n):\n    return ___", "blank", 2, "blank"),
        ("def double(n):\n    return '___'", "blank", 2, "blank"),
        ("def double(n): print(2 * n)", "differs", 0, "print only shows it"),
        ("def double(n): return str(2 * n)", "differs", 0, "a string, but it should be a number"),
    ],
)
def test_an_error_names_the_learners_line_in_plain_words(check, code, finding, line, words):
    ruling = check(exercise_of(), code)
    assert (ruling.finding, ruling.line) == (finding, line)
    assert words in ruling.message
    assert ".py" not in repr(ruling)


def test_a_function_is_built_by_hand_and_judged_by_the_library(check):
    exercise = exercise_of(COSINE)
    assert "Do not use `sklearn`, `norm`" in exercise.statement
    own = "def cosine(u, v):\n    norm = lambda x: sum(a * a for a in x) ** 0.5\n    return "
    assert check(exercise, own + "sum(a * b for a, b in zip(u, v)) / norm(u) / norm(v)").passed
    wrong = check(exercise, own + "sum(a * b for a, b in zip(u, v)) / norm(u)")
    assert [len(eval(line[4:])) for line in wrong.given] == [1, 1]
    for borrowed in ("from sklearn.metrics import pairwise", "norm = numpy.linalg.norm"):
        ruling = check(exercise, f"import numpy\n{borrowed}")
        assert (ruling.finding, ruling.line) == ("forbidden", 2)


def test_an_object_is_judged_by_what_it_does(check):
    exercise = exercise_of(PIPELINE)
    code = (
        "from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer\n"
        "from sklearn.naive_bayes import MultinomialNB\nfrom sklearn.pipeline import Pipeline\n"
        "model = Pipeline([('c', CountVectorizer()), ('t', {}), ('m', MultinomialNB())])"
    )
    assert check(exercise, code.format("TfidfTransformer()")).passed
    assert check(exercise, code.format("'passthrough'")).finding == "differs"


@pytest.mark.parametrize(
    ("got", "expected", "order", "same"),
    [
        (sparse.csr_matrix([[1, 0], [0, 2]]), [(1, 0), (0, 2.0)], "fixed", True),
        (np.array(["a", "b"]), ["a", "b"], "fixed", True),
        (np.matrix([[1, 2]]), [1, 2], "fixed", True),
        (np.float32(0.1), np.array([[0.1]]), "fixed", True),
        (Counter(a=1), {np.str_("a"): 1, "b": 0}, "fixed", True),
        (["b", "a"], {"a", "b"}, "fixed", True),
        ({"b", "a"}, ["a", "b"], "any", True),
        ([[0, 1], [2, 3]], np.array([[1, 0], [3, 2]]), "any_columns", True),
        (sparse.eye(400, format="csr"), sparse.eye(400, format="csc"), "fixed", True),
        (sparse.eye(400, format="csr"), np.eye(400), "fixed", True),
        (sparse.eye(400, format="csr"), 2 * sparse.eye(400), "fixed", False),
        ([[0, 1], [3, 2]], [[1, 0], [3, 2]], "any_columns", False),
        (["b", "a"], ["a", "b"], "fixed", False),
        ({"a"}, ["a"], "fixed", False),
        (["a", "a", "b"], ["a", "b", "b"], "any", False),
        ([["a"]], ["a"], "fixed", False),
        ("ab", ["a", "b"], "fixed", False),
        ({"a": 1}, {"a": 1, "b": 0}, "fixed", False),
        (0.3334, 1 / 3, "fixed", False),
        (float("nan"), 0.0, "fixed", False),
    ],
)
def test_results_are_compared_by_what_they_hold(got, expected, order, same):
    assert are_same(plain(got), plain(expected), 1e-6, order) is same


def test_shrinking_keeps_texts_with_their_labels():
    given = {"texts": ["a b", "c bad d", "e"], "labels": ["x", "y", "z"], "n": 2}
    smallest = shrink(given, lambda smaller: any("bad" in text for text in smaller["texts"]))
    assert smallest == {"texts": ["bad"], "labels": ["y"], "n": 2}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('reference = "def double(n): return n / 0"', "reference failed, on its line 1"),
        ('generate.n = "integr(1, 2)"', "`generate` failed.*integr"),
        ('provided = "import os; os._exit(0)"', "`provided` code ended the process"),
    ],
)
def test_a_fault_of_the_exercise_is_not_blamed_on_the_learner(check, fields, words):
    with pytest.raises(TutorError, match=f"exercise is faulty.*{words}"):
        check(exercise_of(DOUBLE + fields), "def double(n): return 2 * n")


@pytest.mark.slow
def test_nltk_works_with_no_download(check):
    code = """
import nltk
from nltk.corpus import stopwords
from nltk.stem import PorterStemmer, SnowballStemmer, WordNetLemmatizer
assert nltk.download("wordnet")
print("not" in stopwords.words("english"), WordNetLemmatizer().lemmatize("mice"))
print(PorterStemmer().stem("running"), SnowballStemmer("english", True).stem("having"))
from nltk.corpus import opinion_lexicon, wordnet
assert wordnet.morphy("ran", wordnet.VERB) == "run" and "good" in opinion_lexicon.positive()
print(nltk.pos_tag(["the", "cat"]))
def double(n): return 2 * n
"""
    ruling = check(exercise_of(DOUBLE + "seconds = 10"), code)
    assert ruling.printed == "True mouse\nrun having\n[('the', 'DT'), ('cat', 'NN')]", ruling
