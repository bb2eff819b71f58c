"""The errors that a learner sees: a cause and a fix, never a traceback."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class TutorError(Exception):
    """Bad input or a faulty plugin. The message is complete as it stands."""


class UnknownNameError(TutorError):
    """A step, option, dataset or lesson that does not exist."""

    def __init__(self, what: str, name: str, known: Iterable[str], where: str = "") -> None:
        from difflib import get_close_matches

        self.what, self.name = what, name
        names = sorted(set(known))
        if close := get_close_matches(name.lower(), [n.lower() for n in names], n=1, cutoff=0.5):
            fix = f"Did you mean '{next(n for n in names if n.lower() == close[0])}'?"
        else:
            fix = f"Choose from: {', '.join(names)}." if names else "There are none."
        super().__init__(f"Unknown {what} '{name}'{f' {where}' if where else ''}. {fix}")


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
