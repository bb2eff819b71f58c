"""The datasets kept under a name: the learner's own, and the teacher's in the site folder."""

from contextlib import suppress
from pathlib import Path

from tutor.data.reading.names import DATA_SUFFIXES, STORED_SUFFIX, is_hidden, plain_name
from tutor.settings import data_dir, site_dir


def own_folder() -> Path:
    return data_dir() / "datasets"


def site_folder() -> Path | None:
    site = site_dir()
    return site / "datasets" if site else None


def kept_in(folder: Path | None) -> dict[str, Path]:
    """Each data file under its stem, and each folder under its name."""
    found: dict[str, Path] = {}
    with suppress(OSError):
        for path in sorted(folder.iterdir()) if folder else ():
            name = plain_name(path.name)
            if is_hidden(path.name) or name.stem.lower() == "readme":
                continue
            if path.is_dir():
                found.setdefault(path.name, path)
            elif name.suffix == STORED_SUFFIX:
                found[name.stem] = path  # Its columns are chosen, so it goes before its source.
            elif name.suffix.lower() in DATA_SUFFIXES or path.suffix.lower() == ".zip":
                found.setdefault(name.stem, path)
    return found


def kept() -> dict[str, Path]:
    """A name that the learner has used keeps its meaning, whatever the teacher adds later."""
    return kept_in(site_folder()) | kept_in(own_folder())
