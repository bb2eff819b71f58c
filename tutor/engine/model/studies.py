"""The questions that the commands and the lab put to the engine, each as one job."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor.decoding import with_joined_accents
from tutor.engine.model.figures import Figure
from tutor.engine.model.manifest import Manifest, Option
from tutor.engine.model.pipeline import (
    check_model,
    check_pipeline,
    check_step,
    grid_axes,
    leave_out,
    phase,
)
from tutor.engine.model.records import Experiment, Job, Result, Value, arm_name
from tutor.engine.model.search import SearchReport
from tutor.engine.model.syntax import (
    Step,
    format_pipeline,
    literal,
    parse_literal,
    parse_pipeline,
    parse_probe,
    step_names,
)
from tutor.errors import TutorError, UnknownNameError

TRAINING_FRACTIONS = (0.05, 0.1, 0.2, 0.4, 0.8)
MAX_SWEEP_VALUES = 50
RANKING, HELD_OUT = "ranking", "held_out"
"""The probes that give the conclusion of a ranking, and that of a search."""
_SETTINGS = ("train", "sample", "seed")


class ClassScore(Struct, frozen=True):
    """One class, over the tests of all the splits. A figure is None where it is 0 / 0."""

    label: str
    precision: float | None
    recall: float | None
    f1: float | None
    tests: int


class ArmOutcome(Struct, frozen=True, omit_defaults=True):
    name: str
    label: str
    pipeline: str
    features: int
    score: float | None = None
    scores: tuple[float, ...] | None = None
    params: dict[str, Any] | None = None
    per_class: tuple[ClassScore, ...] = ()
    metric: str = ""
    """Its name as the screen shows it, with any positive class."""


class Verdict(Struct, frozen=True):
    """An arm against arm a or, in a ranking, the best. `winner` may be `too_close`."""

    arm: str
    gap: float
    """Its mean score minus the other's."""
    interval: tuple[float, float]
    test: str
    winner: str

    @property
    def effect(self) -> str:
        """How the arm did against the other: `better`, `worse` or `too_close`."""
        return {"too_close": "too_close", self.arm: "better"}.get(self.winner, "worse")


class Outcome(Struct, frozen=True):
    """The value of the probe `outcome`."""

    arms: tuple[ArmOutcome, ...]
    verdicts: tuple[Verdict, ...]


class LeftOut(Struct, frozen=True):
    """The step that one arm of an ablation lacks."""

    name: str
    title: str
    """The name, with the step's place if the pipeline has that step more than once."""


class AccountRequest(Struct, frozen=True):
    """A computed account that a study gives."""

    arm: str
    """The arm whose results it goes with."""
    probe: str
    about: str = ""
    """Says what the account's letters stand for, where the study's figures do not."""


