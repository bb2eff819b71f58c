"""The JSON lines that pass between a face and its worker."""

from msgspec import Struct

from tutor.engine.model.manifest import Manifest
from tutor.engine.model.notes import Note
from tutor.engine.model.records import Job, Progress, Result, SplitScore
from tutor.errors import ErrorFields


class Describe(Struct, frozen=True, tag=True):
    """Asks for the manifest."""

    files: tuple[str, ...]
    broken: dict[str, str]
    """Plugins that must not be loaded again, and what they did to the last worker."""


class Compute(Struct, frozen=True, tag=True):
    job: Job
    manifest: Manifest | None
    """None for that of the last job: sending it again would cost more than a small job does."""
    folder: str
    """The working folder, against which relative paths are read."""
    environment: dict[str, str]
    """The variables that say where data, cache and settings are."""
    fresh: bool
    site: str = ""
    """The shared cache that is being warmed, if one is."""
    sources: dict[str, str] = {}
    """What `inputs.source_digests` gave for the job's key, so that no data is hashed twice."""


class Inside(Struct, frozen=True, tag=True):
    """One of the worker's processes enters a plugin's code or, with no name, leaves it."""

    process: int
    plugin: str = ""
    patience: float = 1
    """How long it may stay there, as a multiple of the usual time."""


class Noted(Struct, frozen=True, tag=True):
    """A note that any of the worker's processes adds to the result."""

    note: Note


class Described(Struct, frozen=True, tag=True):
    manifest: Manifest


class Computed(Struct, frozen=True, tag=True):
    result: Result


class Outdated(Struct, frozen=True, tag=True):
    """A file that this worker's plugins have read has changed, so the job needs a new worker."""


class Failed(Struct, frozen=True, tag=True):
    error: ErrorFields


Request = Describe | Compute
Reply = Progress | SplitScore | Inside | Noted | Described | Computed | Outdated | Failed
