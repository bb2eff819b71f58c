"""Where the screens that draw their own rows find these."""

from tutor.ui.render.fitting import capped, fitted, note_lines

__all__ = ["capped", "fitted", "note_lines"]
