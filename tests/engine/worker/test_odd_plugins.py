"""What a plugin gives is either used or refused by name. It is never called a bug in the tutor."""

import pytest

from support.chance import noise
from support.jobs import answer, job
from support.plugins import write_plugin
from tutor.authoring.conformance import PluginChecker
from tutor.course.play.examples import Specimen
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError

CODE = """
import warnings
import numpy as np

TEXTS, LABELS = [f"word{n} here" for n in range(40)], ["yes", "no"] * 20

def few_groups(): return Corpus(TEXTS, LABELS, groups=list("abcdef"))
def array_groups(): return Corpus(TEXTS, LABELS, groups=np.repeat(list("abcdefghij"), 4))
def word_column(): return Corpus(TEXTS, LABELS, {"size": ["big"] * 40})

class Always:
    def __init__(self, label, warning): self.label, self.warning = label, warning
    def fit(self, matrix, labels):
        if self.warning is not None:
            warnings.warn(self.warning)
        return self
    def predict(self, matrix): return np.full(matrix.shape[0], self.label)
def always(label: int = -1, warning: str | None = None): return Always(label, warning)

class Listed:
    def fit(self, documents, labels=None):
        self.vocabulary_ = np.array(["cat", "dog"])
        return self
    def transform(self, documents): return np.ones((len(documents), 2))
def listed(): return Listed()
"""
RECORDS = [
    *(f"Dataset({name})" for name in ("few_groups", "array_groups", "word_column")),
    "Model(always)",
    'Vectorizer(listed, reads="tokens")',
]


@pytest.fixture(scope="module")
def own(tmp_path_factory, _private_folders):
    plugin = write_plugin(tmp_path_factory.mktemp("odd") / "odd.py", CODE, *RECORDS)
    with Engine([plugin]) as engine:
        yield engine


@pytest.mark.parametrize(
    ("name", "fault"),
    [("few_groups", "one value for each text"), ("word_column", "'size' must hold only numbers")],
)
def test_a_dataset_is_told_what_is_wrong_with_it(own, name, fault):
    with pytest.raises(TutorError, match=f"The plugin {name} failed: .*{fault}"):
        answer(own, name, "count | naive_bayes", "a.score")


def test_a_datasets_groups_may_be_an_array(own):
    notes = own.run(job("array_groups", "count | naive_bayes", "a.score")).notes
    assert "The splits keep each of the 10 groups whole, on one side." in notes


@pytest.mark.parametrize("label", [-1, 2, 256])
def test_a_model_that_predicts_no_class_gets_no_score(own, label):
    with pytest.raises(TutorError, match=f"always predicted {label}, .* from 0 to 1"):
        answer(own, noise(40, 0), f"count | always(label={label})", "a.score")


def test_check_catches_such_a_model(own):
    entry = own.manifest().find("always", "step", "model")
    with pytest.raises(TutorError, match="always predicted -1"):
        PluginChecker(own, Specimen(entry)).checks()["deterministic"]()


@pytest.mark.parametrize(("warning", "said"), [("", []), ("\nOh\ndear", ["always warned: Oh"])])
def test_a_models_warning_gives_its_first_line_if_it_has_one(own, warning, said):
    result = own.run(job(noise(40, 0), f"count | always(label=0, warning={warning!r})", "a.score"))
    assert [note for note in result.notes if "warned" in note] == said


def test_a_vocabulary_may_be_an_array(own):
    notes = own.run(job(["cat bird", "bird fish"], "listed", "a.features")).notes
    assert "listed does not know 75% of the tokens" in " ".join(notes)


@pytest.mark.parametrize("probe", ['a.label("w1")', 'a.reasoning("w1")', "a.training_score"])
def test_a_model_that_predicts_no_class_labels_no_text(own, probe):
    with pytest.raises(TutorError, match="always predicted -1"):
        answer(own, noise(40, 0), "count | always(label=-1)", probe)
