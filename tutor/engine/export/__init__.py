"""Takes a study out of the tutor: as a program, or as results to cite."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tutor import files
from tutor.engine.locate import source_digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data
from tutor.errors import TutorError

SCRIPT_NAME = "experiment.py"
NLTK_FOLDER = "nltk_data"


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
    given: str = ""
    """For a snippet, a sentence that says which variables it must be given."""
    variables: dict[str, list[str]] = {}
    """Their values, if the tutor has chosen the documents for it."""


def install_command(needs: Iterable[str]) -> str:
    return f"pip install {' '.join(needs)}"


def check_writable(path: Path, replace: bool, inputs: Iterable[Path]) -> None:
    """Refuses a file that could not be written later, so that no slow work is wasted."""
    files.check_free(path, replace=replace, inputs=inputs)
    if not path.parent.is_dir():
        raise TutorError(f"There is no folder {path.parent}. Make it, or give another path.")


def nltk_place(corpus: Path) -> str:
    """Where NLTK expects one of its corpora."""
    return f"{NLTK_FOLDER}/corpora/{corpus.name}"


def make_nltk_folders(parent: Path) -> None:
    """NLTK reads nothing that another account could have changed, so these are private."""
    for folder in (parent / NLTK_FOLDER, parent / NLTK_FOLDER / "corpora"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def copy_for_nltk(corpus: Path, cache: Path) -> Path:
    """Copies a plugin's corpus into the cache, and gives the folder to put on NLTK's path."""
    copy, contents = cache / nltk_place(corpus), corpus.read_bytes()
    if not copy.is_file() or copy.read_bytes() != contents:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        make_nltk_folders(cache)
        files.write(copy, [contents], replace=True)
    return cache / NLTK_FOLDER


def offer_to_nltk(program: Program, cache: Path) -> None:
    for each in program.attachments:
        # Without the copy, NLTK says what to download.
        if each.name.startswith(f"{NLTK_FOLDER}/"):
            with suppress(OSError, TutorError):
                copy_for_nltk(Path(each.path), cache)


def whole_data(data: Data) -> Data:
    """The data before any part or sample is taken."""
    return Data(data.name, data.texts, data.labels, **data.reading)


def copy_name(data: Data, manifest: Manifest) -> str:
    """What the cache calls its plain copy of the data, for printed programs to read."""
    return f"data-{source_digest(data, manifest)[:16]}.jsonl"
