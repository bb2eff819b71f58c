import gc
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from support import ROOT
from support.terminal import COMMAND

# The oracles fit small models, which more BLAS threads only slow down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# Hypothesis also draws on constants in whichever modules are loaded, which varies between runs.
providers._get_local_constants = lambda: providers._local_constants

MODELS = os.environ.get("TEXT_TUTOR_MODELS", "")

# With Python's usual settings, tests of the app spend nearly half their time collecting garbage.
gc.set_threshold(50_000)

# A run in the background or under nohup ignores these, and so would each tutor that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def models_folder():
    if not MODELS:
        pytest.skip("set TEXT_TUTOR_MODELS, and run: text-tutor download minilm gpt2 xlm-r")
    return Path(MODELS)


@pytest.fixture
def pretrained(models_folder, monkeypatch):
    """The real models, in the folder that TEXT_TUTOR_MODELS names. No other test sees them."""
    from tutor.engine.pretrained import commands_for

    monkeypatch.setenv("TEXT_TUTOR_MODELS", str(models_folder))
    assert commands_for(["minilm", "gpt2", "xlm-r"]) == []
    return models_folder


@pytest.fixture
def whole_lesson(lesson, request):
    """For a test of a built-in `lesson`: its parts that need a download are played too."""
    if "\ndownloads = " in (ROOT / "lessons" / f"{lesson}.md").read_text():
        request.getfixturevalue("pretrained")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """No test touches the real home. Tests share one cache, unless they ask for `empty_cache`.

    It starts as a copy of the folder WARM_CACHE, if that is set.
    """
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TEXT_TUTOR_")]:
            patch.delenv(name)
        for name in ("CACHE", "CONFIG", "DATA"):
            patch.setenv(f"XDG_{name}_HOME", str(tmp_path_factory.mktemp(name.lower())))
        if warm := os.environ.get("WARM_CACHE"):
            shutil.copytree(warm, Path(os.environ["XDG_CACHE_HOME"], "text-tutor"))
            patch.setenv("TEXT_TUTOR_CACHE_MB", "4000")  # So that none of it is thrown out.
        patch.setenv("TEXT_TUTOR_QUEUE", str(tmp_path_factory.mktemp("queue")))
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.setenv("TERM", "xterm-256color")
        patch.delenv("NO_COLOR", raising=False)
        patch.setenv("PYTHONWARNINGS", "error::FutureWarning")
        yield


@pytest.fixture(autouse=True)
def _new_learner(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def empty_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.delenv("TEXT_TUTOR_CACHE_MB", raising=False)
    return folder / "text-tutor"


@pytest.fixture
def one_process(monkeypatch):
    """For tests of many results. Other tests keep the cores busy, so a fork would only add work."""
    monkeypatch.setenv("TEXT_TUTOR_PROCESSES", "1")


@pytest.fixture(scope="session")
def engine(_private_folders):
    """One real engine, whose worker has scikit-learn imported already: use it where you can."""
    from tutor.engine.client.scheduler import Engine

    with Engine() as shared:
        yield shared


@pytest.fixture(scope="session")
def examiner(engine):
    from tutor.course.judging.examiner import Examiner

    with Examiner(engine) as shared:
        yield shared


@pytest.fixture
def cli():
    """Runs the real command, and checks its exit status and that it printed no traceback."""

    def run(*arguments, status=0, stdin="", **options):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
