"""The script that a skilled user would write for an experiment: what the tutor is timed against.

Word functions are memoised, the stateless steps run once for all splits, and every core is used.
Stemming, lemmas, tagging and NLTK's tokenizers are NLTK's own. For the small regular-expression
techniques, the user is taken to have written the same function as the plugin.

Usage: python peer.py JSON, with the keys of `rows.Row` and `path`.
"""

import csv
import json
import lzma
import multiprocessing
import re
import sys
from collections import Counter, defaultdict
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import numpy as np
from sklearn import naive_bayes
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import text as sk
from sklearn.model_selection import GridSearchCV, StratifiedKFold, StratifiedShuffleSplit
from sklearn.pipeline import Pipeline, make_pipeline

SEPARATOR = "\x1f"
words = re.compile(r"(?u)\b\w\w+\b").findall
clauses = re.compile(r"[.,:;!?…](?!(?<=\d[.,:])\d)").split


def read(path):
    path = Path(path)
    if path.is_dir():
        files = sorted(path.glob("*/*"))
        return [file.read_text() for file in files], [file.parent.name for file in files]
    if path.suffix == ".xlsx":
        from python_calamine import CalamineWorkbook

        header, *cells = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        rows = [dict(zip(header, row, strict=True)) for row in cells]
    else:
        opener = lzma.open if path.suffix == ".xz" else open
        with opener(path, "rt", encoding="utf-8", newline="") as file:
            if path.suffix == ".csv":
                rows = list(csv.DictReader(file))
            else:
                rows = json.load(file) if path.suffix == ".json" else [*map(json.loads, file)]
    if "age" in rows[0]:
        numbers = [[v for k, v in row.items() if k not in ("text", "label")] for row in rows]
        return np.array(numbers), [row["label"] for row in rows]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def without_copies(texts, labels):
    """Once 1% of the texts are copies: of each text, the first row with its commonest label."""
    copies = defaultdict(list)
    for row, text in enumerate(texts):
        copies[" ".join(text.casefold().split())].append(row)
    if (len(texts) - len(copies)) / len(texts) < 0.01:
        return list(range(len(texts)))
    kept = []
    for rows in copies.values():
        votes = Counter(labels[row] for row in rows)
        kept.append(max(rows, key=lambda row: votes[labels[row]]))
    return sorted(kept)


def plugin(name):
    return getattr(import_module(f"tutor_plugins.techniques.{name}"), name)


def each_word(function):
    function = cache(function)
    return lambda tokens: [*filter(None, map(function, tokens))]


def stemmer(algorithm):
    from nltk import stem

    if algorithm == "snowball":
        return each_word(stem.SnowballStemmer("english").stem)
    return each_word(
        {"porter": stem.PorterStemmer, "lancaster": stem.LancasterStemmer}[algorithm]().stem
    )


@cache
def wordnet():
    from nltk.stem import WordNetLemmatizer

    lemmatize = WordNetLemmatizer().lemmatize
    lemmatize("loaded")  # Before any process is forked.
    return lemmatize


def lemmatizer():
    lemma = wordnet()
    return each_word(lambda w: next((b for p in "vna" if (b := lemma(w, p)) != w), w))


def tagging(use):
    from nltk.tag import PerceptronTagger

    tag, parts = PerceptronTagger().tag, {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
    return lambda tokens: [
        *filter(None, (use(word, parts.get(label[:2])) for word, label in tag(tokens)))
    ]


def tagged_lemmas():
    lemma = cache(wordnet())
    return tagging(lambda word, part: lemma(word, part) if part else word)


def negated_words():
    """The default pattern drops the punctuation that ends a negation, so clauses are cut first."""
    negation = plugin("negation")
    return lambda text: [word for clause in clauses(text) for word in negation(words(clause))]


def nltk_tokenizer(name):
    return getattr(import_module("nltk.tokenize"), name)().tokenize


TEXT = {
    "lowercase": lambda: str.lower,
    "strip_accents": lambda: sk.strip_accents_unicode,
    **{name: partial(plugin, name) for name in ("strip_html", "mask_urls", "mask_numbers")},
}
TOKENIZERS = {
    "whitespace": lambda: str.split,
    'regex(pattern="[a-z]+")': lambda: re.compile("[a-z]+").findall,
    "delimiter": partial(plugin, "delimiter"),
    "treebank": partial(nltk_tokenizer, "TreebankWordTokenizer"),
    "negation": negated_words,
}
TOKENS = {
    "stopwords": lambda: lambda tokens: [w for w in tokens if w not in sk.ENGLISH_STOP_WORDS],
    "length": lambda: lambda tokens: [word for word in tokens if len(word) >= 3],
    "stem": partial(stemmer, "porter"),
    'stem(algorithm="snowball")': partial(stemmer, "snowball"),
    'stem(algorithm="lancaster")': partial(stemmer, "lancaster"),
    "lemmatize": lemmatizer,
    'lemmatize(pos="tagged")': tagged_lemmas,
    "lexicon": lambda: each_word(plugin("lexicon")),
}


def split_tokens(text):
    return text.split(SEPARATOR) if text else []


class DropHapaxes(TransformerMixin, BaseEstimator):
    """For single words, dropping a hapax is dropping its column."""

    def fit(self, counts, labels=None):
        self.kept_ = np.flatnonzero(np.asarray(counts.sum(axis=0)).ravel() > 1)
        return self

    def transform(self, counts):
        return counts[:, self.kept_]


def counter(kind, **options):
    by_word = options.get("analyzer", "word") == "word"
    tokens = {"tokenizer": split_tokens, "token_pattern": None} if by_word else {}
    return kind(lowercase=False, **tokens, **options)


def lsa(**options):
    from sklearn.decomposition import TruncatedSVD

    return make_pipeline(counter(sk.TfidfVectorizer, **options), TruncatedSVD(100, random_state=0))


def select(k):
    from sklearn.feature_selection import SelectKBest, chi2

    return SelectKBest(chi2, k=k)


def logreg(C=1.0):
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="lbfgs", max_iter=1000)
    values = C if isinstance(C, list) else [C]
    # scikit-learn 1.10 replaces C by its inverse, alpha.
    name = "alpha" if hasattr(model, "alpha") else "C"
    return model, {name: [1 / value if name == "alpha" else value for value in values]}


