"""The checks that need a new Python process: importing a plugin, and running its exported code."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.engine.client.scheduler import Engine
from tutor.engine.digest import digest
from tutor.engine.export.program import script
from tutor.engine.inputs import job_key
from tutor.engine.model.manifest import PluginInfo
from tutor.engine.model.records import Experiment, Job
from tutor.engine.used import used_digest
from tutor.errors import TutorError
from tutor.settings import settings

IMPORT_SECONDS = 0.5
SCORE_TOLERANCE = 0.011
"""Two documents in two hundred, and the rounding of a printed score."""
_SCIKIT_LEARN = ("sklearn.feature_extraction.text", "sklearn.linear_model", "sklearn.pipeline")


def import_time(entry: PluginInfo, engine: Engine) -> str:
    """A vectorizer or a model may subclass scikit-learn's classes, so that import may be slow."""
    manifest = engine.manifest()

    def seconds(*libraries: str) -> float:
        roots = os.pathsep.join(manifest.roots)
        command = ["-m", "tutor.engine.worker.plugins.importing", entry.source, roots, *libraries]
        return float(_python(command, f"Importing {entry.name}").split()[-1])

    def measure() -> str:
        if (taken := seconds()) <= IMPORT_SECONDS:
            return f"{taken:.2f} s"
        if entry.kind in ("vectorizer", "model") and seconds(*_SCIKIT_LEARN) <= IMPORT_SECONDS:
            return f"{taken:.2f} s, for scikit-learn; import that later to spare a wait"
        raise TutorError(
            f"Importing {entry.name} takes {taken:.1f} s, and the limit is {IMPORT_SECONDS} s. "
            "Import libraries and read data inside the function that needs them."
        )

    return _once(engine, digest("import", entry.source, entry.digest, manifest.digest), measure)


def exports(experiment: Experiment, engine: Engine) -> str:
    """The exported program must run, and print the engine's figures."""
    source, job = script(engine, experiment), Job(experiment, ("a.features", "a.score"))
    result = engine.run(job)

    def compare() -> str:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "exported.py")).write_text(source, encoding="utf-8")
            printed = _python([str(path)], "The exported program")
        found = re.search(r"(?s)([\d,]+) features?\b.*?accuracy (\d\.\d+)", printed)
        if not found:
            raise TutorError(f"The exported program printed no result, but {printed[-200:]!r}.")
        gap = abs(float(found[2]) - result.value("a.score"))
        if found[1] != result.text("a.features") or gap > SCORE_TOLERANCE:
            raise TutorError(
                f"The exported program gives {found[1]} features and a score of {found[2]}, but "
                f"the tutor {result.text('a.features')} and {result.text('a.score')}. Does the "
                "step depend on hash(), on the order of a set, or on earlier calls?"
            )
        return f"{len(source.splitlines())} lines, the same figures"

    key = digest("export", source, job_key(job, engine.manifest()), used_digest(result.used))
    return _once(engine, key, compare)


def _once(engine: Engine, key: str, check: Callable[[], str]) -> str:
    """The remark of a check, which is not run again once it has passed."""
    if not engine.recompute and (stored := engine.cache.get(key)) is not None:
        return bytes(stored).decode()
    remark = check()
    engine.cache.put(key, remark.encode())
    return remark


def _python(arguments: Sequence[str], what: str) -> str:
    # The worker's hash seed is 0, so a step that depends on hash() gives other results here.
    environment = {"PYTHONHASHSEED": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            [sys.executable, "-P", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | environment,
            timeout=60 + settings().patience_seconds,
        )
    except subprocess.TimeoutExpired:
        raise TutorError(f"{what} hung, and was stopped.") from None
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise TutorError(f"{what} failed: {last}")
    return done.stdout