class Study(Struct, frozen=True):
    """An experiment, and what to find out about it."""

    kind: Literal["compare", "score", "sweep", "ablate", "rank", "tune"]
    experiment: Experiment
    pictures: tuple[str, ...] = ()
    """The probes that a screen draws, in order."""
    scored: bool = True
    """False counts the features and trains no model."""
    over: str = ""
    values: tuple[Any, ...] = ()
    """What a sweep varies, as `vary` names it, and the values that it takes."""
    texts: tuple[str, ...] = ()
    """New texts for the model to label."""
    left_out: tuple[LeftOut, ...] = ()
    """In an ablation, what each arm after the first lacks."""
    probes: tuple[str, ...] = ()
    """Further probes that the user asked for."""
    per_class: bool = False
    """Whether its program also prints each class's precision, recall and F1."""
    search: SearchReport | None = None
    """The search whose winner is arm b."""
    is_question: bool = False
    """Whether it is a lesson's question, so that its snippet needs only what was asked."""

    @property
    def changes(self) -> list[dict[str, Any]]:
        """How each run departs from the experiment. Only a sweep has several."""
        return [{self.over: value} for value in self.values] or [{}]

    def _outcome_probes(self) -> list[str]:
        if self.kind == "rank":
            return [RANKING]
        call = Step("outcome", {"scored": self.scored})
        return [f"{Step('vary', each)}.{call}" if each else str(call) for each in self.changes]

    def asked(self, changes: dict[str, Any]) -> dict[str, str]:
        """Each of `probes`, with the text that asks it of one run."""
        if not changes:
            return {text: text for text in self.probes}
        texts = {}
        for text in self.probes:
            probe = parse_probe(text)
            parts = (Step("vary", changes | probe.changes), probe.arm, probe.call)
            texts[text] = ".".join(str(part) for part in parts if part)
        return texts

    def all_asked(self) -> list[str]:
        """The texts that ask `probes` of every run."""
        return [text for changes in self.changes for text in self.asked(changes).values()]

    @property
    def accounts(self) -> list[AccountRequest]:
        """One for each arm after the first. A sweep has one in all, and a contest none."""
        if self.kind in ("rank", "tune"):
            return []
        name = "account" if self.scored else "features_account"
        if self.kind == "sweep":
            return self._sweep_accounts(name)
        found = []
        for index, arm in enumerate(self.experiment.arms[1:], 1):
            letter = arm_name(index)
            probe = name if letter == "b" else str(Step(name, arguments=(letter,)))
            about = f"A has all the steps, and {letter.upper()} has {arm.label}."
            found.append(AccountRequest(letter, probe, about if self.kind == "ablate" else ""))
        return found

    def _sweep_accounts(self, name: str) -> list[AccountRequest]:
        """Of two arms at the last value, or of one arm from the first value to the last."""
        ends = self.values[0], self.values[-1]
        first, last = (f"{self.over}={literal(value)}" for value in ends)
        if len(self.experiment.arms) > 1:
            probe = f"{Step('vary', self.changes[-1])}.{name}"
            return [AccountRequest("b", probe, f"With {last}:")]
        if not self.scored or self.over == "seed":
            return []
        probe = f"a.{Step('account_between', arguments=(self.over, ends))}"
        return [AccountRequest("a", probe, f"A has {first}, and B has {last}.")]

    def job(self, *more: str, pictures: bool = True) -> Job:
        labels = [text_probe("label", text) for text in self.texts]
        drawn = self.pictures if pictures else ()
        if self.search:
            more = (HELD_OUT, self.search.probe("worth"), *more)
        probes = (*self._outcome_probes(), *labels, *drawn, *self.all_asked(), *more)
        return Job(self.experiment, tuple(dict.fromkeys(probes)))

    def outcomes(self, result: Result) -> list[Outcome]:
        """One for each of `changes`."""
        return [msgspec.convert(result.value(probe), Outcome) for probe in self._outcome_probes()]

    def labels(self, result: Result) -> list[str]:
        """One for each of `texts`."""
        return [result.value(text_probe("label", text)) for text in self.texts]

    def figures(self, result: Result) -> list[Figure]:
        answers = (result.answers[probe] for probe in self.pictures)
        return [answer for answer in answers if not isinstance(answer, Value)]


def as_study(study: Study | Experiment) -> Study:
    """A bare experiment is a comparison of however many arms it has."""
    return study if isinstance(study, Study) else Study("compare", study)


def text_probe(name: str, text: str) -> str:
    return f"a.{Step(name, arguments=(text,))}"


def _grid(experiment: Experiment) -> list[str]:
    texts = [experiment.model, *(arm.pipeline for arm in experiment.arms)]
    return ["grid"] if any(grid_axes(parse_pipeline(text)) for text in texts) else []


def comparison(experiment: Experiment, scored: bool = True) -> Study:
    """Two arms on the same splits."""
    scores = [*_grid(experiment), "splits"] if scored else []
    return Study("compare", experiment, ("feature_bars", "merges", *scores), scored)


def scoring(experiment: Experiment, texts: Sequence[str] = ()) -> Study:
    """One arm alone, its mistakes, and the words that decide its label for each text."""
    texts = [with_joined_accents(text) for text in texts]
    deciding = [text_probe("deciding", text) for text in texts]
    pictures = (
        *_grid(experiment),
        "splits",
        "a.class_scores",
        "a.confusion(rates=False)",
        *deciding,
    )
    return Study("score", experiment, pictures, texts=tuple(texts), per_class=True)


