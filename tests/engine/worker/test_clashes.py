"""Plugins that claim one name."""

import pytest

from support.jobs import answer
from support.plugins import write_step
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError


@pytest.mark.slow
def test_three_plugins_of_one_name_are_not_called_two(tmp_path):
    files = [write_step(tmp_path, "stem", file=name) for name in ("one", "other")]
    said = r"3 plugins are named stem, from text-tutor, .*one.py and .*other.py, so none is used"
    with Engine(files) as engine, pytest.raises(TutorError, match=said):
        answer(engine, ["cats"], "stem | count", "a.features")
