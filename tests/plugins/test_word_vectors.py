"""Word vectors, learned and read from files, against plain NumPy and scikit-learn."""

import bz2
import gzip
import lzma
import pickle
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from support.files import zipped
from support.jobs import answer, corpus, job
from support.lab import write_csv
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor.lab.sentence import reasoning_in, sentence_jobs
from tutor_plugins.vectorizers.cooccurrence import cooccurrence
from tutor_plugins.vectorizers.vector_file import vector_file

DATA, OTHER = Data("pros_cons", sample=400), Data("pros_cons", sample=900)
STEP = "lowercase | cooccurrence(window=2, n_components=8, min_count=3{})"


def tokens(texts):
    return [re.findall(r"\w\w+", text.lower()) for text in texts]


def counted(texts):
    totals = Counter(word for document in tokens(texts) for word in document)
    words = sorted((word for word in totals if totals[word] >= 3), key=lambda w: (-totals[w], w))
    counts = np.zeros((len(words), len(words)))
    for document in tokens(texts):
        rows = [words.index(word) for word in document if totals[word] >= 3]
        for place, row in enumerate(rows):
            for other in rows[max(0, place - 2) : place] + rows[place + 1 : place + 3]:
                counts[row, other] += 1
    shares = counts.sum(axis=0) ** 0.75
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(counts / counts.sum(axis=1, keepdims=True) / (shares / shares.sum()))
    return words, counts, np.where(pmi > 0, pmi, 0)


def learned(texts):
    words, _, ppmi = counted(texts)
    rows, strengths, _ = randomized_svd(ppmi, 8, n_iter=3, random_state=0)
    vectors = normalize(rows * strengths**0.5) * ppmi.any(axis=1, keepdims=True)
    return dict(zip(words, vectors, strict=True))


def means(vectors, texts):
    found = [[vectors[word] for word in each if word in vectors] for each in tokens(texts)]
    return np.array([np.mean(each, axis=0) if each else np.zeros(8) for each in found])


def scores(texts, labels, vectors_for):
    texts, labels, found = np.array(texts), np.array(labels), []
    for train, test in StratifiedKFold(2, shuffle=True, random_state=0).split(texts, labels):
        rows = means(vectors_for(texts[train]), texts)
        rows /= rows[train].var(axis=0).sum() ** 0.5
        model = LogisticRegression(max_iter=1000).fit(rows[train], labels[train])
        found.append(model.score(rows[test], labels[test]))
    return np.mean(found)


def score(engine, pipeline):
    return answer(engine, DATA, pipeline, "a.score", split="kfold(2)", duplicates="keep")


def test_a_row_is_the_mean_of_vectors_from_ppmi_and_svd(engine):
    texts, _ = corpus(engine, DATA)
    step = cooccurrence(window=2, n_components=8, min_count=3, scale=False).fit(tokens(texts))
    new = [*texts, "", "zzz"]
    assert_allclose(step.transform(tokens(new)), means(learned(texts), new), atol=2e-3)


def test_with_few_words_the_svd_is_exact_and_the_other_dimensions_are_zero():
    texts = ["the cat sleeps", "the dog sleeps", "the cat eats", "my dog eats"] * 3
    words, _, ppmi = counted(texts)
    step = cooccurrence(window=2, min_count=3, scale=False).fit(tokens(texts))
    rows, strengths, _ = np.linalg.svd(ppmi)
    found, exact = step.transform([[word] for word in words]), normalize(rows * strengths**0.5)
    assert_allclose(found @ found.T, exact @ exact.T, atol=1e-4)
    assert found.shape == (6, 100) and not found[:, 6:].any()


def test_each_split_learns_from_its_training_part_alone(engine):
    assert score(engine, STEP.format("")) == pytest.approx(scores(*corpus(engine, DATA), learned))


@pytest.fixture
def with_corpus(engine, tmp_path):
    """A file that holds the experiment's own texts too, and the vectors of its other texts."""
    own, everything = corpus(engine, DATA)[0], corpus(engine, OTHER)[0]
    write_csv(tmp_path / "other.csv", [(text.upper(),) for text in everything], ("text",))
    known = {" ".join(text.lower().split()) for text in own}
    others = [text for text in everything if " ".join(text.lower().split()) not in known]
    assert 0 < len(others) <= 500
    return STEP.format(f", corpus={str(tmp_path / 'other.csv')!r}"), learned(others), len(others)


def test_a_corpus_is_learned_without_the_experiments_own_documents(engine, with_corpus):
    pipeline, vectors, used = with_corpus
    assert score(engine, pipeline) == pytest.approx(
        scores(*corpus(engine, DATA), lambda _: vectors)
    )
    result = engine.run(job(DATA, pipeline, 'a.similarity("good", "poor")'))
    assert next(iter(result.answers.values())).value == pytest.approx(
        vectors["good"] @ vectors["poor"], abs=1e-3
    )
    assert any(f"learned from {used} documents" in note for note in result.notes)


