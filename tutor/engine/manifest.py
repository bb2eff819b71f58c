"""What the installed plugins offer, as the worker describes it to processes that never run them."""

from typing import Literal

from msgspec import Struct

from tutor.errors import TutorError, UnknownNameError

Kind = Literal["technique", "vectorizer", "model", "dataset", "lessons"]
STEP_KINDS: tuple[Kind, ...] = ("technique", "vectorizer", "model")


class Option(Struct, frozen=True):
    name: str
    type: str
    default: str | None
    """As a Python literal; None when the option is required."""
    help: str = ""
    choices: tuple[str, ...] = ()
    """The literals that it accepts, when they are few."""
    is_file: bool = False


class Entry(Struct, frozen=True, kw_only=True):
    """One thing that a plugin registered."""

    name: str
    kind: Kind
    shape: str = ""
    """A technique's shape, or what a vectorizer reads."""
    summary: str = ""
    help: str = ""
    example: str = ""
    options: tuple[Option, ...] = ()
    credit: dict[str, str] = {}
    """A dataset's authors, citation and terms."""
    folder: str = ""
    """A lesson pack's folder."""
    origin: str
    """The distribution, or the file given with --plugin."""
    version: str = ""
    source: str
    """The module or file that the worker loads to get it."""
    digest: str
    """Of the plugin's code and data."""


class Problem(Struct, frozen=True):
    """A plugin that could not be loaded, or a name that two plugins claim."""

    name: str
    origin: str
    message: str


class ProbeInfo(Struct, frozen=True):
    name: str
    per_arm: bool
    gives: Literal["value", "figure"]
    signature: str
    summary: str


class Manifest(Struct, frozen=True):
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...]
    probes: tuple[ProbeInfo, ...]
    versions: dict[str, str]
    """Of Python, the tutor and the libraries that results depend on."""
    digest: str
    """Of those versions and the engine's own code."""
    stamps: dict[str, tuple[int, ...]]
    """The files and folders that it was made from, as they then were."""

    def of_kind(self, *kinds: Kind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]

    def find(self, name: str, what: str, *kinds: Kind) -> Entry:
        """The entry of that name, or an error that says why there is none."""
        entries = self.of_kind(*kinds)
        for entry in entries:
            if entry.name == name:
                return entry
        for problem in self.problems:
            if problem.name == name:
                raise TutorError(problem.message)
        raise UnknownNameError(what, name, (entry.name for entry in entries))
