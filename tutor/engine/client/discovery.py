"""Gets the manifest: from the cache while nothing has changed, and otherwise from a worker."""

import os
import site
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from tutor.engine.cache import Cache
from tutor.engine.digest import digest, stamp
from tutor.engine.model.manifest import Manifest
from tutor.errors import TutorError

OnMiss = Callable[[], object]
"""Called before the wait for a new manifest."""


def is_current(manifest: Manifest) -> bool:
    return all(stamp(path) == known for path, known in manifest.stamps.items())


def load_manifest(
    files: Sequence[Path], cache: Cache, fresh: bool = False, on_miss: OnMiss = lambda: None
) -> Manifest:
    for file in files:
        if not (file.is_file() or file.is_dir()):
            raise TutorError(
                f"There is no plugin file {file}. --plugin takes a Python file, "
                "a package's folder or a folder of lessons."
            )
    key = manifest_key(files)
    if not fresh and (manifest := stored_manifest(key, cache)):
        return manifest
    on_miss()
    manifest = _describe(_names(files))
    cache.put(key, msgspec.json.encode(manifest))
    return manifest


def manifest_key(files: Sequence[Path]) -> str:
    """The same for every user of an install, unless they have packages of their own."""
    own = os.environ.get("PYTHONPATH"), site.USER_SITE in sys.path and site.USER_SITE
    install = os.path.realpath(sys.prefix), sys.version, os.path.realpath(__file__)
    return "manifest-" + digest(install, own, _names(files))


def stored_manifest(key: str, cache: Cache) -> Manifest | None:
    for stored in cache.copies(key):
        with suppress(msgspec.DecodeError):  # Written by another version of the tutor.
            if is_current(manifest := msgspec.json.decode(stored, type=Manifest)):
                return manifest
    return None


def _names(files: Sequence[Path]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(file.resolve()) for file in files))


def _describe(files: tuple[str, ...]) -> Manifest:
    from tutor.engine.client.process import PluginFaultError, WorkerProcess
    from tutor.engine.model.protocol import Describe, Described

    broken: dict[str, str] = {}
    while True:
        worker = WorkerProcess()
        try:
            reply, _ = worker.ask(Describe(files, broken))
        except PluginFaultError as fault:
            broken |= dict.fromkeys(fault.plugins, fault.what)
        else:
            assert isinstance(reply, Described)
            return reply.manifest
        finally:
            worker.close()