def ablation(experiment: Experiment, manifest: Manifest, scored: bool = True) -> Study:
    """Arm a's pipeline, against itself without each step or part that it can do without."""
    whole = experiment.arms[0]
    check_pipeline(whole.pipeline, manifest)
    steps = parse_pipeline(whole.pipeline)
    names = step_names(steps)
    arms, left_out = [replace(whole, label="all steps")], []
    for index, step in enumerate(steps):
        rest = leave_out(steps, index, manifest)
        if rest and phase(check_step(step, manifest)) != "model":
            place = f" (step {index + 1})" if names.count(names[index]) > 1 else ""
            left_out.append(LeftOut(names[index], f"{names[index]}{place}"))
            label = f"no {left_out[-1].title}"
            arms.append(replace(whole, pipeline=format_pipeline(rest), label=label))
    if len(arms) == 1:
        raise TutorError(
            f"'{whole.pipeline}' has no step to leave out: the vectorizer and the model must "
            "stay. Add some, as in: lowercase | stopwords | stem | count"
        )
    picture = str(Step("against_first", {"scored": scored}))
    return Study(
        "ablate",
        replace(experiment, arms=tuple(arms)),
        (picture,),
        scored,
        left_out=tuple(left_out),
    )


def sweepable(experiment: Experiment, manifest: Manifest) -> dict[str, Option]:
    """The options of the experiment's steps and models, under the names that `vary` gives them."""
    named: dict[str, Step] = {}
    for arm in experiment.arms:
        pipeline = check_pipeline(arm.pipeline, manifest)
        steps = [*pipeline.steps, pipeline.model or check_model(experiment.model, manifest)]
        for step, own in zip(steps, step_names(steps), strict=True):
            named |= {step.name: step, own: step}
    return {
        f"{name}__{option.name}": option
        for name, step in named.items()
        for option in check_step(step, manifest).options
        if not option.is_file
    }


def values_around(option: Option) -> tuple[Any, ...]:
    """Values to try: a first guess, from the default's type."""
    if option.choices:
        return tuple(map(parse_literal, option.choices))
    match parse_literal(option.default or "None"):
        case int(default) if default > 10:
            return default // 10, default // 2, default, default * 2
        case int():
            return 1, 2, 5, 10
        case float(default) if "int" in option.type:
            return 0.01, 0.1, 0.5, default
        case float(default) if default:
            return tuple(float(f"{default * 10**power:g}") for power in range(-2, 3))
        case (int(low), int(high)):
            return tuple((low, high + more) for more in range(3))
    return ()


def parse_values(text: str) -> tuple[Any, ...]:
    """Values between commas, as pipelines write them. Plain words need no quotes."""
    words = [word.strip() for word in text.strip().rstrip(",").split(",")]
    plain = [w.isidentifier() and w not in ("True", "False", "None") for w in words]
    if not {'"', "'"} & set(text):
        words = [repr(word) if bare else word for word, bare in zip(words, plain, strict=True)]
    values = parse_literal(",".join(words))
    several = isinstance(values, list) or (isinstance(values, tuple) and len(words) > 1)
    return tuple(values) if several else (values,)


def sweep(
    experiment: Experiment,
    manifest: Manifest,
    over: str = "train",
    values: Sequence[Any] = (),
    scored: bool = True,
) -> Study:
    """The experiment at each value of `train`, `sample`, `seed`, `OPTION` or `STEP__OPTION`."""
    options = sweepable(experiment, manifest)
    matches = [name for name in options if over in (name, name.partition("__")[2])]
    if over in _SETTINGS:
        usual: Sequence[Any] = TRAINING_FRACTIONS if over == "train" else ()
    elif len(matches) == 1:
        over = matches[0]
        usual = [*map(parse_literal, options[over].choices)]
    elif matches:
        raise TutorError(f"Several steps have the option {over}. Choose {' or '.join(matches)}.")
    else:
        short = [name if "__" in over else name.partition("__")[2] for name in options]
        raise UnknownNameError("option", over, [*_SETTINGS, *short], "to sweep")
    if not scored and over == "train":
        raise TutorError("Features are counted on the whole data. Sweep sample instead of train.")
    values = tuple(values or usual)
    if len(values) < 2:
        raise TutorError(f"Give two or more values of {over} to sweep, such as: 1, 2, 5")
    if len(values) > MAX_SWEEP_VALUES:
        raise TutorError(
            f"A sweep takes at most {MAX_SWEEP_VALUES} values, and this one has {len(values):,}. "
            "Give fewer, further apart."
        )
    measures = ["score", "gap"][: len(experiment.arms)] if scored else ["features"]
    pictures = tuple(str(Step("curve", {"of": of}, (over, values))) for of in measures)
    return Study("sweep", experiment, pictures, scored, over, values)
