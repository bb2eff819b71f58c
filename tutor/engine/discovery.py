"""Gets the manifest: from the cache while nothing has changed, and otherwise from a worker."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tutor.engine.cache import Cache
from tutor.engine.digest import digest, stamp
from tutor.engine.manifest import Manifest
from tutor.errors import TutorError


def is_current(manifest: Manifest) -> bool:
    return all(stamp(Path(path)) == known for path, known in manifest.stamps.items())


def load_manifest(files: Sequence[Path], cache: Cache, fresh: bool = False) -> Manifest:
    for file in files:
        if not (file.is_file() or file.is_dir()):
            raise TutorError(
                f"There is no plugin file {file}. --plugin takes a Python file, "
                "a package's folder or a folder of lessons."
            )
    names = tuple(dict.fromkeys(str(file.resolve()) for file in files))
    key = "manifest-" + digest(sys.executable, __file__, os.environ.get("PYTHONPATH"), names)
    if not fresh and (stored := cache.get(key)):
        try:
            manifest = msgspec.json.decode(stored, type=Manifest)
            if is_current(manifest):
                return manifest
        except msgspec.DecodeError:
            pass  # Written by another version of the tutor.
    manifest = _describe(names)
    cache.put(key, msgspec.json.encode(manifest))
    return manifest


def _describe(files: tuple[str, ...]) -> Manifest:
    from tutor.engine.process import PluginFaultError, WorkerProcess
    from tutor.engine.protocol import Describe, Described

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
