"""Every dataset that has a name, described without reading its documents."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from tutor.data.library.kept import kept_in, own_folder, site_folder
from tutor.data.reading.formats import stored
from tutor.engine.model.manifest import Manifest
from tutor.errors import TutorError
from tutor.wording import counted

DatasetOrigin = Literal["plugin", "added", "site"]


class DatasetListing(Struct, frozen=True):
    name: str
    origin: DatasetOrigin
    summary: str
    authors: str = ""
    citation: str = ""
    terms: str = ""
    path: str = ""
    problem: str = ""
    """Why it cannot be used under this name."""


def _kept(name: str, origin: DatasetOrigin, path: Path, hidden: bool) -> DatasetListing:
    whose = "Your" if origin == "added" else "The site's"
    summary, problem = f"{whose} {path.name}.", ""
    try:
        if stored.is_stored(path):
            header = stored.read_header(path)
            summary = f"{whose} {counted(header.documents, 'document')}, from {header.source}."
    except (TutorError, OSError) as error:
        problem = f"Cannot be read: {error.strerror if isinstance(error, OSError) else error}"
    if hidden:
        problem = f"The name means the dataset listed earlier. For this one, give the path {path}"
    return DatasetListing(name, origin, summary, path=str(path), problem=problem)


def listings(manifest: Manifest) -> list[DatasetListing]:
    """Every dataset, in the order in which a name is looked up."""
    found = [
        DatasetListing(entry.name, "plugin", entry.summary, **entry.credit)
        for entry in manifest.of_kind("dataset")
    ]
    folders: dict[DatasetOrigin, Path | None] = {"added": own_folder(), "site": site_folder()}
    for origin, folder in folders.items():
        taken = {listing.name for listing in found}
        found += [
            _kept(name, origin, path, name in taken) for name, path in kept_in(folder).items()
        ]
    return found
