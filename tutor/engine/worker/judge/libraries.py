"""Loads libraries ahead of a check, so that each forked child finds them ready."""

import ast
import gc
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module

_SLOW_TO_IMPORT = ("sklearn", "nltk", "numpy", "scipy")


def preload(codes: Iterable[str]) -> None:
    for code in codes:
        # Whatever is wrong with the code or an import is reported when the code runs.
        with suppress(Exception):
            _preload_for(code)
    # A child's collector would otherwise touch every page, and so copy it.
    gc.freeze()


def load_wordnet_for(codes: Iterable[str]) -> None:
    """Call it in the child. NLTK's reader is too large to keep, and too slow for the time limit."""
    if any("nltk.corpus.wordnet" in _imported(code) for code in codes):
        import_module("nltk.corpus").wordnet.ensure_loaded()


def _preload_for(code: str) -> None:
    modules = [name for name in _imported(code) if name.split(".")[0] in _SLOW_TO_IMPORT]
    for name in modules:
        if "__" not in name:
            with suppress(ImportError):
                import_module(name)
    if any(name.startswith("nltk") for name in modules):
        import_module("tutor_plugins.techniques._nltk_data").offer_data_to_nltk()


def _imported(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "sklearn":
            yield f"sklearn.{node.attr}"  # It loads its parts only when they are used.
