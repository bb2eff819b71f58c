"""An experiment as a list of settings, each of which is read and changed as text, or swept."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tutor.course.format.setup import arm_text, data_text
from tutor.data.reading.classes import parse_classes
from tutor.engine.inputs import job_inputs
from tutor.engine.locate import locate
from tutor.engine.model.experiment import vary
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model
from tutor.engine.model.records import Arm, Data, Experiment, Job, arm_name
from tutor.engine.model.split import parse_split
from tutor.engine.model.studies import TRAINING_FRACTIONS, sweepable, values_around
from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path
from tutor.lab.completion import Suggestion, suggestions_from
from tutor.lab.steps import check_whole, with_vectorizer

FIRST = Experiment(Data("sentences"), (Arm("lowercase | count"), Arm("lowercase | stem | count")))
FIXED_TEST = "a fixed test set"
HELP = {
    "data": "The documents: a dataset, or a spreadsheet or other file of your own.",
    "sample": "Use only this many documents, drawn at random, for a quicker run.",
    "a": "The first pipeline: the steps that turn text into features.",
    "b": "The pipeline that is compared with A.",
    "model": "What learns the labels from the features.",
    "split": "How the documents are divided into training and test parts.",
    "metric": "How the model's labels are scored.",
    "fit_on": "Which documents the vocabulary and the like are fitted on.",
    "seed": "Fixes the sample, the split and the model's own chance.",
    "duplicates": "Copies of a text let a model meet its test documents in training.",
    "classes": 'Keep classes ("a,b"), drop them ("drop=c") or merge them ("low=1,2; high=4,5").',
    "positive": "The class that binary F1 is about. By default it is the last in the alphabet.",
    "sentence": "Any text, to watch what each step makes of it.",
}
BRIEFS = {
    "data": "a dataset, or a file of your own",
    "sample": "fewer documents, for a quicker run",
    "a": "the steps from text to features",
    "b": "what A is compared with",
    "model": "what learns the labels",
    "split": "the training and test parts",
    "metric": "how the labels are scored",
    "fit_on": "where the vocabulary comes from",
    "seed": "fixes all that is random",
    "duplicates": "what is done with copies of a text",
    "classes": "which to keep, drop or merge",
    "positive": "the class that F1 is about",
    "sentence": "traced through the steps below",
}
_CHOICES = {
    "sample": {"all": "every document", "500": "", "2000": "", "10000": ""},
    "split": {
        "kfold(5)": "five folds, so each document is tested once",
        "kfold(10)": "ten folds",
        "kfold(5, repeats=3)": "five folds, dealt three times",
        "shuffle(train=0.1, repeats=5)": "train on a tenth, five times",
        "shuffle(train=0.01, repeats=5)": "train on a hundredth, five times",
        FIXED_TEST: "test on another file or dataset",
    },
    "metric": {
        "accuracy": "the share of labels that are right",
        "f1_macro": "F1, with every class counting the same",
        "f1_weighted": "F1, with each class counting by its size",
        "f1": "F1 of one class, of two",
        "roc_auc": "how well the model ranks one class, of two, above the other",
    },
    "fit_on": {
        "train": "the training part only, as is right",
        "all": "the test part too, which leaks it",
    },
    "duplicates": {
        "drop": "keep one copy of each text, once repeats are 1% of the data",
        "keep": "use every copy, which can make a score too high",
    },
}
_NOTHING = ("", "none", "all")


def arm_names(experiment: Experiment) -> list[str]:
    return [*map(arm_name, range(len(experiment.arms)))]


def setting_names(experiment: Experiment) -> list[str]:
    arms = map(arm_name, range(max(2, len(experiment.arms))))
    data = ["data", "classes"] if experiment.data.classes else ["data"]
    metric = ["metric", "positive"] if experiment.metric == "f1" else ["metric"]
    return [*data, "sample", *arms, "model", "split", *metric, "fit_on", "seed", "duplicates"]


def changeable(experiment: Experiment) -> list[str]:
    """The settings that are listed, and those that can be set although they are not."""
    return [*setting_names(experiment), "test_data", "classes"]


def arm_index(name: str) -> int | None:
    return ord(name) - ord("a") if len(name) == 1 else None


def title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def choices(name: str) -> list[Suggestion]:
    return suggestions_from(_CHOICES.get(name, {}))


def _named(data: Data) -> str:
    if data.texts:
        return f"written out: {' / '.join(data.texts)}"
    return data_text(replace(data, sample=None, classes=None))


def text_of(experiment: Experiment, name: str) -> str:
    if (index := arm_index(name)) is not None:
        return arm_text(experiment.arms[index]) if index < len(experiment.arms) else "none"
    if name == "data":
        return _named(experiment.data)
    if name == "classes":
        return experiment.data.classes or "all"
    if name == "positive":
        return experiment.positive or "the last class"
    if name == "sample":
        return str(experiment.data.sample or "all")
    if name == "split" and experiment.test_data:
        return f"{FIXED_TEST}: {_named(experiment.test_data)}"
    return str(getattr(experiment, name))


def _whole_number(name: str, text: str) -> int:
    digits = text.replace(",", "")
    if not (digits.isdecimal() and len(digits) < 12):
        raise TutorError(f"The {name} must be a whole number, not '{text}'.")
    return int(digits)


def _with_arm(experiment: Experiment, index: int, text: str, manifest: Manifest) -> Experiment:
    arms = list(experiment.arms)
    if text in ("", "none") and index:
        del arms[index : index + 1]
    elif index >= len(arms):
        check_whole(text, manifest)
        arms.append(Arm(text))
    elif text != arms[index].pipeline:
        check_whole(text, manifest)
        # A label from a lesson described the old steps, so it is dropped.
        arms[index] = Arm(text, changes=arms[index].changes)
    return replace(experiment, arms=tuple(arms))


def changed(experiment: Experiment, name: str, text: str, manifest: Manifest) -> Experiment:
    """The experiment with one setting read from text, or a TutorError that says what is wrong."""
    text, names = text.strip(), changeable(experiment)
    if name not in names:
        raise UnknownNameError("setting", name, names)
    if (index := arm_index(name)) is not None:
        return _with_arm(experiment, index, text, manifest)
    if name == "classes":
        rules = None if text in _NOTHING else text
        if rules:
            parse_classes(rules)
        return replace(experiment, data=replace(experiment.data, classes=rules))
    if name == "positive":
        return replace(experiment, positive=None if text in ("", "the last class") else text)
    value: object = text
    if name in ("data", "test_data"):
        locate(Data(text), manifest)
    elif name == "sample":
        value = None if text in _NOTHING else _whole_number(name, text)
    elif name == "seed":
        value = _whole_number(name, text)
    elif name == "model":
        value = str(check_model(text, manifest))
    elif name == "split":
        return replace(experiment, split=str(parse_split(text)), test_data=None)
    elif text not in (allowed := _CHOICES[name]):
        raise UnknownNameError(f"value of {name}", text, allowed)
    experiment = vary(experiment, {name: value})
    # Only the sample and the seed are checked, so they can be set even if the data file has gone.
    data = Data(texts=("",), sample=experiment.data.sample)
    job_inputs(Job(Experiment(data, seed=experiment.seed), ()), manifest)
    return experiment


def cleared(experiment: Experiment, index: int) -> Experiment:
    """Without that arm's own changes or, if it has none, without the arm."""
    arms = list(experiment.arms)
    arms[index : index + 1] = [Arm(arms[index].pipeline)] if arms[index].changes else []
    if not arms:
        raise TutorError("An experiment needs a pipeline.")
    return replace(experiment, arms=tuple(arms))


