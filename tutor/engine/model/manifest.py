"""What the installed plugins offer, as the worker describes it to processes that never run them."""

from typing import Literal

from msgspec import Struct

from tutor.errors import TutorError, UnknownNameError
from tutor.probe_terms import ProbeNeeds, Unit

PluginKind = Literal["technique", "vectorizer", "model", "dataset", "lessons", "probe", "download"]
STEP_KINDS: tuple[PluginKind, ...] = ("technique", "vectorizer", "model")


class Option(Struct, frozen=True):
    name: str
    type: str
    default: str | None
    """As a Python literal; None when the option is required."""
    help: str = ""
    choices: tuple[str, ...] = ()
    """The literals that it accepts, when they are few."""
    is_file: bool = False
    model_files: tuple[str, ...] = ()
    """If it names a pretrained model: the files that the step needs of it."""


class PluginInfo(Struct, frozen=True, kw_only=True):
    """One thing that a plugin registered."""

    name: str
    kind: PluginKind
    shape: str = ""
    """A technique's shape, or what a vectorizer reads."""
    trained: bool = False
    """Whether a technique is trained on the training part before it is run."""
    stateless: bool = False
    """Whether a vectorizer promises that it learns nothing."""
    corpus_option: str = ""
    """The option of a vectorizer that may name a separate corpus to learn from."""
    summary: str = ""
    help: str = ""
    example: str = ""
    example_options: dict[str, str] = {}
    """As Python literals."""
    lesson_data: str = ""
    lesson_sample: int | None = None
    options: tuple[Option, ...] = ()
    credit: dict[str, str] = {}
    """A dataset's authors, citation and terms."""
    folder: str = ""
    """A lesson pack's folder."""
    origin: str
    """The distribution, or the absolute path given with --plugin."""
    is_given: bool = False
    """Whether it was given with --plugin, and so is not installed."""
    version: str = ""
    source: str
    """The module or file that the worker loads to get it."""
    file: str = ""
    """Where the plugin is registered."""
    line: int = 1
    digest: str
    """Of the plugin's code and data."""


class Problem(Struct, frozen=True):
    """A plugin that failed to load or that printed as it loaded, or a name that two claim."""

    name: str
    origin: str
    message: str
    kind: Literal["broken", "clash", "prints"] = "broken"
    file: str = ""
    rivals: tuple[str, ...] = ()
    """In a clash, the origins of the other claims."""

    @property
    def origins(self) -> tuple[str, ...]:
        return (*self.rivals, self.origin)


class ProbeInfo(Struct, frozen=True, kw_only=True):
    """A probe, and what it declares: see `tutor.Probe`."""

    entry: PluginInfo
    per_arm: bool
    gives: Literal["value", "figure"]
    needs: ProbeNeeds
    seed: bool
    unit: Unit
    like: str
    example_pipeline: str
    example_data: str
    is_general: bool
    """Whether it is part of the tutor itself."""

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def summary(self) -> str:
        return self.entry.summary

    @property
    def signature(self) -> str:
        return ", ".join(
            f"{each.name}: {each.type}" + ("" if each.default is None else f" = {each.default}")
            for each in self.entry.options
        )


class DownloadInfo(Struct, frozen=True):
    """A pretrained model with a short name: see `tutor.Download`."""

    name: str
    summary: str
    repository: str
    revision: str
    files: tuple[str, ...]
    optional_files: tuple[str, ...]
    megabytes: float
    licence: str

    @property
    def all_files(self) -> tuple[str, ...]:
        return (*self.files, *self.optional_files)


class Manifest(Struct, frozen=True):
    entries: tuple[PluginInfo, ...]
    problems: tuple[Problem, ...]
    probes: tuple[ProbeInfo, ...]
    versions: dict[str, str]
    """Of Python, the tutor and the libraries that results depend on."""
    digest: str
    """Of those versions and the tutor's own code."""
    stamps: dict[str, tuple[int, ...]]
    """The files and folders that it was made from, as they then were."""
    roots: tuple[str, ...] = ()
    """The folders that packages given with --plugin are imported from."""
    import_path: tuple[str, ...] = ()
    """The folders that the worker imports everything else from."""
    given: tuple[str, ...] = ()
    """The origins that were given with --plugin."""
    downloads: tuple[DownloadInfo, ...] = ()

    @property
    def registered(self) -> list[PluginInfo]:
        """The entries, and then those of the probes, whose names are apart from all others."""
        return [*self.entries, *(probe.entry for probe in self.probes)]

    def probe(self, name: str) -> ProbeInfo | None:
        return next((probe for probe in self.probes if probe.name == name), None)

    def of_kind(self, *kinds: PluginKind) -> list[PluginInfo]:
        # Steps are looked up many times for each job, and most of what is registered is probes.
        entries = self.registered if "probe" in kinds else self.entries
        return [entry for entry in entries if entry.kind in kinds]

    def find(self, name: str, what: str, *kinds: PluginKind) -> PluginInfo:
        """The entry of that name, or an error that says why there is none."""
        entries = self.of_kind(*kinds)
        for entry in entries:
            if entry.name == name:
                return entry
        raise self.missing(UnknownNameError(what, name, (entry.name for entry in entries)))

    def step(self, name: str) -> PluginInfo:
        """The technique, vectorizer or model of that name."""
        return self.find(name, "step", *STEP_KINDS)

    def missing(self, error: UnknownNameError) -> TutorError:
        """The error for a name that was not found, with any plugin's fault that may be why."""
        for problem in self.problems:
            if problem.name == error.name and problem.kind != "prints":
                broken = TutorError(problem.message)
                broken.problems = (problem.message,)
                return broken
        error.args = (error.cause, *error.fix, self.load_failures())
        error.problems = self._broken()
        return error

    def load_failures(self) -> str:
        """Lines to add to a message about something missing: a broken plugin may hold it."""
        broken = self._broken()
        return "\n".join(["\nIt may be in a plugin that did not load:", *broken]) if broken else ""

    def _broken(self) -> tuple[str, ...]:
        return tuple(problem.message for problem in self.problems if problem.kind == "broken")

    def given_problems(self) -> list[str]:
        """What is wrong with the plugins that were given with --plugin."""
        return [
            problem.message
            for problem in self.problems
            if any(origin in self.given for origin in problem.origins)
        ]
