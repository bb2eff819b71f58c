"""The public API for plugins: everything a plugin needs is imported from here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.api import (
        Corpus,
        Dataset,
        LessonPack,
        Model,
        Needs,
        Technique,
        Variant,
        Vectorizer,
        hookimpl,
    )
    from tutor.authoring.testing import check_plugin
    from tutor.decoding import read_text

__all__ = [
    "Corpus",
    "Dataset",
    "LessonPack",
    "Model",
    "Needs",
    "Technique",
    "Variant",
    "Vectorizer",
    "check_plugin",
    "hookimpl",
    "read_text",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the commands and the app start without pluggy.
    if name in __all__:
        homes = {"check_plugin": "tutor.authoring.testing", "read_text": "tutor.decoding"}
        return getattr(import_module(homes.get(name, "tutor.api")), name)
    raise AttributeError(f"module 'tutor' has no attribute {name!r}")
