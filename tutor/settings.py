"""Where things are kept, and the limits that a site or a learner can set.

A setting comes from the variable `TEXT_TUTOR_<NAME>`, or else from `settings.toml` in the user's
configuration folder, the install's `etc/text-tutor` or the machine's configuration folder.
"""

import os
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs

from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path

APP = "text-tutor"
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
_Count = Annotated[int, msgspec.Meta(ge=0)]


class Settings(msgspec.Struct, frozen=True):
    site: str = ""
    """The teacher's folder: datasets, lessons, a playlist and a shared cache."""
    models: str = ""
    """The folder of pretrained models, if not `models` in the data folder."""
    cache_mb: _Amount = 200
    """The size cap of the personal cache."""
    processes: _Count = 4
    """The most processes that one job computes in."""
    memory_mb: _Amount = 0
    """The most memory that one job may use; 0 goes by the machine's size."""
    turns: _Count = 0
    """How many jobs run at once on the whole machine; 0 goes by its cores and memory."""
    queue: str = ""
    """A local folder that everyone can write to, in which the turns are agreed."""
    wait_seconds: _Amount = 120
    """How long the first in the queue waits for a turn before going ahead without one."""
    idle_seconds: _Amount = 60
    """How long a worker with nothing to do stays alive."""
    patience_seconds: _Amount = 60
    """How long a plugin may go without any progress before it counts as hung."""


def settings_files() -> list[Path]:
    """The files that are read, the most binding last."""
    folders = (
        platformdirs.site_config_path(APP),
        Path(sys.prefix, "etc", APP),
        platformdirs.user_config_path(APP),
    )
    return [folder / "settings.toml" for folder in folders]


@cache
def _read(path: Path) -> dict[str, object]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise TutorError(f"Cannot read the settings in {path}: {error}") from None
    for name in values.keys() - Settings.__struct_fields__:
        raise UnknownNameError("setting", name, Settings.__struct_fields__, f"in {path}")
    return values


def settings() -> Settings:
    values: dict[str, object] = {}
    for path in settings_files():
        values |= _read(path)
    for name in Settings.__struct_fields__:
        if value := os.environ.get(f"TEXT_TUTOR_{name.upper()}"):
            values[name] = value
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise TutorError(f"A TEXT_TUTOR_ variable or settings.toml is wrong: {error}") from None


def data_dir() -> Path:
    """Progress, history and added datasets: what must never be lost."""
    return platformdirs.user_data_path(APP)


def kept_plugins_dir() -> Path:
    """The steps that the learner wrote in exercises, and kept."""
    return data_dir() / "plugins"


def cache_dir() -> Path:
    """What can be computed again."""
    return platformdirs.user_cache_path(APP)


def models_dir() -> Path:
    """The pretrained models that this user has downloaded."""
    chosen = settings().models
    return user_path(chosen).absolute() if chosen else data_dir() / "models"


def site_models_dir() -> Path | None:
    site = site_dir()
    return site / "models" if site else None


def site_dir() -> Path | None:
    return _site_path(settings().site)


def site_for_everyone() -> Path | None:
    """The site of an account that has no setting of its own."""
    machine, install, _ = map(_read, settings_files())
    return _site_path(str((machine | install).get("site", "")))


def _site_path(site: str) -> Path | None:
    # Lessons name their data by paths under it, and so it must be spelt alike for everyone.
    return Path(os.path.realpath(user_path(site))) if site else None


def shared_cache_dir() -> Path | None:
    """What `text-tutor warm` has computed for everyone."""
    site = site_dir()
    return site / "cache" if site else None