def test_the_model_of_a_split_has_the_same_vectors_as_its_score(engine, with_corpus):
    pipeline, vectors, _ = with_corpus
    [asked] = sentence_jobs(job(DATA, pipeline).experiment, "good zzz", first_split=True)
    found = reasoning_in(engine.run(asked))
    cells = [each.cell for each in sorted(found.pulls, key=lambda each: each.name)]
    assert_allclose(normalize([cells])[0], vectors["good"], atol=2e-3)
    assert found.without_column == ("zzz",)


def test_an_exported_program_prints_the_same_scores(engine, cli, with_corpus, tmp_path):
    (path := tmp_path / "vectors.bin.gz").write_bytes(
        gzip.compress(binary().replace(b"man", b"good"))
    )
    pipelines = with_corpus[0], f"vector_file(path={str(path)!r}) + cooccurrence(n_components=4)"
    options = ("--data", "pros_cons", "--sample", "400", "--split", "kfold(2)")
    cli("compare", *pipelines, *options, "--save", str(tmp_path / "out"))
    [program] = (tmp_path / "out").glob("*.py")
    printed = subprocess.check_output([sys.executable, program], text=True)
    result = engine.run(job(DATA, pipelines, "a.score", "b.score", split="kfold(2)"))
    assert result.text("a.score") in printed and result.text("b.score") in printed


COUNTER = """
from pathlib import Path
from sklearn.base import BaseEstimator, TransformerMixin
from tutor import Vectorizer, hookimpl
import numpy as np, os

class Lengths(TransformerMixin, BaseEstimator):
    def fit(self, documents, labels=None):
        os.write(os.open(__file__ + ".log", os.O_WRONLY | os.O_APPEND | os.O_CREAT), b"x")
        self.usual_ = np.array([np.mean([*map(len, documents)])])
        return self
    def transform(self, documents):
        return np.array([len(each) / self.usual_ for each in documents])

def lengths(source: str | None = None):
    "Count tokens."
    return Lengths()

@hookimpl
def register_vectorizers():
    return [Vectorizer(lengths, reads="tokens", corpus_option="source")]
"""


@pytest.mark.slow
def test_a_corpus_is_learned_once_for_all_splits_and_commands_until_it_changes(cli, tmp_path):
    (tmp_path / "lengths.py").write_text(COUNTER)
    file, fits = tmp_path / "more.txt", []
    for text, model in ("one two\n", "logreg"), ("one two\n", "knn"), ("one two three\n", "knn"):
        file.write_text(text * 3)
        options = ("--data", "questions", "--sample", "200", "--plugin", tmp_path / "lengths.py")
        cli("score", f"lengths(source={str(file)!r}) | {model}", *map(str, options))
        fits.append(len((tmp_path / "lengths.py.log").read_text()))
    assert fits == [1, 1, 2]


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ('cooccurrence(corpus="questions")', "Every document of questions is also in the"),
        ('cooccurrence(corpus="question")', "Did you mean 'questions'"),
        ('cooccurrence(corpus="no/such.txt")', "no file"),
        ('hapax | cooccurrence(corpus="sentences")', "Remove hapax, or the corpus"),
        ("cooccurrence(min_count=9000)", "two words that occur 9000 times"),
        ("cooccurrence(n_components=5000)", "at most 2,000"),
        ("cooccurrence(window=0)", "1 or more"),
        ("cooccurrence(smoothing=2)", "at most 1"),
    ],
)
def test_misuse_is_explained(engine, pipeline, message):
    with pytest.raises(TutorError, match=message):
        answer(engine, "questions", pipeline, "a.features")


def test_the_probes_of_counts_and_ppmi(engine):
    words, counts, ppmi = counted(corpus(engine, DATA)[0])
    cell, step = (words.index("battery"), words.index("life")), STEP.format("")
    assert answer(engine, DATA, step, 'a.meetings("battery", "life")') == counts[cell] > 0
    assert answer(engine, DATA, step, 'a.ppmi("battery", "life")') == pytest.approx(ppmi[cell])
    table = answer(engine, DATA, step, 'a.neighbour_table(("battery",), as_ppmi=True)')
    assert table.header[1:] == tuple(words[:12])
    assert_allclose(table.shades[0], ppmi[cell[0], :12], atol=1e-5)


VECTORS = {
    "king": [1, 0.1, 0],
    "man": [0.1, 0.3, 1],
    "woman": [0.1, 0.5, 1],
    "queen": [1, 0.7, 0],
    "café": [-1, 0, 0.25],
    "फ़िल्म": [0, -1, 0],
}
LINES = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in VECTORS.items()).encode()


def binary(end=b"\n"):
    rows = (f"{word} ".encode() + np.array(row, "<f4").tobytes() for word, row in VECTORS.items())
    return b"6 3\n" + b"".join(row + end for row in rows)


