"""Finding data and places to save: datasets by name, and paths as they are typed."""

import math
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from tutor.data.library import keep
from tutor.data.reading.classes import with_classes
from tutor.data.reading.names import DATA_SUFFIXES, STORED_SUFFIX, is_hidden, plain_name
from tutor.data.reading.read import read_corpus
from tutor.engine.datasets import listings
from tutor.engine.locate import locate
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.lab.completion import Suggestion, matching


def _size(entry: os.DirEntry[str]) -> str:
    size = entry.stat().st_size
    return f"file, {size / 1e6:,.1f} MB" if size >= 1e5 else f"file, {math.ceil(size / 1000)} kB"


def _entries(folder: str, name: str, suffixes: Collection[str]) -> Iterator[Suggestion]:
    """Files first. One of another kind shows once its name has been started."""
    files, folders = [], [Suggestion("../", f"{folder}../", "the folder above", final=False)]
    with suppress(OSError, ValueError), os.scandir(user_path(folder or ".")) as listing:
        for entry in sorted(listing, key=lambda entry: entry.name.casefold()):
            if is_hidden(entry.name) and not name.startswith("."):
                continue
            path, kinds = folder + entry.name, (plain_name(entry.name), Path(entry.name))
            with suppress(OSError):
                if entry.is_dir():
                    folders.append(Suggestion(f"{entry.name}/", f"{path}/", "folder", final=False))
                elif any(each.suffix.lower() in suffixes for each in kinds) or (
                    name and entry.name.startswith(name)
                ):
                    files.append(Suggestion(entry.name, path, _size(entry)))
    yield from (*files, *folders)


def paths(text: str, suffixes: Collection[str]) -> tuple[Suggestion, ...]:
    folder, slash, name = text.rpartition("/")
    return matching(name, _entries(folder + slash, name, suffixes))


def sources(text: str, manifest: Manifest) -> tuple[Suggestion, ...]:
    """The files and folders that the text could be the start of, and the datasets."""
    found = paths(text, {*DATA_SUFFIXES, STORED_SUFFIX, ".zip"})
    if text.endswith("/"):
        return (Suggestion("./", text, "this folder, with a folder in it for each class"), *found)
    if "/" in text:
        return found
    named = (
        Suggestion(each.name, each.name, each.summary, f"{each.summary} {each.authors}")
        for each in listings(manifest)
        if not each.problem
    )
    home = Suggestion("~/", "~/", "your home folder", final=False)
    files = [each for each in found if each.final]
    folders = [each for each in found if not each.final]
    return matching(text, [*files, *named, *folders, home])


def is_file(data: Data, manifest: Manifest) -> bool:
    """Whether the data is named by its path, so that its columns may have to be chosen."""
    return locate(data, manifest).path == user_path(data.name)


def place_to_keep(name: str, manifest: Manifest) -> Path:
    registered = [entry.name for entry in manifest.of_kind("dataset")]
    try:
        return keep.place_for(name.strip(), registered, site=False, replace=False)
    except TutorError as error:
        raise TutorError(error.cause, "Give another, of letters, digits, _ and -.") from None


def kept_as(name: str, data: Data, manifest: Manifest) -> Data:
    """Keeps a copy of the data's file under a name. It reads the whole file."""
    place, source = place_to_keep(name, manifest), locate(data, manifest).path
    if source is None:
        raise TutorError("Only a file or a folder can be kept under a name.")
    keep.add(
        with_classes(read_corpus(source, **data.reading), data.classes), source, place, site=False
    )
    return Data(name.strip(), sample=data.sample)


def path_of(text: str) -> Path:
    if not text.strip() or "\0" in text:
        raise TutorError("Type the name of a file.")
    return user_path(text.strip())
