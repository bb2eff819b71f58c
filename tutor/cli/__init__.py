"""The `text-tutor` command. A subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tutor.cli import streams
from tutor.cli.parser import build_parser, command_first, command_module
from tutor.errors import TutorError, system_errors_explained
from tutor.safe import printable

NEEDS_WSL = "On Windows, run it inside WSL. To set that up, type: wsl --install"
_WITH_KEPT_STEPS = (
    *("learn", "lab", "plugins", "matrix", "compare", "score", "sweep", "ablate"),
    *("rank", "tune", "mistakes", "label"),
)
"""The commands that load a learner's kept steps. `warm` must not: it writes for everyone."""


def _run(args: argparse.Namespace) -> int:
    """Runs the command, and tells of a fault in any --plugin, even one that was not used."""
    try:
        status: int = command_module(args.command).run(args)
    except TutorError as error:
        _warn_of_plugins(args.plugin, told=error.problems)
        raise
    lists_faults = args.command == "check" or (args.command == "plugins" and not args.name)
    if not lists_faults:
        _warn_of_plugins(args.plugin)
    return status


def _warn_of_plugins(plugins: Sequence[Path], told: Sequence[str] = ()) -> None:
    if plugins:
        from tutor.engine.client.scheduler import Engine

        for message in Engine(plugins).manifest().given_problems():
            if message not in told:
                print(f"text-tutor: {printable(message)}", file=sys.stderr)


def _obey(argv: Sequence[str]) -> int:
    arguments = command_first(list(argv))
    args = build_parser(arguments[:1]).parse_args(arguments)
    if args.version:
        from importlib.metadata import version

        print("text-tutor", version("text-tutor"))
        return 0
    if args.command in _WITH_KEPT_STEPS:
        from tutor.settings import kept_plugins_dir

        args.plugin += sorted(kept_plugins_dir().glob("*.py"))
    return _run(args)


def _refuse(message: str) -> int:
    print(f"text-tutor: {printable(message, newlines=True)}", file=sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    # This comes before any command is imported, since they need modules that Windows lacks.
    if sys.platform == "win32":
        return _refuse(NEEDS_WSL)
    if "_ARGCOMPLETE" in os.environ:  # The shell has called, because Tab was pressed.
        from tutor.cli.suggestions import complete

        complete()
    streams.prepare()
    try:
        try:
            with system_errors_explained():
                return _obey(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except TutorError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return 130
    except streams.OutputError as error:
        # It is not an error when a reader such as `head` has seen enough.
        return 141 if error.reader_left else _refuse(str(error))
