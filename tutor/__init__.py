"""The public API for plugins: everything a plugin needs is imported from here."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.api import (
        Corpus,
        Dataset,
        LessonPack,
        Model,
        Technique,
        Variant,
        Vectorizer,
        hookimpl,
    )

__all__ = [
    "Corpus",
    "Dataset",
    "LessonPack",
    "Model",
    "Technique",
    "Variant",
    "Vectorizer",
    "hookimpl",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the commands and the app start without pluggy.
    if name in __all__:
        from tutor import api

        return getattr(api, name)
    raise AttributeError(f"module 'tutor' has no attribute {name!r}")
