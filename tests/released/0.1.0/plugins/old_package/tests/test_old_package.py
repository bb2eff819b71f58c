from pathlib import Path

from text_tutor_old_package.plugin import old_package
from tutor import check_plugin


def test_it_passes_the_conformance_kit():
    check_plugin(Path(__file__).parents[1])


def test_long_words_are_cut():
    assert old_package("connected") == "conne"
    assert old_package("connected", letters=3) == "con"
