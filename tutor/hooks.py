"""The hooks that a plugin may implement. Each returns a list of what the plugin adds."""

from collections.abc import Iterable

import pluggy

from tutor.api import Dataset, Download, LessonPack, Model, Technique, Vectorizer
from tutor.probe_api import Probe

hookspec = pluggy.HookspecMarker("text_tutor")


@hookspec
def register_techniques() -> Iterable[Technique] | None:
    """Add steps that work on text, tokens or words."""


@hookspec
def register_vectorizers() -> Iterable[Vectorizer] | None:
    """Add steps that make a matrix, or change one."""


@hookspec
def register_models() -> Iterable[Model] | None:
    """Add classifiers."""


@hookspec
def register_datasets() -> Iterable[Dataset] | None:
    """Add named corpora. The data itself is read only when an experiment needs it."""


@hookspec
def register_lessons() -> Iterable[LessonPack] | None:
    """Add folders of lessons."""


@hookspec
def register_probes() -> Iterable[Probe] | None:
    """Add measurements and pictures."""


@hookspec
def register_downloads() -> Iterable[Download] | None:
    """Give short names to pretrained models, for `text-tutor download`."""