def bet_and_winner(held_out: Experiment) -> Experiment:
    """From the test of a search: the bet as A and the winner as B, on the same held-out part."""
    return replace(held_out, arms=(held_out.arms[-1], held_out.arms[1]))


def runnable(experiment: Experiment, manifest: Manifest) -> Experiment:
    arms = (replace(a, pipeline=with_vectorizer(a.pipeline, manifest)) for a in experiment.arms)
    return replace(experiment, arms=tuple(arms))


def anchored(experiment: Experiment, manifest: Manifest, beside: Path | None = None) -> Experiment:
    """With absolute paths for its files. One that is under `beside` gets a path from there."""

    def anchor(data: Data) -> Data:
        path = locate(data, manifest).path
        if path is None or path != user_path(data.name):
            return data
        path = path.absolute()
        if beside and path.is_relative_to(beside) and "$" not in str(path):
            return replace(data, name=f"./{path.relative_to(beside)}")
        return replace(data, name=str(path))

    test = experiment.test_data
    return replace(experiment, data=anchor(experiment.data), test_data=test and anchor(test))


class Sweep(Struct, frozen=True):
    help: str
    values: tuple[Any, ...]


def sweeps(
    experiment: Experiment, manifest: Manifest, documents: int, scored: bool
) -> dict[str, Sweep]:
    """What the experiment can be swept over, with values to start from."""
    found = {}
    if scored and experiment.test_data is None:
        found["train"] = Sweep("The share of the documents to train on.", TRAINING_FRACTIONS)
    sizes = tuple(dict.fromkeys(max(1, documents // share) for share in (8, 4, 2, 1)))
    found["sample"] = Sweep("How many of the documents are used.", sizes)
    models = tuple(f"{entry.name}__" for entry in manifest.of_kind("model"))
    for name, option in sweepable(experiment, manifest).items():
        if scored or not name.startswith(models):
            found[name] = Sweep(option.help, values_around(option))
    if scored:
        found["seed"] = Sweep("Chance alone: how much do the figures move?", (0, 1, 2, 3, 4))
    return found