FILES = {
    "GloVe": LINES,
    "word2vec text": b"6 3\n" + LINES.replace(b"\n", b" \n"),
    "saved on Windows": b"\xef\xbb\xbf6 3\r\n" + LINES.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": LINES.replace(b" ", b"\t"),
    "odd words": LINES + b". . . 4 4 4\nking 9 9 9\n\xc2\xa0 1 1 1\ncut\xc3 1 1 1\n",
    "word2vec binary": binary(),
    "gensim binary": binary(end=b""),
    "gz": gzip.compress(binary()),
    "bz2": bz2.compress(LINES),
    "xz": lzma.compress(LINES),
    "zip": zipped(**{"a.bin": binary(), "__MACOSX/._a.bin": b"x"}),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_rows(tmp_path, kind):
    (path := tmp_path / "vectors").write_bytes(FILES[kind])
    documents = [*([word] for word in VECTORS), ["king", "king", "café", "emu"], ["emu"], []]
    expected = [*VECTORS.values(), [1 / 3, 0.2 / 3, 0.25 / 3], [0, 0, 0], [0, 0, 0]]
    assert_allclose(vector_file(path, scale=False).fit_transform(documents), expected, atol=1e-6)
    assert [*vector_file(path, 2, scale=False).fit([]).vocabulary_] == ["king", "man"]


FAULTY = {
    "no vectors": b"",
    "line 7 is not a word and then 3": LINES + b"emu 1 2\n",
    "line 8": b"7 3\n" + LINES + b"emu 1 nan 2\n",
    "line 1": b"text,label\nnice,pos\n",
    "ends after 5 of its 6": binary()[:-9],
    "ends after 6 of its 9": b"9 3\n" + LINES,
    "damaged": gzip.compress(LINES)[:-20],
    r"2 files \(small, large\)": zipped(small=LINES, large=LINES),
    "pickle": pickle.dumps(VECTORS),
    ".vec file": b"\xba\x16\x4f\x2f\x0c\0\0\0",
    "UTF-16": LINES.decode().encode("utf-16"),
}


@pytest.mark.parametrize("message", FAULTY)
def test_a_faulty_file_is_explained(tmp_path, message):
    (path := tmp_path / "vectors").write_bytes(FAULTY[message])
    with pytest.raises(ValueError, match=f"vectors: .*{message}"):
        vector_file(path).fit([["king"]])


def test_the_probes_search_all_the_words_of_a_file(engine, tmp_path):
    (path := tmp_path / "vectors.bin").write_bytes(binary())
    unit = dict(zip(VECTORS, normalize([*VECTORS.values()]), strict=True))
    target = normalize([unit["king"] - unit["man"] + unit["woman"]])[0]

    def ask(probe):
        return answer(engine, ["a man", "one film"], f"vector_file(path={str(path)!r})", probe)

    assert ask('a.nearest("king")') == ask('a.analogy("king", "man", "woman")') == "queen"
    assert ask('a.analogy("king", "man", "woman", exclude=False)') == "king"
    bars = ask('a.analogy_bars("king", "man", "woman")').bars
    expected = {word: unit[word] @ target for word in ("queen", "café", "फ़िल्म")}
    assert {bar.label: bar.value for bar in bars} == pytest.approx(expected, abs=1e-6)
    places = np.array([(spot.x, spot.y) for spot in ask("a.word_map").spots])
    flat = PCA(2).fit_transform([*unit.values()])
    assert_allclose(places @ places.T, flat @ flat.T, atol=1e-5)
    assert "does not know it" in ask('a.neighbours("emu")').note
    for probe, message in {
        'a.analogy("king", "emu", "man")': "'emu' has no vector",
        'a.word_map(("king", "man"))': "from 3 to 40",
        'a.ppmi("king", "man")': "does not count neighbours",
    }.items():
        with pytest.raises(TutorError, match=message):
            ask(probe)


def test_a_note_says_when_most_tokens_have_no_vector(engine, tmp_path):
    (path := tmp_path / "vectors.txt").write_bytes(LINES)
    for texts, expected in (["这部电影", "king"], 1), (["फ़िल्म king", "emu"], 0):
        result = engine.run(job(texts, f"vector_file(path={str(path)!r})", "a.features"))
        assert sum("does not know 75% of the tokens" in note for note in result.notes) == expected
        assert sum("does not know" in note for note in result.notes) == expected


def test_a_score_alone_has_the_note_when_the_corpus_is_in_another_language(engine):
    step, labels = STEP.format(', corpus="questions"'), ("a", "b") * 5
    for words, expected in ("这部电影 what", 1), ("what is the film", 0):
        texts = tuple(f"{words} {10 + number}" for number in range(10))
        result = engine.run(job(Data(texts=texts, labels=labels), step, "a.score"))
        assert sum("does not know" in note for note in result.notes) == expected
