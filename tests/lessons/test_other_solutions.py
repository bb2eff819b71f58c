"""Right solutions that are unlike the model ones pass too."""

import pytest

from tutor.course.format.catalogue import Catalogue
from tutor.course.format.reader import read_lesson

pytestmark = pytest.mark.slow
IMPORTS = """
import bisect, math, re
from collections import Counter
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score, cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline, make_union
from sklearn.utils import murmurhash3_32
"""
SOLUTIONS = {
    "tokenize": [
        """def tokenize(text):
            kept = "".join(c if c.isalnum() or c == "_" else " " for c in text.lower())
            return [word for word in kept.split() if len(word) >= 2]""",
    ],
    "mean-pooling": [
        "def pool(vectors): return vectors.mean(axis=0) / np.linalg.norm(vectors.mean(axis=0))",
        """def pool(vectors):
            mean = [sum(column) / len(vectors) for column in zip(*vectors)]
            return [cell / math.hypot(*mean) for cell in mean]""",
    ],
    "own-classifier": [
        """import csv, random
rows = list(csv.DictReader(open("documents.csv", encoding="utf-8")))
random.Random(1).shuffle(rows)
model = make_pipeline(CountVectorizer(), MultinomialNB())
model.fit([row["text"] for row in rows[100:]], [row["label"] for row in rows[100:]])
right = sum(model.predict([row["text"]])[0] == row["label"] for row in rows[:100])
print(f"Accuracy {right / 100:.2f}")""",
    ],
    "count-matrix": [
        """def count_matrix(docs):
            words = sorted(set(sum(docs, [])))
            return [words, np.array([[Counter(doc)[w] for w in words] for doc in docs])]""",
        """def count_matrix(docs):
            counts = CountVectorizer(analyzer=list).fit(docs)
            return counts.get_feature_names_out(), counts.transform(docs)""",
    ],
    "stop-filter": [
        "def drop_stop_words(ts, stop): return (t for t in ts if t.casefold() not in set(stop))",
        """def drop_stop_words(tokens, stop):
            for token in tokens[:]:
                if token.lower() in stop:
                    tokens.remove(token)
            return tokens""",
    ],
    "strip-suffix": [
        'def strip_suffix(word): return re.sub(r"^(.{3,})(ing|ed|ly|s)$", r"\\1", word)',
        """def strip_suffix(word):
            stems = [word.removesuffix(ending) for ending in ("s", "ly", "ed", "ing")]
            return min([word] + [stem for stem in stems if len(stem) > 2], key=len)""",
    ],
    "stem-tokenizer": [
        """from nltk.stem.porter import PorterStemmer
words = CountVectorizer().build_analyzer()
vectorizer = CountVectorizer(analyzer=lambda text: map(PorterStemmer().stem, words(text)))""",
        """import nltk
stem = nltk.PorterStemmer().stem
vectorizer = CountVectorizer(tokenizer=lambda x: [stem(w) for w in re.findall(r"\\w{2,}", x)])""",
    ],
    "pipeline": [
        'model = Pipeline([("a", CountVectorizer(min_df=2)), ("b", LogisticRegression())])',
        """counts = CountVectorizer(min_df=2, dtype=float)
model = make_pipeline(counts, LogisticRegression(max_iter=1000, random_state=1))""",
    ],
    "cross-validate": [
        """def mean_accuracy(m, x, y, k):
            return np.mean(cross_validate(m, x, y, cv=k)["test_score"])""",
        """def mean_accuracy(m, x, y, k):
            return sum(cross_val_score(m, X=x, y=y, cv=StratifiedKFold(k))) / k""",
    ],
    "document-frequency": [
        "def document_frequency(docs): return Counter(w for doc in docs for w in set(doc))",
        """def document_frequency(docs):
            return {w: np.sum([w in doc for doc in docs]) for w in sum(docs, [])}""",
    ],
    "prune": [
        "vectorizer = CountVectorizer(max_df=4 / 5, min_df=2, binary=True)",
        "vectorizer = CountVectorizer().set_params(min_df=2, max_df=0.80)",
    ],
    "ngrams": [
        'def ngrams(ts, n): return map(" ".join, zip(*(ts[i:] for i in range(n))))',
        'def ngrams(ts, n): return tuple(" ".join(ts[i - n : i]) for i in range(n, len(ts) + 1))',
    ],
    "idf": [
        "def idf(w, docs): return np.log((len(docs) + 1) / (sum(w in d for d in docs) + 1)) + 1",
        """def idf(word, docs):
            return 1 + math.log1p(len(docs)) - math.log1p(len([d for d in docs if word in d]))""",
    ],
    "l2-norm": [
        "def divide_by_norm(row): return np.array(row) / (np.linalg.norm(row) or 1)",
        "def divide_by_norm(row): return [x / math.hypot(*row) if x else 0.0 for x in row]",
    ],
    "fit-transform": [
        """def tfidf_rows(train, test):
            fitted = TfidfVectorizer().fit(train)
            return [fitted.transform(part).toarray() for part in (train, test)]""",
        """def tfidf_rows(train, test):
            steps = make_pipeline(CountVectorizer(), TfidfTransformer())
            return steps.fit_transform(train), steps.transform(test)""",
    ],
    "precision-recall": [
        """def precision_recall(truth, answers, label):
            real, said = np.array(truth) == label, np.array(answers) == label
            return np.array([(real & said).sum() / max(x.sum(), 1) for x in (said, real)])""",
        """def precision_recall(truth, answers, label):
            right = list(zip(truth, answers)).count((label, label))
            return [right / x.count(label) if label in x else 0.0 for x in (answers, truth)]""",
    ],
    "hashing-trick": [
        """def hashed_row(tokens, n):
            return np.bincount([abs(murmurhash3_32(t)) % n for t in tokens] + [n])[:n]""",
        """def hashed_row(tokens, n):
            cells = Counter(abs(murmurhash3_32(key=t, seed=0)) % n for t in tokens)
            return [float(cells[bucket]) for bucket in range(n)]""",
    ],
    "naive-bayes": [
        """def class_product(tokens, counts, prior, alpha):
            total = sum(count + alpha for count in counts.values())
            return prior * np.prod([(counts[t] + alpha) / total for t in tokens if t in counts])""",
        """def class_product(tokens, counts, prior, alpha):
            cells = np.array(list(counts.values())) + alpha
            row = [tokens.count(word) for word in counts]
            return prior * np.exp(np.log(cells / cells.sum()) @ row)""",
    ],
    "lexicon": [
        """def mark_opinions(tokens, good, bad):
            marks = dict.fromkeys(bad, "<NEGATIVE_WORD>") | dict.fromkeys(good, "<POSITIVE_WORD>")
            return [marks.get(token, token) for token in tokens]""",
        """def mark_opinions(tokens, good, bad):
            for t in tokens:
                yield "<POSITIVE_WORD>" if t in good else "<NEGATIVE_WORD>" if t in bad else t""",
    ],
    "strongest": [
        "def strongest(v, m, n): return v.get_feature_names_out()[np.argsort(-m.coef_[0])[:n]]",
        """def strongest(v, m, n):
            return sorted(v.vocabulary_, key=lambda word: -m.coef_[0, v.vocabulary_[word]])[:n]""",
    ],
    "bins": [
        "def bin_number(value, edges): return bisect.bisect_right(edges, value)",
        "def bin_number(value, edges): return (np.array(edges) <= value).sum()",
    ],
    "grid-search": [
        """steps = make_pipeline(CountVectorizer(), MultinomialNB())
grid = dict(countvectorizer__ngram_range=((1, 2), (1, 1)), countvectorizer__min_df=(2, 1))
search = GridSearchCV(estimator=steps, param_grid=[grid], cv=StratifiedKFold(3))""",
        """steps = Pipeline([("count", CountVectorizer()), ("model", MultinomialNB())])
grid = {"count__min_df": range(1, 3), "count__ngram_range": [(1, 1), (1, 2)]}
search = GridSearchCV(steps, grid, scoring="accuracy", cv=3, refit=False)""",
    ],
    "feature-union": [
        """runs = CountVectorizer(analyzer="char_wb", ngram_range=(2, 3))
union = make_union(runs, CountVectorizer())""",
        """two, three = (CountVectorizer(analyzer="char_wb", ngram_range=(n, n)) for n in (2, 3))
union = FeatureUnion(transformer_list=[("w", CountVectorizer()), ("2", two), ("3", three)])""",
    ],
    "cosine": [
        "def cosine(u, v): return np.dot(u, v) / (np.linalg.norm(u) * np.linalg.norm(v) or 1)",
        """def cosine(u, v):
            if not (any(u) and any(v)):
                return 0.0
            return sum(x / math.hypot(*u) * y / math.hypot(*v) for x, y in zip(u, v))""",
    ],
}


@pytest.fixture(scope="module")
def exercises(engine):
    lessons = [read_lesson(item.path) for item in Catalogue(engine.manifest()).items]
    return {each.id: each for lesson in lessons for each in lesson.exercises}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_another_right_solution_passes(exercises, examiner, name):
    for code in SOLUTIONS[name]:
        ruling = examiner.check(exercises[name], IMPORTS + code).result()
        assert ruling.passed, (code, ruling)
