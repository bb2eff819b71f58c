"""Each check of the kit catches a plugin with that fault, and passes a sound one."""

import json

import pytest

from support.plugins import write_plugin, write_step
from tutor import check_plugin
from tutor.authoring.conformance import PluginChecker
from tutor.course.play.examples import Specimen, specimens
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError

CODE = """
import random, time
from collections import Counter

SEEN, KNOWN = set(), {}

def dice(word): return word + str(random.randrange(2))
def first_only(word): return None if word in SEEN else SEEN.add(word) or word
def expands(word): return word.replace("none", "not one")
def novel(tokens):
    new = [token for token in tokens if token not in SEEN]
    SEEN.update(tokens)
    return new
def memoised(word, counts): return KNOWN.setdefault(word, word if counts[word] > 1 else None)
def pops(tokens): return tokens.clear() or []
def forgets(word, counts): return counts.pop(word, 0) and word or None
def initial(text): return text[0] + text
def ascii_only(text): return text.encode("ascii").decode()
def dawdles(word): return time.sleep(0.05) or word
def hashes(word): return f"w{hash(word) % 700}"
def hidden(word): return Technique.__name__ and word
def empties(word): return word if word == "dogs" else None
def chats(word): return print(word) or word
def broken(word): return word.missing
def needy(word, letters: int): return word[:letters]

def keep(known): return lambda tokens: [token for token in tokens if token in known]
def hoards(documents): return SEEN.update(*documents) or keep(set(SEEN))
def overwrites(documents): return SEEN.clear() or SEEN.update(*documents) or keep(SEEN)
def first_stays(documents): return KNOWN.setdefault("step", keep(set().union(*documents)))
def studies(texts):
    counts = Counter(" ".join(texts).split())
    return lambda text: counts.update(text.split()) or [w for w in text.split() if counts[w] > 4]
def gambles(documents): return keep(set().union(*random.sample(documents, 20)))
def sorts(documents): return documents.sort() or list
def first_word(texts): return lambda text: [text.split()[0]]

class Lengths:
    def fit(self, inputs, labels=None): return self
    def transform(self, inputs):
        import numpy as np
        return self.cells(np.array([[len(each)] for each in inputs], dtype=float), np)
class Noisy(Lengths):
    def cells(self, lengths, np): return lengths + np.random.rand()
class Peeking(Lengths):
    def cells(self, lengths, np): return lengths / lengths.mean()
class Dividing(Lengths):
    def cells(self, lengths, np): return lengths / lengths
class Hoarding(Lengths):
    def fit(self, inputs, labels=None): return SEEN.update(inputs) or self
    def cells(self, lengths, np): return lengths / len(SEEN)
class InPlace(Lengths):
    def transform(self, matrix):
        matrix.data *= 2
        return matrix
class Guessing(Lengths):
    def predict(self, matrix): return [random.randrange(2) for _ in range(matrix.shape[0])]
def noisy(): return Noisy()
def peeking(): return Peeking()
def dividing(): return Dividing()
def hoarding(): return Hoarding()
def in_place(): return InPlace()
def guessing(): return Guessing()
def shuffled(): return Corpus([f"text {random.random()}"])
"""
# The registration, the check that catches it, and some words of the message.
FAULTY = {
    "dice": ('Technique({}, "word")', "deterministic", "must always give the same"),
    "first_only": ('Technique({}, "word")', "word-level", "depends on other words"),
    "expands": ('Technique({}, "word")', "word-level", "'not one', which would be one column"),
    "novel": ('Technique({}, "tokens")', "no-leak", "remembers other documents"),
    "memoised": ('Technique({}, "fitted")', "no-leak", "remembers another split"),
    "pops": ('Technique({}, "tokens")', "unchanged", "changes the list of tokens"),
    "forgets": ('Technique({}, "fitted")', "unchanged", "changes the counts"),
    "initial": ('Technique({}, "text")', "empty", "On the text '': .* IndexError"),
    "ascii_only": ('Technique({}, "text")', "unicode", "On the text 'na.*'ascii' codec"),
    "dawdles": ('Technique({}, "word")', "speed", "needs more than 0.5 s"),
    "hidden": ('Technique({}, "word")', "exports", "part of the tutor"),
    "hashes": ('Technique({}, "word")', "exports", r"depend on hash\(\)"),
    "empties": ('Technique({}, "word")', "lesson", "empties"),
    "broken": ('Technique({}, "word")', "example", "AttributeError"),
    "needy": ('Technique({}, "word")', "example", "example_options"),
    "hoards": ('Technique({}, "tokens", trained=True)', "no-leak", "remembers another training"),
    "overwrites": ('Technique({}, "tokens", trained=True)', "no-leak", "remembers another"),
    "first_stays": ('Technique({}, "tokens", trained=True)', "no-leak", "remembers another"),
    "studies": ('Technique({}, "tokenizer", trained=True)', "no-leak", "goes on learning"),
    "gambles": ('Technique({}, "tokens", trained=True)', "deterministic", "always give the same"),
    "sorts": ('Technique({}, "tokens", trained=True)', "unchanged", "changes the list"),
    "first_word": ('Technique({}, "tokenizer", trained=True)', "empty", "IndexError"),
    "noisy": ("Vectorizer({})", "deterministic", "two different results"),
    "peeking": ("Vectorizer({})", "no-leak", "learns from test data"),
    "hoarding": ("Vectorizer({})", "no-leak", "remembers an earlier fit"),
    "dividing": ("Vectorizer({})", "empty", "NaN or infinity"),
    "in_place": ('Vectorizer({}, reads="matrix")', "unchanged", "changes the input"),
    "guessing": ("Model({})", "deterministic", "two different results"),
    "shuffled": ("Dataset({})", "deterministic", "when read again"),
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, _private_folders):
    folder = tmp_path_factory.mktemp("kit")
    records = [record.format(name) for name, (record, *_) in FAULTY.items()]
    write_plugin(folder / "faulty.py", CODE, *records, 'Technique(chats, "word")')
    write_step(folder, "heavy", top="import time; time.sleep(0.7)")
    with Engine(sorted(folder.glob("*.py"))) as engine:
        yield engine


