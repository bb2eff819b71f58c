"""What goes to the worker and what comes back: plain, frozen data."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from tutor.engine.model.figures import Figure
from tutor.engine.model.notes import Note
from tutor.engine.model.search import SearchReport
from tutor.engine.used import Used

Metric = Literal["accuracy", "f1_macro", "f1_weighted", "f1", "roc_auc"]
METRIC_NAMES = {
    "accuracy": "Accuracy",
    "f1_macro": "Macro F1",
    "f1_weighted": "Weighted F1",
    "f1": "Binary F1",
    "roc_auc": "ROC AUC",
}
TWO_CLASS_METRICS = ("f1", "roc_auc")
FitOn = Literal["train", "all"]
Duplicates = Literal["drop", "keep"]
READING = ("text_column", "label_column", "encoding", "table", "group_column")
"""The fields of `Data` that say how a file is read. Each is also an option of the commands."""


class Data(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A dataset's name or a path in `name`, or else a few `texts` written out."""

    name: str = ""
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    text_column: str | None = None
    """One column, or several with commas between them, whose texts are joined."""
    label_column: str | None = None
    part: tuple[float, float] | None = None
    """A slice of one fixed shuffle of the rows, so (0, 0.8) and (0.8, 1) never overlap."""
    sample: int | None = None
    """At most this many documents, drawn with the experiment's seed."""
    shuffle_labels: bool = False
    """Deal the labels out at random, so that there is nothing to learn."""
    encoding: str | None = None
    table: str | None = None
    """Which key of a JSON file, member of a zip or sheet of a workbook holds the documents."""
    group_column: str | None = None
    """Documents with the same value in it, such as one author's, are never split apart."""
    classes: str | None = None
    """Which classes to keep, drop or merge, as in `negative=1,2; positive=4,5`."""
    is_new: bool = False
    """It is to be labelled: every row is read, even an empty one, and no labels are."""

    @property
    def reading(self) -> dict[str, Any]:
        """Those of the `READING` fields that are set."""
        return {field: value for field in READING if (value := getattr(self, field))}


class Arm(Struct, frozen=True, omit_defaults=True):
    """One pipeline of an experiment. Arms are called a, b, c... in their order."""

    pipeline: str
    label: str = ""
    changes: dict[str, Any] = {}
    """Where this arm departs from the experiment, as in `vary`: {"fit_on": "all"}."""


class Experiment(Struct, frozen=True, omit_defaults=True):
    data: Data
    arms: tuple[Arm, ...] = ()
    model: str = "logreg"
    split: str = "kfold(5)"
    metric: Metric = "accuracy"
    fit_on: FitOn = "train"
    seed: int = 0
    test_data: Data | None = None
    duplicates: Duplicates = "drop"
    """Whether copies of a text are left out before a model is scored."""
    positive: str | None = None
    """The class that the metric `f1` is about. By default it is the last in sorted order."""

    @property
    def test_with_classes(self) -> Data | None:
        """The test data. Unless it chooses its own classes, it has those of the data."""
        test = self.test_data
        if test is None or test.is_new:
            return test
        return replace(test, classes=test.classes or self.data.classes)


class Job(Struct, frozen=True):
    """An experiment and the probes to answer about it. Only what they need is computed."""

    experiment: Experiment
    probes: tuple[str, ...]


class Value(Struct, frozen=True, tag=True, omit_defaults=True):
    """A measurement: `value` is JSON, for grading and export, and `text` is how prose shows it."""

    value: Any
    """None if it is undefined, as 0 / 0 is."""
    text: str
    noise: float = 0
    """How far luck could move a number, either way. No question marks a smaller difference."""
    ties: tuple[Any, ...] = ()
    """Values that the run cannot rule out. It holds `value` too, if luck alone chose that one."""


ProbeResult = Value | Figure


class Result(Struct, frozen=True):
    answers: dict[str, ProbeResult]
    """One per probe, under the probe's text as the job gave it."""
    caveats: tuple[Note, ...] = ()
    """What a reader must know to read the result fairly: sampling, a best-of score, and so on."""
    seconds: float = 0
    cached: bool = False
    used: Used = {}
    """What the plugins read and imported for it, besides their own files."""
    models: dict[str, str] = {}
    """The versions of the models that steps say they used, by the step's name."""

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of every caveat, as the commands print and export it."""
        return tuple(dict.fromkeys(note.text for note in self.caveats))

    def value(self, probe: str) -> Any:
        return self._measurement(probe).value

    def text(self, probe: str) -> str:
        return self._measurement(probe).text

    def _measurement(self, probe: str) -> Value:
        answer = self.answers[probe]
        assert isinstance(answer, Value), f"{probe} is a figure"
        return answer


class SplitScore(Struct, frozen=True, tag=True):
    """An arm's score on a split that has just finished. For a grid, it is the highest there."""

    arm: str
    number: int
    """From 1."""
    score: float


class Progress(Struct, frozen=True, tag=True):
    """A named stage of the work, which never hints at the result. A `total` of 0 means unknown."""

    stage: str
    done: int = 0
    total: int = 0
    standing: SearchReport | None = None
    """A search's best so far, on its training part."""
    splits: tuple[SplitScore, ...] = ()
    """In the order of finishing. They give the result away, so a lesson never shows them."""


def metric_words(metric: str) -> str:
    """The metric's name, inside a sentence."""
    name = METRIC_NAMES[metric]
    return name if name.isupper() else name[0].lower() + name[1:]


def arm_name(index: int) -> str:
    """From a to z, and then a2 to z2, and so on."""
    lap, letter = divmod(index, 26)
    return chr(ord("a") + letter) + (str(lap + 1) if lap else "")
