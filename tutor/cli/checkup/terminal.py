"""The terminal and the locale."""

import os
import shutil
from collections.abc import Iterator

from tutor.cli.checkup import Finding
from tutor.ui.render.terminal import is_full_screen, is_vt, shows_unicode

COLUMNS, ROWS = 80, 24


def terminal() -> Iterator[Finding]:
    kind = os.environ.get("TERM") or "not set"
    columns, rows = shutil.get_terminal_size()
    colour = "no colour" if is_vt() or os.environ.get("NO_COLOR") else "colour"
    over = ", over SSH" if os.environ.get("SSH_CONNECTION") else ""
    detail = f"{kind}, {columns}x{rows}, {colour}{over}"
    if not is_full_screen():
        yield Finding(
            "terminal",
            f"No terminal that can move its cursor (TERM is {kind}), so lessons run in plain mode.",
            "warning",
            "For the full screen, use no pipe, connect with ssh -t, and set TERM=xterm-256color.",
        )
    elif columns < COLUMNS or rows < ROWS:
        fix = f"Make the window at least {COLUMNS}x{ROWS}, or pages will have to scroll."
        yield Finding("terminal", detail, "warning", fix)
    else:
        yield Finding("terminal", detail)


def locale() -> Iterator[Finding]:
    if shows_unicode():
        yield Finding("locale", "UTF-8")
    elif is_vt():
        yield Finding("locale", "ASCII, which is all that this terminal shows")
    else:
        fix = "If your terminal shows UTF-8: export LC_ALL=C.UTF-8"
        yield Finding("locale", "Not UTF-8, so pictures are drawn in ASCII.", "warning", fix)
