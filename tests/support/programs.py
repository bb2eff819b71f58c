"""Runs an exported program where only scikit-learn, NLTK and what they need can be imported."""

import re
import subprocess
import sys

from tutor.engine.export.program import save
from tutor.engine.model import studies

_ABSENT = ["tutor", "tutor_plugins", "msgspec", "pluggy", "zstandard"]
_RUNNER = (
    "import runpy, sys; sys.modules.update(dict.fromkeys(sys.argv[2:])); sys.argv[2:] = []; "
    "runpy.run_path(sys.argv[1], run_name='__main__')"
)


def run_program(path, status=0):
    absent = [name for name in _ABSENT if not (path.parent / "plugin_code" / name).is_dir()]
    command = [sys.executable, "-I", "-X", "utf8", "-W", "error", "-c", _RUNNER, str(path), *absent]
    done = subprocess.run(command, capture_output=True, text=True, cwd="/")
    assert done.returncode == status, done.stderr
    assert status or not done.stderr
    return done


def figure_lines(outcome, metric):
    """What a program must print for the engine's outcome, in any order."""
    for arm in outcome.arms:
        name = arm.name.upper()
        yield f"{name}: {arm.features:,} features"
        if arm.scores:
            each = " ".join(f"{score:.3f}" for score in arm.scores)
            splits = f" (on each split: {each})" if len(arm.scores) > 1 else ""
            yield f"{name}: {metric} {arm.score:.3f}{splits}"
        if arm.params:
            yield f"{name}: best of the grid {arm.params}".replace("[", "(").replace("]", ")")
    for verdict in outcome.verdicts:
        (low, high), winner = verdict.interval, verdict.winner
        found = "too close to call" if winner == "too_close" else f"{winner.upper()} scores higher"
        interval = f"95% interval {low:+.3f} to {high:+.3f}"
        yield f"{verdict.arm.upper()} - A: {verdict.gap:+.3f}, {interval}: {found}"


def assert_prints_figures(engine, study, path):
    study = studies.as_study(study)
    [outcome] = study.outcomes(engine.run(study.job(pictures=False)))
    expected = figure_lines(outcome, study.experiment.metric)
    output = run_program(path).stdout
    printed = [line for line in output.splitlines() if not re.match(r"Left out |\w+, class ", line)]

    def unsigned(lines):
        return sorted(line.replace("-0.000", "+0.000") for line in lines)

    assert unsigned(printed) == unsigned(expected)
    return output


def exported_output(engine, study, folder):
    """What the saved program prints, once its figures are known to be the engine's."""
    return assert_prints_figures(engine, study, save(engine, study, folder)[0])
