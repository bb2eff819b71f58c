"""A step joined to its plugin's function and checked options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from tutor.api import Download, LessonPack, Technique, Vectorizer
from tutor.engine.digest import digest
from tutor.engine.inputs import step_digest, step_models
from tutor.engine.locate import step_corpus
from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.pipeline import check_step
from tutor.engine.model.records import Data
from tutor.engine.model.syntax import Step
from tutor.engine.pretrained import model_version
from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.signature import checked_options, parameters
from tutor.engine.worker.runtime import channel
from tutor.errors import TutorError

_prepared: set[str] = set()
"""The keys of the steps that this process has prepared."""


def wrong_type(plugin: str, value: object, wanted: str) -> TutorError:
    return TutorError(
        f"The plugin {plugin} returned {type(value).__name__} ({value!r:.40}), "
        f"but it must return {wanted}."
    )


@dataclass(frozen=True)
class Bound:
    step: Step
    entry: PluginInfo
    plugin: Any
    function: Callable[..., Any]
    """The plugin's function or, where the options call for it, its variant."""
    options: dict[str, Any]
    shape: str
    key: str
    manifest: Manifest = field(repr=False, compare=False)
    version: str = ""
    """Of the pretrained model that it uses, if any."""

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def trained(self) -> bool:
        """Whether the plugin's function is trained, to give the one that runs on each document."""
        return self.entry.trained

    @property
    def call(self) -> Callable[..., Any]:
        return partial(self.function, **self.options) if self.options else self.function

    def option(self, name: str) -> Any:
        """The option's value, given or by default; None if the step has no such option."""
        return self.all_options.get(name)

    @property
    def all_options(self) -> dict[str, Any]:
        defaults = {parameter.name: parameter.default for parameter in parameters(self.plugin)}
        return defaults | self.options

    @property
    def corpus(self) -> Data | None:
        """What a vectorizer learns from, if that is not the training part."""
        return step_corpus(self.step, self.entry)

    @property
    def keeps_rows(self) -> bool:
        """Whether it is a stateless vectorizer of documents, whose rows go in the cache."""
        return self.entry.stateless and self.shape in ("text", "tokens")

    def prepare(self) -> None:
        """Lets a vectorizer do its slow set-up, once."""
        set_up = self.plugin.prepare if isinstance(self.plugin, Vectorizer) else None
        if set_up and self.key not in _prepared:
            channel.progress(f"Preparing {self.name}")
            with channel.inside(self.name, channel.ENDLESS, f"Preparing {self.name}"):
                set_up(**self.all_options)
            _prepared.add(self.key)

    def train(self, inputs: list[Any]) -> "Bound":
        """This step, with the function that it has learned from these texts or lists of tokens."""
        with channel.inside(self.name, channel.patience_for(inputs)):
            learned = self.call(inputs)
        if not callable(learned):
            raise self.wrong_type(learned, "the function to run on each document, as it is trained")
        return replace(self, function=learned, options={})

    def estimator(self, seed: int) -> Any:
        """A new scikit-learn object, seeded wherever its plugin left the seed open."""
        with channel.inside(self.name):
            made = self.call()
            needed = "predict" if self.entry.kind == "model" else "transform"
            if not all(hasattr(made, method) for method in ("fit", needed)):
                raise self.wrong_type(made, f"a scikit-learn object with fit and {needed}")
            for name, value in made.get_params().items() if hasattr(made, "get_params") else ():
                if name.endswith("random_state") and value is None:
                    made.set_params(**{name: seed})
        return made

    def wrong_type(self, value: object, wanted: str) -> TutorError:
        return wrong_type(self.name, value, wanted)


def bind(step: Step, manifest: Manifest) -> Bound:
    entry = check_step(step, manifest)
    with channel.inside(step.name):
        plugin = host.plugin_for(entry)
    assert not isinstance(plugin, LessonPack | Download)
    models = step_models(step, entry)
    options = checked_options(step, plugin) | models
    key = step_digest(step, manifest)
    bound = Bound(step, entry, plugin, plugin.function, options, entry.shape, key, manifest)
    bound = replace(bound, version="; ".join(map(model_version, models.values())))
    if isinstance(plugin, Vectorizer) and plugin.version:
        version = _version(bound, plugin.version)
        return replace(bound, key=digest(key, version), version=version)
    variant = plugin.variant if isinstance(plugin, Technique) else None
    if variant and all(bound.option(name) == value for name, value in variant.when.items()):
        return replace(bound, function=variant.function, shape=variant.shape)
    return bound


def _version(bound: Bound, given: str | Callable[..., str]) -> str:
    with channel.inside(bound.name):
        version = given(**bound.all_options) if callable(given) else given
    if not isinstance(version, str):
        raise bound.wrong_type(version, "a string as its version")
    return version


def keys(steps: Sequence[Bound]) -> list[str]:
    return [step.key for step in steps]
