"""Text is measured and cut as Textual draws it."""

import pytest
from textual.content import Content

from tutor.ui.render.text import ASCII_GLYPHS, Span, cells, clip, pad, wrap

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
CHARACTERS = ["漢", "e\u0301", FAMILY, "\u2764\ufe0f", "\U0001f44d\U0001f3fd", "कि"]


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize("width", [3, 4, 20])
def test_padded_text_is_as_wide_as_asked_and_no_character_is_cut(character, width):
    text = character * 5
    assert Content(pad(text, width)).cell_length == width
    assert clip(text, width).replace(character, "") in ("", "…")


@pytest.mark.parametrize(("word", "width"), [("किताब", 5), ("अच्छी", 4), ("புத்தகம்", 6), ("ที่", 1)])
def test_a_vowel_sign_beside_its_letter_has_a_cell_as_in_the_terminal(word, width):
    assert cells(word) == Content(word).cell_length == width


def test_a_run_of_vowel_signs_wider_than_the_line_is_still_wrapped():
    text = "क" + "ि" * 9
    lines = wrap([Span(text)], 4)
    assert "".join(span.text for line in lines for span in line) == text
    assert max(sum(cells(span.text) for span in line) for line in lines) <= 4


def test_the_glyphs_that_skip_the_library_are_measured_as_it_would():
    glyphs = "".join(map(chr, ASCII_GLYPHS))
    assert cells(glyphs) == Content(glyphs).cell_length


def test_wrapping_keeps_a_joined_emoji_whole():
    assert wrap([Span(FAMILY * 3)], 4) == [[Span(FAMILY * 2)], [Span(FAMILY)]]
