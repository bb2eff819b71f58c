"""Finds the pretrained models that have been downloaded. Nothing here uses the network."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import msgspec

from tutor.engine.digest import path_digest
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.settings import models_dir, site_models_dir

RECEIPT = "download.json"
LIBRARIES = ("huggingface_hub", "onnxruntime", "tokenizers")
"""Those of the extra `embeddings`."""
_WITH_PIP = (sys.executable, "-m", "pip", "install")
_WITH_UV = ("uv", "pip", "install", "--python", sys.executable)
INSTALL = shlex.join([*(_WITH_PIP if find_spec("pip") else _WITH_UV), "text-tutor[embeddings]"])
"""It names this Python, as the user's path may lead to another. What uv makes has no pip."""
SAFE_ENDINGS = (".json", ".txt", ".onnx", ".safetensors")
"""Formats that hold only data. A pickle, such as a .bin or .pt file, can run code."""
_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


class Receipt(msgspec.Struct, frozen=True):
    """What a model's folder holds. It is written last, so a folder that has one is whole."""

    repository: str
    revision: str
    licence: str
    sizes: dict[str, int]
    """The bytes of each file."""


def is_name(text: str) -> bool:
    """Whether it can be a short name, or a name on the hub such as `owner/model`."""
    return bool(_NAME.fullmatch(text))


def folder_in(store: Path, name: str) -> Path:
    return store / name.replace("/", "--")


def receipt_in(folder: Path) -> Receipt | None:
    """None unless every file is there at its full size: copying a folder can stop halfway."""
    try:
        receipt = msgspec.json.decode((folder / RECEIPT).read_bytes(), type=Receipt)
        sizes = {name: (folder / name).stat().st_size for name in receipt.sizes}
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return receipt if sizes == receipt.sizes else None


def downloaded(name: str, files: Sequence[str] = ()) -> Path | None:
    """The model's folder. The site's copy comes first, as the shared cache was made with it."""
    if not is_name(name):
        return None
    for store in filter(None, (site_models_dir(), models_dir())):
        folder = folder_in(store, name)
        receipt = receipt_in(folder)
        if receipt and receipt.sizes.keys() >= set(files):
            return folder
    return None


def has_libraries() -> bool:
    return all(map(find_spec, LIBRARIES))


def commands_for(names: Sequence[str], *, for_site: bool = False) -> list[str]:
    """What to run before this user, or else the whole class, can use these models."""

    def is_there(name: str) -> bool:
        folder = downloaded(name)
        return folder is not None and (not for_site or folder.parent == site_models_dir())

    commands = [INSTALL] if names and not has_libraries() else []
    if missing := [name for name in dict.fromkeys(names) if not is_there(name)]:
        where = " --site" if for_site else ""
        commands.append(f"text-tutor download {' '.join(missing)}{where}")
    return commands


def is_own_path(text: str, files: Sequence[str]) -> bool:
    """Whether a user means a file or a folder of their own, and not a download."""
    return not is_name(text) or (not downloaded(text, files) and os.path.lexists(text))


class NotDownloadedError(TutorError):
    """A step's model, or the libraries that run it, are not on this machine."""


def model_path(step: str, text: str, files: Sequence[str], *, is_default: bool) -> Path:
    """What a step's option means. A default never means something in the working folder."""
    commands = [] if has_libraries() else [INSTALL]
    if not is_default and is_own_path(text, files):
        path: Path | None = _checked(step, user_path(text), files)
    elif (path := downloaded(text, files)) is None:
        only = f" --only {files[0]}" if "/" in text and len(files) == 1 else ""
        commands.append(f"text-tutor download {text}{only}")
        if other := downloaded(text):
            # The model is here, but without a file that this step needs. This says which.
            fix = f"If the model has that file, run: {commands[-1]}"
            _checked(step, other, files, fix if "/" in text else "Choose another model.")
    if commands or path is None:
        raise NotDownloadedError(
            f"{step} needs the pretrained model {text}, which is not ready on this machine.",
            f"Run: {' && '.join(commands)}",
        )
    return path


def _checked(step: str, path: Path, files: Sequence[str], fix: str = "Check the path.") -> Path:
    """A step that needs only one file may be given the file itself."""
    if len(files) == 1 and path.is_file():
        return path
    if not path.exists():
        raise TutorError(f"There is no file or folder {path}.", fix)
    for name in files:
        if not (path / name).is_file():
            raise TutorError(f"{step} needs the file {name}, and {path} does not hold it.", fix)
    return path


def model_version(path: Path) -> str:
    """Names the model, for keys and citations: by its revision if known, or else by its bytes."""
    receipt = receipt_in(path)
    if receipt and path.parent in (site_models_dir(), models_dir()):
        return f"{receipt.repository}@{receipt.revision}"
    # Outside the tutor's own folders, the files may have been edited since they were downloaded.
    origin = f"{receipt.repository}@{receipt.revision}" if receipt else path.name
    return f"{origin} (digest {path_digest(path)[:16]})"
