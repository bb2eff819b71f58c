"""The public API for plugins: everything a plugin needs is imported from here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tutor.api import (
        Corpus,
        Dataset,
        Download,
        LessonPack,
        Model,
        Needs,
        Technique,
        TrainingText,
        Variant,
        Vectorizer,
        hookimpl,
    )
    from tutor.authoring.testing import check_plugin
    from tutor.decoding import read_text
    from tutor.engine.model.figures import (
        Bar,
        Bars,
        Curve,
        Group,
        Groups,
        Histogram,
        Lines,
        Scatter,
        Series,
        Splits,
        Spot,
        Table,
    )
    from tutor.engine.model.records import Value
    from tutor.engine.model.values import (
        decimal,
        excerpt,
        listed,
        number,
        percent,
        signed,
        whole,
        word,
        yes_no,
    )
    from tutor.engine.worker.probing.columns import column_use, dense, largest
    from tutor.engine.worker.probing.views import ArmView, DocumentsView, RunView
    from tutor.errors import TutorError, UnknownNameError
    from tutor.probe_api import Probe
    from tutor.working import cores, report_progress

__all__ = [
    "ArmView",
    "Bar",
    "Bars",
    "Corpus",
    "Curve",
    "Dataset",
    "DocumentsView",
    "Download",
    "Group",
    "Groups",
    "Histogram",
    "LessonPack",
    "Lines",
    "Model",
    "Needs",
    "Probe",
    "RunView",
    "Scatter",
    "Series",
    "Splits",
    "Spot",
    "Table",
    "Technique",
    "TrainingText",
    "TutorError",
    "UnknownNameError",
    "Value",
    "Variant",
    "Vectorizer",
    "check_plugin",
    "column_use",
    "cores",
    "decimal",
    "dense",
    "excerpt",
    "hookimpl",
    "largest",
    "listed",
    "number",
    "percent",
    "read_text",
    "report_progress",
    "signed",
    "whole",
    "word",
    "yes_no",
]

_HOMES = {
    "tutor.probe_api": ("Probe",),
    "tutor.engine.worker.probing.views": ("ArmView", "DocumentsView", "RunView"),
    "tutor.engine.worker.probing.columns": ("column_use", "dense", "largest"),
    "tutor.engine.model.records": ("Value",),
    "tutor.engine.model.figures": (
        "Bar",
        "Bars",
        "Curve",
        "Group",
        "Groups",
        "Histogram",
        "Lines",
        "Scatter",
        "Series",
        "Splits",
        "Spot",
        "Table",
    ),
    "tutor.engine.model.values": (
        "decimal",
        "excerpt",
        "listed",
        "number",
        "percent",
        "signed",
        "whole",
        "word",
        "yes_no",
    ),
    "tutor.errors": ("TutorError", "UnknownNameError"),
    "tutor.authoring.testing": ("check_plugin",),
    "tutor.decoding": ("read_text",),
    "tutor.working": ("cores", "report_progress"),
}
"""Where the names are defined that are not in `tutor.api`."""


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the commands and the app start without pluggy or NumPy.
    if name in __all__:
        home = next((module for module, names in _HOMES.items() if name in names), "tutor.api")
        return getattr(import_module(home), name)
    raise AttributeError(f"module 'tutor' has no attribute {name!r}")
