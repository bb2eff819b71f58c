"""Takes a study out of the tutor: as a program, or as results to cite."""

from collections.abc import Iterable

from msgspec import Struct

from tutor.engine.locate import source_digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data

SCRIPT_NAME = "experiment.py"


class Attachment(Struct, frozen=True):
    """A file that a program needs: the one at `path`, or else `data` as JSON Lines."""

    name: str
    path: str = ""
    data: Data | None = None


class Program(Struct, frozen=True):
    source: str
    attachments: tuple[Attachment, ...]
    needs: tuple[str, ...]
    """The libraries that it imports, by the names that pip knows them by."""


def install_command(needs: Iterable[str]) -> str:
    return f"pip install {' '.join(needs)}"


def whole_data(data: Data) -> Data:
    """The data before any part or sample is taken."""
    return Data(data.name, data.texts, data.labels, **data.reading)


def copy_name(data: Data, manifest: Manifest) -> str:
    """What the cache calls its plain copy of the data, for printed programs to read."""
    return f"data-{source_digest(data, manifest)[:16]}.jsonl"
