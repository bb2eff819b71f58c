"""A stateless vectorizer meets each distinct document once, whatever is asked afterwards."""

import json
import os

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score

from support.jobs import answer, corpus, job
from support.lessons import TOY, predict_block, write_lesson
from support.plugins import write_plugin
from support.reference import logistic
from tutor.authoring.conformance import PluginChecker
from tutor.course.play.examples import Specimen
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.errors import TutorError

CODE = """
import json, os, time
from pathlib import Path
from tutor import cores, report_progress

def log(kind, value):
    with open(os.environ["CALLS"], "a") as file:
        file.write(json.dumps([kind, value]) + "\\n")

def hashed(texts, width=64):
    from sklearn.feature_extraction.text import HashingVectorizer
    return HashingVectorizer(n_features=width).transform(texts)

class Encoder:
    def __init__(self, rows): self.rows = rows
    def fit(self, inputs, labels=None): return self
    def transform(self, inputs):
        log("batch", inputs)
        return self.rows(inputs)

def encode(width: int = 64): return Encoder(lambda texts: hashed(texts, width).toarray())
def thin(): return Encoder(lambda documents: hashed([*map(" ".join, documents)], 4096))
def model_version(width): return Path(os.environ["CALLS"]).with_name("version").read_text()

def slowly(texts):
    log("cores", cores())
    for done in range(5):
        report_progress(done, 5)
        time.sleep(0.25)
    return hashed(texts)
def slow(): return Encoder(slowly)
def stuck(): return Encoder(lambda texts: time.sleep(60))

def drawn(random_state: int | None = None):
    from sklearn.base import BaseEstimator
    import numpy as np
    class Drawn(BaseEstimator):
        def __init__(self, random_state): self.random_state = random_state
        def fit(self, texts, labels=None): return self
        def transform(self, texts): return np.full((len(texts), 1), self.random_state)
    return Drawn(random_state)

WORDS = {}
def numbered(texts):
    import numpy as np
    return np.array([[WORDS.setdefault(text, len(WORDS))] for text in texts])
class Centred(Encoder):
    def fit(self, texts, labels=None):
        self.mean = hashed(texts).toarray().mean(axis=0)
        return self
    def transform(self, texts): return hashed(texts).toarray() - self.mean
def learns(): return Centred(None)
def remembers(): return Encoder(numbered)
def batched(): return Encoder(lambda texts: hashed(texts) * len(texts))
def vocabulary():
    from sklearn.feature_extraction.text import TfidfVectorizer
    return TfidfVectorizer()
def scaled():
    from sklearn.preprocessing import MaxAbsScaler
    return MaxAbsScaler()
"""
RECORDS = [
    'Vectorizer(encode, stateless=True, prepare=lambda width: log("prepare", width), '
    "version=model_version)",
    'Vectorizer(thin, reads="tokens", stateless=True)',
    "Vectorizer(slow, stateless=True, prepare=lambda: time.sleep(1.5))",
    'Vectorizer(scaled, reads="matrix", stateless=True)',
    *(
        f"Vectorizer({name}, stateless=True)"
        for name in ("stuck", "drawn", "learns", "remembers", "batched", "vocabulary")
    ),
]
SENTENCES = Data("sentences", sample=500)