def checker(engine, name):
    return PluginChecker(engine, specimens(name, engine.manifest())[0])


@pytest.mark.parametrize("name", FAULTY)
def test_each_check_catches_its_fault(faulty, monkeypatch, name):
    _, check, words = FAULTY[name]
    if check == "speed":
        faulty.run(specimens("lowercase", faulty.manifest())[0].example())
        monkeypatch.setattr("tutor.authoring.conformance.DOCUMENTS", 2)
        monkeypatch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "3")
    with pytest.raises(TutorError, match=words):
        checker(faulty, name).checks()[check]()


def test_a_slow_import_and_printing_are_caught(faulty):
    with pytest.raises(TutorError, match="Importing heavy takes"):
        checker(faulty, "heavy").checks()["import-time"]()
    checks = checker(faulty, "chats").checks()
    checks["example"]()
    with pytest.raises(TutorError, match="The plugin chats printed"):
        checks["quiet"]()


def test_a_required_option_can_be_given_by_name(faulty):
    assert checker(faulty, "needy(letters=2)").checks()["word-level"]() == ""


def test_a_flaw_has_a_place_and_fails_the_command_and_the_test(cli, tmp_path):
    path = write_step(tmp_path, "broken", "return word.missing")
    [report] = json.loads(cli("check", path, "--json", status=1).stdout)
    assert [(flaw["path"], flaw["line"]) for flaw in report["flaws"]] == [(str(path), 3)]
    outcomes = [each["outcome"] for each in report["checked"]]
    assert outcomes[:2] == ["passed", "failed"] and set(outcomes[2:]) == {"not run"}
    with pytest.raises(AssertionError, match="example: The plugin broken failed"):
        check_plugin(path)


def test_a_sound_plugin_passes(engine):
    report = checker(engine, "length").report()
    assert {each.outcome for each in report.checked} == {"passed"}


@pytest.mark.slow
def test_every_built_in_passes(engine):
    reports = [
        PluginChecker(engine, Specimen(entry)).report() for entry in engine.manifest().entries
    ]
    assert [str(flaw) for report in reports for flaw in report.flaws] == []
