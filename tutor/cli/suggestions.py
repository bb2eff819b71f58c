"""What may come next on a command line, read off the commands' own parsers."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tutor.cli import COMMANDS, build_parser, command_first
from tutor.errors import TutorError

_PATHS = {"FILE", "PATH", "FOLDER", "DIR", "DATA", "LESSON"}


def suggest(line: str) -> tuple[list[str], bool]:
    """The words that complete the line's last one, and whether a file's name would too."""
    *before, word = _split(line)[1:] or [""]
    if not before:
        first = [*COMMANDS, "--help", "--version", *_options(_parser("learn"))]
        return _matching(first if word else list(COMMANDS), word), False
    option, equals, value = word.partition("=")
    if word.startswith("--") and equals:
        before, word = [*before, option], value
    try:
        command, *given = command_first(before)
    except TutorError:
        return [], False
    if command not in COMMANDS:
        return [], False
    parser, action, is_value = _follow(_parser(command), given)
    if not is_value and (word.startswith("-") or action is None):
        return _matching(_options(parser), word), False
    assert action
    if action.choices:
        return _matching([*map(str, action.choices)], word), False
    # An argument's name, and how the help shows it, say what it takes.
    kinds = {action.dest.upper().replace("-", "_"), *str(action.metavar).split("|")}
    kinds |= {"PLUGIN"} if (command, action.dest) == ("plugins", "name") else set()
    kinds |= {"DATA_NAME"} if parser.prog.endswith("datasets remove") else set()
    kinds -= {"PLUGIN"} if action.option_strings == ["--plugin"] else set()
    names: list[str] = []
    with suppress(TutorError):
        names += _names(kinds)
    return _matching(names, word), action.type is Path or bool(kinds & _PATHS)


def _split(line: str) -> list[str]:
    """The words, of which the last may be empty, or still inside its quotes."""
    for closing in ("", '"', "'"):
        with suppress(ValueError):
            *words, last = shlex.split(f"{line}_{closing}")
            return [*words, last[:-1]]
    return []


def _parser(command: str) -> argparse.ArgumentParser:
    found: argparse.ArgumentParser = next(
        action.choices[command]
        for action in build_parser([command])._actions
        if isinstance(action, argparse._SubParsersAction)
    )
    return found


def _follow(
    parser: argparse.ArgumentParser, given: list[str]
) -> tuple[argparse.ArgumentParser, argparse.Action | None, bool]:
    """The parser in force, the argument that the next word is for, and whether it is an option."""
    positionals = parser._get_positional_actions()
    option: argparse.Action | None = None
    for index, word in enumerate(given):
        if option:
            option = None
        elif word.startswith("-") and word != "-":
            found = parser._option_string_actions.get(word)
            option = found if found and found.nargs != 0 else None
        elif positionals and isinstance(first := positionals[0], argparse._SubParsersAction):
            if word in first.choices:
                return _follow(first.choices[word], given[index + 1 :])
        elif positionals and positionals[0].nargs not in ("*", "+"):
            positionals.pop(0)
    return parser, option or next(iter(positionals), None), option is not None


def _options(parser: argparse.ArgumentParser) -> list[str]:
    shown = [action for action in parser._actions if action.help != argparse.SUPPRESS]
    return [name for action in shown for name in action.option_strings if name.startswith("--")]


def _names(kinds: set[str]) -> Iterator[str]:
    from tutor.course.format.catalogue import Catalogue
    from tutor.course.progress.journal import profiles
    from tutor.data.library.kept import kept
    from tutor.engine.client.scheduler import Engine
    from tutor.engine.model.manifest import STEP_KINDS

    # Any --plugin on the line is left out: the Tab key must not run a file.
    manifest = Engine().manifest
    if kinds & {"LESSON", "CONCEPT"}:
        for item in Catalogue(manifest()).items:
            yield item.header.id
            yield from item.header.concepts if "CONCEPT" in kinds else ()
    if "DATA" in kinds:
        yield from (entry.name for entry in manifest().of_kind("dataset"))
    if kinds & {"DATA", "DATA_NAME"}:
        yield from kept()
    if "MODEL" in kinds:
        yield from (entry.name for entry in manifest().of_kind("model"))
    if kinds & {"PLUGIN", "PIPELINE", "A", "B"}:
        yield from (entry.name for entry in manifest().of_kind(*STEP_KINDS))
    if "PROFILE" in kinds:
        yield from profiles()


def _matching(names: list[str], start: str) -> list[str]:
    return sorted({name for name in names if name.startswith(start)})
