from tutor.course.template import escape
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Span, unstyled


def test_lists_hang_and_code_keeps_its_indent():
    text = "1. one two three four\n2. five\n\n```\nif a:\n    b\n```"
    assert unstyled(prose(text, 16)) == "1. one two three\n   four\n2. five\n\n  if a:\n      b"


def test_a_word_that_changes_style_is_not_broken_there():
    assert prose("some more *cat*s", 13) == [
        [Span("some more")],
        [Span("cat", "em"), Span("s")],
    ]


def test_without_styles_a_mentioned_word_keeps_its_marks():
    assert unstyled(prose("drop *not* with `stopwords`", 76, bare=True)).count("*not*") == 1


def test_escaped_values_come_back_as_they_were():
    text = "<NUM> [/] *a* _b_ &amp; `c` [x](y)"
    assert unstyled(prose(escape(text), 76)) == text