ESTIMATORS = {
    "count": partial(counter, sk.CountVectorizer),
    "tfidf": partial(counter, sk.TfidfVectorizer),
    "hashing": partial(counter, sk.HashingVectorizer),
    "hapax": DropHapaxes,
    "lsa": lsa,
    "select": select,
    "bins": lambda **options: import_module("tutor_plugins.vectorizers.bins").bins(**options),
    "logreg": logreg,
    "naive_bayes": lambda: (naive_bayes.MultinomialNB(), {}),
    "categorical_nb": lambda: (naive_bayes.CategoricalNB(), {}),
    "svm": lambda: (import_module("sklearn.svm").LinearSVC(random_state=0), {}),
    "forest": lambda: (
        import_module("sklearn.ensemble").RandomForestClassifier(random_state=0),
        {},
    ),
}


def estimator(step):
    return eval(step if "(" in step else f"{step}()", dict(ESTIMATORS))


def process(text):
    for function in chain:
        text = function(text)
    return text


def techniques(steps):
    return [step for step in steps if step in TEXT | TOKENIZERS | TOKENS]


def fitted_steps(steps):
    """The vectorizer, and then the steps that work on its matrix."""
    return sorted((step for step in steps if step not in techniques(steps)), key="hapax".__eq__)


def counts_words(steps):
    return not any("analyzer" in step for step in steps)


def functions(steps):
    found = [TEXT[step]() for step in steps if step in TEXT]
    if counts_words(steps):
        found += [TOKENIZERS[step]() for step in steps if step in TOKENIZERS] or [words]
        found += [TOKENS[step]() for step in steps if step in TOKENS]
    return found


def splitter(row):
    if row["train"]:
        return StratifiedShuffleSplit(5, train_size=row["train"], random_state=0)
    return StratifiedKFold(5, shuffle=True, random_state=0)


def preprocess(steps, texts):
    """Each document as a string of its tokens, which is cheap to send to other processes."""
    global chain
    chain = functions(steps)
    if counts_words(steps):
        chain.append(SEPARATOR.join)
    if len(texts) < 500 or len(chain) == 1:
        return [*map(process, texts)]
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.map(process, texts)


def arm(pipeline, row, inputs, labels, kept):
    steps = [step.strip() for step in pipeline.split("|")]
    if isinstance(inputs, list):
        inputs = preprocess(steps, inputs)
    fitted = fitted_steps(steps)
    vectorizer = make_pipeline(*map(estimator, fitted))
    matrix = vectorizer.fit_transform(inputs, labels)
    model, grid = estimator(row["model"])
    stages = [("model", model)]
    if row["fit_on"] == "all" or fitted[0].startswith("hashing"):
        inputs = matrix[kept]
    else:
        inputs = [inputs[index] for index in kept] if isinstance(inputs, list) else inputs[kept]
        stages.insert(0, ("features", vectorizer))
    search = GridSearchCV(
        Pipeline(stages),
        {f"model__{name}": values for name, values in grid.items()},
        cv=splitter(row),
        refit=False,
        # Starting other processes takes longer than a small corpus does.
        n_jobs=-1 if matrix.size > 200_000 or "forest" in row["model"] else None,
    ).fit(inputs, [labels[index] for index in kept])
    return {"features": matrix.shape[1], "score": search.best_score_}


if __name__ == "__main__":
    row = json.loads(sys.argv[1])
    inputs, labels = read(row["path"])
    # Equal rows of numbers are not copies.
    kept = without_copies(inputs, labels) if isinstance(inputs, list) else np.arange(len(inputs))
    print(json.dumps({name: arm(row[name], row, inputs, labels, kept) for name in "ab"}))
