"""Opens a file in the editor that the user has chosen."""

import os
import shlex
import shutil
import subprocess

from tutor.errors import TutorError

_FIX = "Name your editor in the variable EDITOR, as in: export EDITOR=nano"


def editor_command(path: str) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        words = shlex.split(chosen) or ["nano" if shutil.which("nano") else "vi"]
    except ValueError:
        words = [chosen]
    if not shutil.which(words[0]):
        raise TutorError(f"The editor '{words[0]}' was not found. Your code is in {path}.", _FIX)
    return [*words, path]


def run_editor(command: list[str]) -> str:
    """Waits until the editor ends. Gives what went wrong, if anything did."""
    try:
        status = subprocess.call(command)
    except OSError as error:
        return f"Cannot start {command[0]}: {error.strerror}. {_FIX}"
    return f"{command[0]} ended with the status {status}." if status else ""
