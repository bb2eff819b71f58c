"""What a search may try: the installed steps, with the settings that suit the data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tutor.api import TrainingText, Vectorizer
from tutor.engine.model.manifest import STEP_KINDS, Manifest, PluginInfo
from tutor.engine.model.pipeline import PHASES, SINGLE, check_step, phase
from tutor.engine.model.studies import values_around
from tutor.engine.model.syntax import Step, format_pipeline, literal, parse_literal, parse_pipeline
from tutor.engine.model.values import settings_text
from tutor.engine.pretrained import NotDownloadedError
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.steps import Bound, bind
from tutor.engine.worker.runtime import channel
from tutor.errors import TutorError

Options = Mapping[str, Any]
"""One choice. It has several options if they make sense only together."""

MOST_GUESSES = 10
"""How many settings are tried of a step that declares none."""
MOST_CHOICES = 4
"""An option with more values than this, such as a language, is not guessed at."""


@dataclass(frozen=True)
class ChosenStep:
    entry: PluginInfo
    settings: tuple[Options, ...] = ()

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def phase(self) -> str:
        return phase(self.entry)

    @property
    def place(self) -> tuple[int, bool]:
        """Steps that read words in their order go before those that change or drop single ones."""
        return PHASES.index(self.phase), self.entry.shape in ("word", "fitted")

    @property
    def options(self) -> dict[str, Any]:
        given = {name: value for setting in self.settings for name, value in setting.items()}
        order = [option.name for option in self.entry.options]
        return {name: given[name] for name in [*order, *given] if name in given}

    def __str__(self) -> str:
        return str(Step(self.name, self.options))

    def with_setting(self, new: Options) -> "ChosenStep":
        """The setting replaces those that share an option with it."""
        if not new:
            return self
        kept = (old for old in self.settings if not old.keys() & new.keys())
        return replace(self, settings=(*kept, new))

    def without_setting(self, old: Options) -> "ChosenStep":
        return replace(self, settings=tuple(each for each in self.settings if each is not old))

    @property
    def optional_settings(self) -> list[Options]:
        required = {option.name for option in self.entry.options if option.default is None}
        return [setting for setting in self.settings if not setting.keys() & required]


@dataclass(frozen=True)
class Candidate:
    """A whole pipeline. Its last step is the model."""

    steps: tuple[ChosenStep, ...]

    @cached_property
    def text(self) -> str:
        parts = self.vectorizers
        return format_pipeline(
            Step(step.name, step.options, joined=any(step is part for part in parts[1:]))
            for step in self.steps
        )

    @property
    def features(self) -> str:
        """Candidates that have the same features can share their matrices."""
        return " ".join(map(str, self.steps[:-1]))

    @property
    def model(self) -> ChosenStep:
        return self.steps[-1]

    @property
    def vectorizers(self) -> list[ChosenStep]:
        return [step for step in self.steps if step.phase == "vectorizer"]

    @property
    def size(self) -> int:
        """The smaller it is, the simpler the pipeline."""
        return sum(1 + len(step.settings) for step in self.steps)

    def swapped(self, old: ChosenStep, *new: ChosenStep) -> "Candidate":
        index = next(index for index, step in enumerate(self.steps) if step is old)
        return Candidate((*self.steps[:index], *new, *self.steps[index + 1 :]))

    def having(self, new: ChosenStep) -> "Candidate":
        """With the step in its place, instead of any that it cannot stand beside."""
        is_single = new.phase in SINGLE
        rest = [
            step
            for step in self.steps
            if step.name != new.name and not (is_single and step.phase == new.phase)
        ]
        index = next((i for i, step in enumerate(rest) if step.place > new.place), len(rest))
        return Candidate((*rest[:index], new, *rest[index:]))

    def undone(self, baseline: "Candidate", keeps_model: bool) -> Iterator[tuple[str, "Candidate"]]:
        """Each choice by name, with the candidate that lacks only that choice."""
        is_union = len(self.vectorizers) > 1
        for step in self.steps[:-1] if keeps_model else self.steps:
            if step.phase == "model" or (step.phase == "vectorizer" and not is_union):
                usual = baseline.model if step.phase == "model" else baseline.vectorizers[0]
                if usual.name != step.name:
                    yield f"{step.name}, not {usual.name}", self.swapped(step, _like(step, usual))
            else:
                yield str(step), self.swapped(step)
            if step.entry.kind != "technique":
                owner = step.name
                if is_union and step.phase == "vectorizer":
                    owner += f" {[part is step for part in self.vectorizers].index(True) + 1}"
                for setting in step.optional_settings:
                    values = settings_text(setting)
                    yield f"{owner}: {values}", self.swapped(step, step.without_setting(setting))


def _like(step: ChosenStep, usual: ChosenStep) -> ChosenStep:
    """The usual step. A vectorizer keeps those of the other's settings that it has too."""
    known = {option.name for option in usual.entry.options}
    for setting in step.settings if step.phase == "vectorizer" else ():
        if setting.keys() <= known:
            usual = usual.with_setting(setting)
    return usual


