from pathlib import Path
from types import SimpleNamespace

import pytest

from support.lessons import TOY, predict_block, write_lesson

GATED = '''
from tutor import Technique, hookimpl


def gated(text: str) -> str:
    """Lowercase, once the gate opens."""
    import os, pathlib, time

    while (state := pathlib.Path(GATE).read_text()) != "open":
        if state == "crash":
            os._exit(3)
        time.sleep(0.05)
    return text.lower()


@hookimpl
def register_techniques():
    return [Technique(gated, "text")]
'''


@pytest.fixture(autouse=True)
def _small_course(monkeypatch):
    """Two short lessons stand in for the course, so that editing it changes no screen here."""
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(Path(__file__).parent / "site"))


@pytest.fixture
def gated(tmp_path):
    """A lesson whose step hangs, crashes its worker or works, as the file `gate` says."""
    gate, plugin = tmp_path / "gate", tmp_path / "gated.py"
    gate.write_text("hang")
    plugin.write_text(GATED.replace("GATE", repr(str(gate))))
    lesson = write_lesson(tmp_path, predict_block(TOY.replace("lowercase", "gated")))
    return SimpleNamespace(gate=gate, plugin=plugin, lesson=lesson)
