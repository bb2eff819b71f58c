"""Adds a dataset to the library or removes one, and never loses another by it."""

import re
from collections.abc import Collection
from pathlib import Path

from tutor import files
from tutor.api import Corpus
from tutor.data.library.kept import kept_in, own_folder, site_folder
from tutor.data.reading.formats import stored
from tutor.data.reading.names import STORED_SUFFIX, plain_name, shown
from tutor.errors import Setting, TutorError, UnknownNameError

_RENAME = ("Give another with ", Setting("name"))


def name_for(source: Path) -> str:
    stem = plain_name(source.resolve().name).stem
    return re.sub(r"[^\w-]+", "_", stem).strip("_-").lower()[:60]


def _folder(site: bool) -> Path:
    folder = site_folder() if site else own_folder()
    if folder is None:
        raise TutorError(
            "There is no site folder. Set TEXT_TUTOR_SITE, or `site` in settings.toml."
        )
    return folder


def _check_ours(path: Path) -> None:
    """Only a copy that this release could have made may be replaced or deleted."""
    if not stored.is_stored(path):
        raise TutorError(
            f"{path} was put there by hand and may be the only copy. Move or delete it yourself."
        )
    try:
        stored.read_header(path)
    except stored.NewerDatasetError as error:
        raise TutorError(f"Cannot change {path}: {error}") from None
    except OSError as error:
        raise TutorError(f"Cannot change {path}: {error.strerror}.") from None
    except TutorError:
        pass  # It is damaged, and replacing or removing it is the fix.


def place_for(name: str, registered: Collection[str], *, site: bool, replace: bool) -> Path:
    """Where a dataset of this name would be kept. `registered` are the plugins' datasets."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name) or name.lower() == "readme":
        raise TutorError(
            f"'{name}' cannot name a dataset.",
            "Give ",
            Setting("name"),
            " up to 60 letters, digits, _ and -.",
        )
    if name in registered:
        raise TutorError(f"A plugin has a dataset called '{name}'.", *_RENAME, ".")
    folder = _folder(site)
    if name in kept_in(own_folder() if site else site_folder()) and name not in kept_in(folder):
        owner = "You have" if site else "The site has"
        raise TutorError(f"{owner} a dataset called '{name}'.", *_RENAME, ".")
    path = folder / f"{name}{STORED_SUFFIX}"
    if present := kept_in(folder).get(name, path if path.is_file() else None):
        if not replace:
            raise files.ExistsError(
                present,
                f"There is already a dataset called '{name}'.",
                *_RENAME,
                ", or add ",
                Setting("replace"),
                ".",
            )
        if stored.is_stored(present):
            _check_ours(present)
    return path


def add(corpus: Corpus, source: Path, path: Path, *, site: bool) -> None:
    """Keeps the corpus at the path from `place_for`: private, unless it is for the site."""
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.parent.chmod(0o755 if site else 0o700)
    except OSError as error:
        raise TutorError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
    parts = stored.encode(corpus, shown(source.resolve().name))
    files.write(path, parts, replace=True, access="public" if site else "private")


def remove(name: str, registered: Collection[str], *, site: bool) -> None:
    present = kept_in(_folder(site))
    if name not in present:
        if name in registered:
            raise TutorError(f"'{name}' comes with a plugin. Only added datasets can be removed.")
        if not site and name in kept_in(site_folder()):
            raise TutorError(f"'{name}' is the site's. Add --site to remove it for everybody.")
        raise UnknownNameError("added dataset", name, present)
    _check_ours(present[name])
    try:
        present[name].unlink()
    except OSError as error:
        raise TutorError(f"Cannot remove {present[name]}: {error.strerror}.") from None
