"""Decides whether a name means a plugin's dataset, a kept dataset or a file."""

from pathlib import Path

from msgspec import Struct

from tutor.data.library.kept import kept
from tutor.data.reading.formats.folders import files_with_status
from tutor.data.reading.table import check_bytes
from tutor.engine.digest import digest, files_digest, path_digest
from tutor.engine.model.manifest import Manifest, PluginInfo
from tutor.engine.model.records import Data
from tutor.engine.model.syntax import Step
from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path


class DataSource(Struct, frozen=True):
    """Where the documents come from: a plugin's `entry`, a `path`, or neither for written texts."""

    entry: PluginInfo | None = None
    path: Path | None = None


def locate(data: Data, manifest: Manifest) -> DataSource:
    _check(data)
    if not data.name:
        return DataSource()
    registered = {entry.name: entry for entry in manifest.of_kind("dataset")}
    if data.name in registered:
        return DataSource(entry=registered[data.name])
    library = kept()
    if data.name in library:
        return DataSource(path=library[data.name])
    path = user_path(data.name)
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        pass
    except OSError as error:
        raise TutorError(f"Cannot read {path}: {error.strerror}.") from None
    else:
        return DataSource(path=path)
    if path.suffix or path.name != data.name:
        raise _no_file(path)
    raise manifest.missing(UnknownNameError("dataset", data.name, [*registered, *library]))


def step_corpus(step: Step, entry: PluginInfo) -> Data | None:
    """The separate corpus that a vectorizer is to learn from, if it names one."""
    name = step.options.get(entry.corpus_option)
    return Data(name) if name and isinstance(name, str) else None


def source_digest(data: Data, manifest: Manifest) -> str:
    """A digest of the documents as they are read, before any part or sample is taken."""
    source = locate(data, manifest)
    if source.entry:
        return digest(source.entry.name, source.entry.digest)
    if source.path is None:
        return digest(data.texts, data.labels)
    # The name decides the format, and appears in the notes.
    return digest(source.path.name, _contents_digest(source.path), data.reading)


def _no_file(path: Path) -> TutorError:
    try:
        folder = path.parent.absolute()
        neighbours = [each.name for each in folder.iterdir()]
    except (OSError, ValueError):
        folder, neighbours = path.parent, []
    error = UnknownNameError("file", path.name, neighbours, f"in {folder}")
    if error.suggestion:
        return error
    return TutorError(f"There is no file {path}.", "Check the path.", unknown=error.unknown)


def _contents_digest(path: Path) -> str:
    """The size is checked first, so that too much data is refused without being read."""
    try:
        if path.is_dir():
            # The reader's own list, so that the digest covers the files that the reader sees.
            return files_digest(path, files_with_status(path))
        check_bytes(path.stat().st_size)
    except TutorError as error:
        raise TutorError(f"Cannot read {path}: {error}") from None
    except OSError as error:
        raise TutorError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    return path_digest(path)


def _check(data: Data) -> None:
    if bool(data.name) == bool(data.texts):
        raise TutorError("Give either a dataset's name or a file, or else some texts.")
    if data.labels and len(data.labels) != len(data.texts):
        raise TutorError(f"There are {len(data.texts)} texts but {len(data.labels)} labels.")
    if data.sample is not None and data.sample < 1:
        raise TutorError(f"A sample needs at least one document, not {data.sample}.")
    if data.part and not 0 <= data.part[0] < data.part[1] <= 1:
        raise TutorError(f"A part runs between two fractions, such as (0, 0.8), not {data.part}.")
