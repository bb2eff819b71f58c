"""Reads the command line. Only the module of the command that is named gets imported."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from tutor.errors import UnknownNameError
from tutor.files import user_path

# Named here, so that `--help` imports none of them.
COMMANDS = {
    "learn": "play a lesson (the default: go on where you left off)",
    "review": "meet concepts again, on new experiments",
    "exercise": "write Python in your own editor, and have it checked",
    "progress": "see, export or import what you have learned",
    "submit": "hand your progress to your class's teacher",
    "lab": "ask your own question, on any data",
    "matrix": "show the matrix that a pipeline makes",
    "compare": "run one experiment: two pipelines on the same splits",
    "score": "score one pipeline, or have it label a sentence",
    "mistakes": "list the documents that a pipeline gets wrong, and why",
    "label": "train a pipeline, and label a new file",
    "sweep": "vary one option or the training fraction, and see the curve",
    "ablate": "leave out each step of a pipeline in turn",
    "rank": "put many pipelines or models in order, on the same splits",
    "tune": "search for the best pipeline, and test it once",
    "lessons": "list the lessons",
    "plugins": "list the techniques, vectorizers and models",
    "datasets": "list, add or export datasets",
    "download": "fetch a pretrained model, or list them",
    "check": "run lessons and plugins, and check them",
    "new": "start a plugin or a lesson",
    "site": "set up a folder for a class",
    "report": "summarise a class's progress, or watch it live",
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
    "mistakes",
    "label",
    "sweep",
    "ablate",
    "rank",
    "tune",
    "check",
    "warm",
)
"""The commands that take --recompute."""


def command_module(command: str) -> ModuleType:
    return import_module(f"tutor.cli.commands.{command}")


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
    command_module(command).configure(parser)
    add_plugin_argument(parser)
    if command in _COMPUTING:
        parser.add_argument(
            "--recompute", action="store_true", help="compute again, whatever is cached"
        )


def add_plugin_argument(parser: argparse.ArgumentParser, dest: str = "plugin") -> None:
    parser.add_argument(
        "--plugin",
        dest=dest,
        action="append",
        default=[],
        type=user_path,
        metavar="FILE",
        help="also load this plugin file, package folder or folder of lessons",
    )


def command_first(arguments: list[str]) -> list[str]:
    """Allow `--plugin` and `--profile` before the command, and make `learn` the default."""
    leading: list[str] = []
    while arguments and arguments[0].partition("=")[0] == "--plugin":
        width = 1 if "=" in arguments[0] else 2
        leading, arguments = leading + arguments[:width], arguments[width:]
    match arguments:
        case ["--profile", name, command, *rest] if command in COMMANDS:
            arguments = [command, "--profile", name, *rest]
    if arguments and arguments[0] in ("-h", "--help", "--version"):
        return arguments
    if not arguments or arguments[0].startswith("-"):
        arguments = ["learn", *arguments]
    if arguments[0] not in COMMANDS:
        raise UnknownNameError("command", arguments[0], COMMANDS)
    return [arguments[0], *leading, *arguments[1:]]
