"""Answers the shell's Tab key. argcomplete reads the line, and this module supplies the names."""

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress

from argcomplete.completers import BaseCompleter, FilesCompleter
from argcomplete.finders import CompletionFinder

from tutor.cli.parser import COMMANDS, add_arguments, add_plugin_argument, build_parser
from tutor.errors import TutorError
from tutor.safe import printable

_PATHS = {"FILE", "PATH", "FOLDER", "DIR", "DATA", "LESSON"}


def complete() -> None:
    """Sends the shell its suggestions, and ends the process."""
    parser = _parser_for(os.environ.get("COMP_LINE", "").split()[1:])
    CompletionFinder()(parser, always_complete_options=False, default_completer=_Names())


def _parser_for(words: list[str]) -> argparse.ArgumentParser:
    commands = [word for word in words if word in COMMANDS]
    if words and words[0].startswith("-") and not commands:
        # Options with no command are those of `learn`, the default.
        parser = argparse.ArgumentParser()
        parser.add_argument("--version", action="store_true")
        add_arguments(parser, "learn")
    else:
        parser = build_parser(commands)
        add_plugin_argument(parser)
    return parser


class _Names(BaseCompleter):
    """Completes any argument that has no fixed choices."""

    def __call__(
        self, *, prefix: str, action: argparse.Action, parser: argparse.ArgumentParser, **_: object
    ) -> list[str]:
        kinds = _kinds(action, parser)
        names: list[str] = []
        with suppress(TutorError):
            names += _names(kinds)
        if kinds & _PATHS:
            names += FilesCompleter()(prefix)
        return sorted({name for name in names if printable(name) == name})


def _kinds(action: argparse.Action, parser: argparse.ArgumentParser) -> set[str]:
    """What an argument takes. For most, the name and the placeholder in the help say it."""
    if action.option_strings == ["--plugin"]:
        return {"FILE"}
    if (parser.prog, action.dest) == ("text-tutor plugins", "name"):
        return {"PLUGIN"}
    if (parser.prog, action.dest) == ("text-tutor datasets remove", "name"):
        return {"DATA_NAME"}
    return {action.dest.upper(), *str(action.metavar).split("|")}


def _names(kinds: set[str]) -> Iterator[str]:
    from tutor.course.format.catalogue import Catalogue, short_name
    from tutor.course.progress.journal import profiles
    from tutor.data.library.kept import kept
    from tutor.engine.client.scheduler import Engine
    from tutor.engine.model.manifest import STEP_KINDS

    # Any --plugin on the line is left out: the Tab key must not run a file.
    manifest = Engine().manifest
    if kinds & {"LESSON", "CONCEPT"}:
        for item in Catalogue(manifest()).items:
            yield item.header.id
            # Ids start with a zero, so `1a` is not the start of one.
            if item.number is None and (name := short_name(item.header.id)):
                yield name
            if "CONCEPT" in kinds:
                yield from item.header.concepts
    if "DATA" in kinds:
        yield from (entry.name for entry in manifest().of_kind("dataset"))
    if kinds & {"DATA", "DATA_NAME"}:
        yield from kept()
    if "DOWNLOAD" in kinds:
        yield from (each.name for each in manifest().downloads)
    if "MODEL" in kinds:
        yield from (entry.name for entry in manifest().of_kind("model"))
    if kinds & {"PLUGIN", "PIPELINE", "A", "B"}:
        yield from (entry.name for entry in manifest().of_kind(*STEP_KINDS))
    if "PROFILE" in kinds:
        yield from profiles()
