"""The full-screen app, built on Textual."""

from tutor.ui.render.terminal import count_spacing_marks

count_spacing_marks()