def read_candidate(text: str, manifest: Manifest) -> Candidate:
    return Candidate(
        tuple(
            ChosenStep(check_step(step, manifest), tuple({k: v} for k, v in step.options.items()))
            for step in parse_pipeline(text)
        )
    )


@dataclass(frozen=True)
class StepOffer:
    """A step as it is first tried, and the settings to try on top of that."""

    start: ChosenStep
    changes: Sequence[Options]
    is_early: bool


def offers(manifest: Manifest, data: TrainingText) -> tuple[dict[str, StepOffer], dict[str, str]]:
    """What the installed steps offer for this data, and why some could not say. Both by name."""
    found, problems = {}, {}
    for entry in manifest.of_kind(*STEP_KINDS):
        try:
            with channel.inside(entry.name):
                plugin: Any = host.plugin_for(entry)
                settings = [dict(each) for each in _settings(entry, plugin, data)]
            if settings and _knows_script(bind(Step(entry.name, settings[0]), manifest), data):
                start = ChosenStep(entry).with_setting(settings[0])
                is_early = getattr(plugin, "tried_early", False)
                found[entry.name] = StepOffer(start, settings[1:], is_early)
        except NotDownloadedError:
            continue
        except TutorError as error:
            problems[entry.name] = str(error)
    return found, problems


def _settings(entry: PluginInfo, plugin: Any, data: TrainingText) -> Sequence[Options]:
    if plugin.tries is not None:
        declared: Sequence[Options] = plugin.tries(data) if callable(plugin.tries) else plugin.tries
        return declared
    # A numeric column may give the label away, and a slow set-up may be a download.
    if isinstance(plugin, Vectorizer) and (plugin.reads == "columns" or plugin.prepare):
        return []
    return _guessed(entry)


def _guessed(entry: PluginInfo) -> list[Options]:
    """The defaults, and then other values for one option at a time, each option in its turn."""
    required = [option.name for option in entry.options if option.default is None]
    if not set(required) <= entry.example_options.keys():
        return []
    guesses: list[tuple[int, Options]] = []
    for option in entry.options:
        if not option.is_file and len(option.choices) <= MOST_CHOICES:
            others = [value for value in values_around(option) if literal(value) != option.default]
            guesses += [(turn, {option.name: value}) for turn, value in enumerate(others)]
    guesses.sort(key=lambda guess: guess[0])
    first = {name: parse_literal(entry.example_options[name]) for name in required}
    return [first, *(setting for _, setting in guesses)][:MOST_GUESSES]


def _knows_script(bound: Bound, data: TrainingText) -> bool:
    if bound.entry.kind != "technique":
        return True
    with channel.inside(bound.name):
        needed = bound.plugin.needs(**bound.all_options).script if bound.plugin.needs else ""
    return needed in ("", data.script)
