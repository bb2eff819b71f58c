from pathlib import Path

from tutor import check_plugin


def test_it_passes_the_conformance_kit():
    check_plugin(Path(__file__).parents[1])
