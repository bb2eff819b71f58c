"""The errors that a learner sees: a cause and a fix, never a traceback."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Setting(NamedTuple):
    """A setting that a fix names, such as `label_column`. Each face has its own word for it."""

    name: str


Spelling = Callable[[str], str]
"""Turns a setting's name into the word that one face uses for it."""


def as_option(name: str) -> str:
    """As the commands spell a setting."""
    return "--" + name.replace("_", "-")


def as_field(name: str) -> str:
    """As a lesson's file spells a setting."""
    return name


class Advice(str):
    """A note that names a setting. Notes are plain text to plugins and in stored datasets, so this
    is the text in the words of the commands. It keeps its parts for a face that has other words.
    """

    parts: tuple[str, str, str]

    @classmethod
    def naming(cls, before: str, setting: Setting, after: str) -> "Advice":
        advice = cls(before + as_option(setting.name) + after)
        advice.parts = before, setting.name, after
        return advice


class Unknown(NamedTuple):
    """A name that was not found, and the known name that is nearest, if any is near."""

    what: str
    name: str
    suggestion: str = ""


class ErrorFields(NamedTuple):
    """All that an error says, as plain data that can pass from one process to another."""

    cause: str
    fix: tuple[str | Setting, ...] = ()
    probe: str = ""
    unknown: Unknown | None = None

    def message(self, spell: Spelling = as_option) -> str:
        fix = "".join(spell(part.name) if isinstance(part, Setting) else part for part in self.fix)
        return f"{self.cause} {fix}" if fix else self.cause

    def error(self) -> "TutorError":
        return TutorError(self.cause, *self.fix, probe=self.probe, unknown=self.unknown)


class TutorError(Exception):
    """Bad input or a faulty plugin. `str` gives the whole message, in the words of the commands.

    The parts of `fix` are joined with nothing between them. A fix that names no setting, and that
    no face words in its own way, may simply be the end of `cause`.
    """

    def __init__(
        self,
        cause: object = "",
        *fix: str | Setting,
        probe: str = "",
        unknown: Unknown | None = None,
    ) -> None:
        super().__init__(cause, *fix)
        self.unknown = unknown
        self.probe = probe
        """The probe that was written wrongly, if that is the cause."""
        self.problems: tuple[str, ...] = ()
        """The faults of plugins that the message already tells of."""

    @property
    def cause(self) -> str:
        return str(self.args[0])

    @property
    def fix(self) -> tuple[str | Setting, ...]:
        return self.args[1:]

    def __str__(self) -> str:
        return self.message()

    def message(self, spell: Spelling = as_option) -> str:
        return self.fields().message(spell)

    def fields(self) -> ErrorFields:
        return ErrorFields(self.cause, self.fix, self.probe, self.unknown)


class Wording(NamedTuple):
    """How a face words the notes and errors that name a setting. By default, as the commands do."""

    note: Callable[[str], str] = str
    error: Callable[[TutorError], str] = str


AS_COMMANDS = Wording()


class UnknownNameError(TutorError):
    """A step, option, dataset or lesson that does not exist."""

    def __init__(self, what: str, name: str, known: Iterable[str], where: str = "") -> None:
        from difflib import get_close_matches

        names = sorted(set(known))
        close = get_close_matches(name.lower(), [each.lower() for each in names], n=1, cutoff=0.5)
        self.name = name
        self.suggestion = next((each for each in names if each.lower() in close), "")
        if self.suggestion:
            fix = f"Did you mean '{self.suggestion}'?"
        elif names:
            fix = f"Choose from: {', '.join(names)}."
        else:
            fix = "There are none."
        place = f" {where}" if where else ""
        unknown = Unknown(what, name, self.suggestion)
        super().__init__(f"Unknown {what} '{name}'{place}.", fix, unknown=unknown)


class WorkerDiedError(TutorError):
    """The worker process ended in mid-job. Trying again starts a new one."""


def explained(error: OSError) -> TutorError:
    """What the system refused, such as a closed folder or too long a name, as a message."""
    if isinstance(error, FileNotFoundError) and error.filename is None:
        try:
            os.getcwd()  # noqa: PTH109
        except FileNotFoundError:
            return TutorError("The current folder has been deleted. Go to another one with cd.")
    reason = error.strerror or str(error)
    if error.filename is None:
        return TutorError(f"The system refused: {reason}.")
    return TutorError(f"Cannot use {error.filename}: {reason}.")


@contextmanager
def system_errors_explained() -> Iterator[None]:
    """Almost any use of a path can fail, so each face puts this around what a user asks for."""
    try:
        yield
    except OSError as error:
        raise explained(error) from None
