"""The `text-tutor` command. A subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tutor.cli import streams
from tutor.errors import TutorError, UnknownNameError, system_errors_explained
from tutor.files import user_path
from tutor.safe import printable

NEEDS_WSL = "On Windows, run it inside WSL. To set that up, type: wsl --install"
# Named here, so that `--help` imports none of them.
COMMANDS = {
    "learn": "play a lesson (the default: go on where you left off)",
    "review": "meet concepts again, on new experiments",
    "progress": "see, export or import what you have learned",
    "lab": "ask your own question, on any data",
    "matrix": "show the matrix that a pipeline makes",
    "compare": "run one experiment: two pipelines on the same splits",
    "score": "score one pipeline, or have it label a sentence",
    "sweep": "vary one option or the training fraction, and see the curve",
    "ablate": "leave out each step of a pipeline in turn",
    "lessons": "list the lessons",
    "plugins": "list the techniques, vectorizers and models",
    "datasets": "list, add or export datasets",
    "check": "run lessons and plugins, and check them",
    "new": "start a plugin or a lesson",
    "report": "summarise a class's exported progress",
    "warm": "compute every lesson into the cache",
    "cache": "show or clear the personal cache",
    "doctor": "look for problems with this install and terminal",
    "completion": "print a shell completion script",
}
_COMPUTING = (
    "learn",
    "review",
    "lab",
    "matrix",
    "compare",
    "score",
    "sweep",
    "ablate",
    "check",
    "warm",
)
"""The commands that take --recompute."""


def build_parser(configured: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the arguments of the `configured` commands filled in."""
    parser = argparse.ArgumentParser(
        prog="text-tutor",
        description="Learn how text becomes features: predict, compute, reveal.",
        epilog="Run text-tutor COMMAND --help for a command's options.",
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in configured:
            add_arguments(command, name)
    return parser


def add_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    import_module(f"{__name__}.commands.{command}").configure(parser)
    add_plugin_argument(parser)
    if command in _COMPUTING:
        parser.add_argument(
            "--recompute", action="store_true", help="compute again, whatever is cached"
        )


def add_plugin_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        type=user_path,
        metavar="FILE",
        help="also load this plugin file, package folder or folder of lessons",
    )


def command_first(arguments: list[str]) -> list[str]:
    """Allow `--plugin FILE` before the command, and make `learn` the default."""
    leading: list[str] = []
    while arguments and arguments[0].partition("=")[0] == "--plugin":
        width = 1 if "=" in arguments[0] else 2
        leading, arguments = leading + arguments[:width], arguments[width:]
    if arguments and arguments[0] in ("-h", "--help", "--version"):
        return arguments
    if not arguments or arguments[0].startswith("-"):
        arguments = ["learn", *arguments]
    if arguments[0] not in COMMANDS:
        raise UnknownNameError("command", arguments[0], COMMANDS)
    return [arguments[0], *leading, *arguments[1:]]


def _run(args: argparse.Namespace) -> int:
    """Runs the command, and tells of a fault in any --plugin, even one that was not used."""
    try:
        status: int = import_module(f"{__name__}.commands.{args.command}").run(args)
    except TutorError as error:
        _warn_of_plugins(args.plugin, told=error.problems)
        raise
    # These two report every such fault themselves.
    if not (args.command == "plugins" and not args.name) and args.command != "check":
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
        # A reader that has seen enough, as `head` does, is no fault.
        return 141 if error.reader_left else _refuse(str(error))
