"""The install: versions, bytecode and plugins."""

import os
import platform
import shlex
import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from tutor.cli.checkup import Finding
from tutor.cli.checkup.access import can_write, closed_to_others
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.manifest import STEP_KINDS
from tutor.files import PACKAGE_FOLDER
from tutor.settings import site_dir
from tutor.ui.render.plugins import origin
from tutor.wording import counted

DISTRIBUTIONS = ("text-tutor", "scikit-learn", "nltk", "numpy", "scipy", "textual")
PACKAGES = ("tutor", "textual", "rich", "sklearn", "scipy", "nltk")


def versions() -> Iterator[Finding]:
    found = [f"Python {platform.python_version()}"]
    for name in DISTRIBUTIONS:
        try:
            found.append(f"{name} {metadata.version(name)}")
        except metadata.PackageNotFoundError:
            yield Finding("versions", f"{name} is missing.", "problem", "Install text-tutor again.")
    yield Finding("versions", ", ".join(found))


def install() -> Iterator[Finding]:
    closed = closed_to_others(Path(sys.executable)) or closed_to_others(PACKAGE_FOLDER)
    if closed and site_dir():
        yield Finding(
            "install",
            f"Other users cannot run this install, since {closed} is closed to them.",
            "warning",
            "For a class, install under /opt with the system's Python and with umask 022.",
        )
    else:
        yield Finding(
            "install",
            f"{PACKAGE_FOLDER}, {'writable' if can_write(PACKAGE_FOLDER) else 'read-only'}",
        )


def bytecode() -> Iterator[Finding]:
    lacking = [folder for folder in _package_folders() if not _is_compiled(folder)]
    if not lacking:
        yield Finding("bytecode", "compiled")
    elif not site_dir() and all(map(can_write, lacking)) and not sys.dont_write_bytecode:
        yield Finding("bytecode", "compiled as it is needed")
    else:
        packages = [
            each.parent if each.parent.name.endswith("-packages") else each for each in lacking
        ]
        command = [sys.executable, "-m", "compileall", "-q", *sorted({*map(str, packages)})]
        yield Finding(
            "bytecode",
            f"Missing for {', '.join(folder.name for folder in lacking)}. That slows every start "
            "for those who cannot write to the install.",
            "warning",
            "As the install's owner, run:",
            shlex.join(command),
        )


def plugins(engine: Engine) -> Iterator[Finding]:
    manifest = engine.manifest()
    counts = ", ".join(counted(len(manifest.of_kind(kind)), kind) for kind in STEP_KINDS)
    origins = sorted(set(map(origin, manifest.entries)))
    if origins:
        yield Finding("plugins", f"{counts}, from {', '.join(origins)}")
    else:
        yield Finding("plugins", "There are none.", "problem", "Install text-tutor again.")
    for each in manifest.problems:
        fix = f"Fix or remove {each.origin}."
        yield Finding(
            "plugins", each.message, "warning" if each.kind == "prints" else "problem", fix
        )


def _package_folders() -> Iterator[Path]:
    for spec in map(find_spec, PACKAGES):
        if spec and spec.origin:
            yield Path(spec.origin).parent


def _is_compiled(folder: Path) -> bool:
    """Whether nearly all is compiled. Some packages ship a few files that cannot be."""
    compiled = [os.access(cache_from_source(str(path)), os.R_OK) for path in folder.rglob("*.py")]
    return sum(compiled) >= 0.95 * len(compiled)