class Calls:
    def __init__(self, folder):
        self.file, self.version = folder / "calls", folder / "version"
        self.plugin = write_plugin(folder / "encoders.py", CODE, *RECORDS)
        self.version.write_text("first")

    def take(self, kind="batch"):
        """What was logged since the last time."""
        lines = self.file.read_text().splitlines() if self.file.exists() else []
        self.file.write_text("")
        return [value for own, value in map(json.loads, lines) if own == kind]

    def documents(self):
        return [document for batch in self.take() for document in batch]


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    found = Calls(tmp_path_factory.mktemp("encoders"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CALLS", str(found.file))
        yield found


@pytest.fixture(scope="module")
def own(calls):
    with Engine([calls.plugin]) as engine:
        yield engine


@pytest.fixture(autouse=True)
def _no_calls_yet(calls):
    calls.take()


@pytest.mark.slow
def test_three_commands_transform_500_documents_in_all(cli, calls, empty_cache, engine):
    common = "--data", "sentences", "--sample", 500, "--plugin", calls.plugin
    cli("compare", "encode", "encode + count", *common)
    done = cli("score", "encode", "--model", "logreg(C=3)", "--json", *common)
    cli("sweep", "encode", "--over", "train", "--values", "0.2,0.5", *common)
    texts, labels = corpus(engine, SENTENCES)
    logged = [*map(json.loads, calls.file.read_text().splitlines())]
    assert logged == [["prepare", 64], ["batch", texts]]
    matrix = HashingVectorizer(n_features=64).transform(texts).toarray()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(logistic(3), matrix, labels, cv=folds).mean()
    assert json.loads(done.stdout)["score"] == pytest.approx(expected)


def test_samples_techniques_and_new_texts_share_the_rows(own, calls):
    for size in (100, 300, 200):
        arms = ["thin", "lowercase | thin", 'hapax | thin | select(k=50, by="weight")']
        own.run(job(Data("sentences", sample=size), arms, "a.score", "b.score", "c.score"))
    own.run(job(Data("sentences", sample=200), "thin", 'a.label("a new text")'))
    seen = [*map(tuple, calls.documents())]
    assert len(seen) == len(set(seen)) > 300 and ("new", "text") in seen


def test_copies_share_a_row_and_options_do_not(own, calls):
    texts = ["red cat", "blue dog", "red cat", ""]
    for width in (8, 16):
        rows = answer(own, texts, f"encode(width={width})", "a.rows")
        assert rows == HashingVectorizer(n_features=width).transform(texts).toarray().tolist()
        assert calls.take() == [["red cat", "blue dog", ""]]
    own.submit(job(texts, "encode(width=8)", "a.rows"), fresh=True).result()
    assert len(calls.documents()) == 3


def test_the_seed_counts_for_a_vectorizer_that_takes_one(own):
    assert [answer(own, ["x"], "drawn", "a.rows", seed=seed) for seed in (1, 2)] == [[[1]], [[2]]]


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["encode(width=400)", "thin"])
def test_rows_larger_than_one_entry_are_kept(calls, empty_cache, monkeypatch, pipeline):
    monkeypatch.setenv("TEXT_TUTOR_CACHE_MB", "3")
    data = Data("imdb", sample=500 if "width" in pipeline else 800)

    def rows(last):
        with Engine([calls.plugin]) as engine:
            return engine.run(job(data, pipeline, "a.nonzeros", "a.row_total(400)", last)).answers

    first = rows("a.features")
    shards = [path for path in empty_cache.glob("vectors-*") if "index" not in path.name]
    assert sum(path.stat().st_size for path in shards) > 3e6 / 4
    assert len(calls.documents()) == data.sample
    assert rows("a.column(1)")["a.row_total(400)"] == first["a.row_total(400)"]
    assert calls.documents() == []
    shards[0].write_bytes(b"damaged")
    assert rows("a.column(2)")["a.nonzeros"] == first["a.nonzeros"]
    assert 0 < len(calls.documents()) < data.sample


@pytest.mark.slow
def test_rows_larger_than_the_whole_cache_are_kept_in_part(calls, empty_cache, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_CACHE_MB", "4")
    counts = []
    for column in (1, 2, 3):
        with Engine([calls.plugin]) as engine:
            answer(engine, SENTENCES, "encode(width=1600)", f"a.column({column})")
        counts.append(len(calls.documents()))
        assert sum(path.stat().st_size for path in empty_cache.iterdir()) <= 4e6
    assert counts[0] == 500 and counts[1] == counts[2] < 350


@pytest.mark.slow
def test_a_new_version_is_transformed_again_and_cited(cli, calls, empty_cache, tmp_path):
    for version in ("second", "third"):
        calls.version.write_text(version)
        saved = tmp_path / f"{version}.json"
        data = "--data", "sentences", "--sample", 100
        cli("score", "encode", *data, "--plugin", calls.plugin, "--output", saved)
        assert len(calls.documents()) == 100
        assert json.loads(saved.read_text())["versions"]["encode model"] == version


@pytest.mark.slow
def test_preparing_and_reporting_do_not_count_as_hung(calls, empty_cache, monkeypatch):
    with Engine([calls.plugin]) as engine:
        answer(engine, ["warm up"], "encode", "a.rows")
        monkeypatch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "0.5")
        monkeypatch.setenv("TEXT_TUTOR_PROCESSES", "2")
        shown = []
        engine.run(job([f"text {n}" for n in range(10)], "slow", "a.rows"), shown.append)
        assert calls.take("cores") == [min(2, len(os.sched_getaffinity(0)))]
        assert "Preparing slow" in [each.stage for each in shown]
        running = [(each.done, each.total) for each in shown if each.stage == "Running slow"]
        assert running[0] == (0, 10) and running[-1] == (8, 10)
        with pytest.raises(TutorError, match="stuck hung"):
            answer(engine, ["x"], "stuck", "a.rows")


@pytest.mark.slow
def test_a_warmed_site_serves_its_rows_and_no_others(
    cli, calls, empty_cache, monkeypatch, tmp_path
):
    plugin = "--plugin", calls.plugin
    cli("matrix", "encode", "--text", "Cats nap", "--text", "a private note", *plugin)
    assert len(calls.documents()) == 2
    block = TOY.replace('"lowercase | count"', '"encode"')
    assert block != TOY
    write_lesson(tmp_path / "site" / "lessons", predict_block(block), name="pets")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(tmp_path / "site"))
    cli("warm", "pets", *plugin)
    assert calls.documents() == ["cats purr"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "learner"))
    with Engine([calls.plugin]) as learner:
        texts = ["cats purr", "a private note", "Cats nap"]
        expected = HashingVectorizer(n_features=64).transform(texts).toarray()
        np.testing.assert_array_equal(answer(learner, texts, "encode", "a.rows"), expected)
    assert calls.documents() == ["a private note"]


def test_a_step_that_needs_the_data_is_refused_and_not_leaked_to(own):
    with pytest.raises(TutorError, match="remove stateless=True"):
        answer(own, ["red cat", "blue dog"], "vocabulary", "a.rows")


def checks_of(engine, name):
    entry = engine.manifest().find(name, "step", "vectorizer")
    return PluginChecker(engine, Specimen(entry)).checks()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("learns", "depends on the documents that it was fitted on"),
        ("scaled", "depends on the documents that it was fitted on"),
        ("remembers", "is marked stateless, but"),
        ("batched", "other documents in its batch"),
    ],
)
def test_check_catches_a_false_promise(own, name, words):
    with pytest.raises(TutorError, match=words):
        checks_of(own, name)["stateless"]()


def test_check_passes_a_true_one(own):
    assert checks_of(own, "encode")["stateless"]() == ""
    assert "stateless" not in checks_of(own, "tfidf")
