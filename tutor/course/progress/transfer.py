"""Progress as one file, to take to another machine or to hand to a teacher."""

import stat
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tutor import files
from tutor.course.progress import logfile
from tutor.course.progress.history import first_tries
from tutor.course.progress.journal import Journal, in_order
from tutor.course.progress.logfile import Contents
from tutor.course.progress.records import Record
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.wording import counted

MAX_MB = 100


def read_export(path: Path) -> Contents:
    """Every record that can be read, or a TutorError that names the file and its fault."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise TutorError(f"{path} is not an ordinary file.")
        if status.st_size > MAX_MB * 1e6:
            raise TutorError(f"{path} is over {MAX_MB} MB, which is too large to be progress.")
        contents = logfile.decode(path.read_bytes().removeprefix(BOM_UTF8), path)
    except OSError as error:
        raise TutorError(f"Cannot read {path}: {error.strerror}.") from None
    if not (contents.header or contents.records):
        raise TutorError(
            f"{path} is not exported progress, which comes from: text-tutor progress --export FILE"
        )
    return contents


def damage(contents: Contents, path: Path) -> list[str]:
    if not contents.damaged:
        return []
    lines = counted(contents.damaged, "damaged line")
    return [f"{path} has {lines}. The rest of it was read."]


def export_progress(journal: Journal, path: Path, name: str = "") -> int:
    """Counts the records. It replaces an earlier export, but only if that loses nothing."""
    journal.refresh()
    records = journal.records()
    if not records:
        raise TutorError("There is no progress to export. See: text-tutor progress --profiles")
    refuse_progress_folder(journal, path)
    if _holds_something(path):
        try:
            there = {record.id for record in read_export(path).records}
        except TutorError as error:
            raise TutorError(f"Choose another name, so that nothing is lost. {error}") from None
        own = {record.id for record in records}
        if there and not there & own:
            raise TutorError(
                f"{path} holds progress that is not this profile's. It may be another learner's, "
                "so it is left as it is. Choose another name."
            )
        if lost := there - own:
            raise TutorError(
                f"{path} has {counted(len(lost), 'record')} that this profile lacks. Choose "
                "another name or, if the file is your own, import it first."
            )
    header = logfile.header_line(printable(name or journal.profile).strip())
    files.write(path, [header, logfile.encode(records)], replace=True)
    return len(records)


def import_progress(
    journal: Journal, path: Path, confirm: Callable[[str], bool]
) -> tuple[int, list[str]]:
    """How many records were new, and what the learner should be told about the file.

    If the file may be another learner's, `confirm` is given the reason, and decides.
    """
    contents = read_export(path)
    journal.refresh()
    if (doubt := _doubt(journal.records(), contents, path)) and not confirm(doubt):
        raise TutorError(
            "Nothing was imported. If the file is your own, add --yes. To look at another "
            "learner's, import it into a new profile with --profile NAME."
        )
    new = journal.merge(contents.records)
    require_saved(journal)
    return new, damage(contents, path)


def _doubt(own: list[Record], contents: Contents, path: Path) -> str:
    """Why the import needs a confirmation, or nothing. A new profile has nothing to lose."""
    ids = {record.id for record in own}
    new = [record for record in contents.records if record.id not in ids]
    if not (new and own):
        return ""
    kept = {reveal.id for reveal in first_tries(in_order([*own, *new]))}
    replaced = sum(reveal.id not in kept for reveal in first_tries(own))
    is_related = len(new) < len(contents.records)
    if is_related and not replaced:
        return ""
    name = contents.header.learner if contents.header else ""
    sentences = [f"{path} may be another learner's progress."]
    if name:
        sentences.append(f"It was exported under the name '{name}'.")
    if replaced:
        sentences.append(f"It would replace {replaced:,} of your first tries.")
    return " ".join([*sentences, "An import cannot be undone."])


def require_saved(journal: Journal) -> None:
    """For a command whose whole purpose is to save: unlike a lesson, it cannot go on without."""
    if not journal.saved:
        raise TutorError(f"Cannot save progress in {journal.folder}: {journal.failure}.")


def refuse_progress_folder(journal: Journal, path: Path) -> None:
    if journal.folder and path.resolve().is_relative_to(journal.folder.parent.resolve()):
        raise TutorError(f"{path} is where progress itself is kept. Choose another folder.")


def refuse_export(path: Path) -> None:
    """Keeps other output from replacing progress, as `--csv *.jsonl` would."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if logfile.FORMAT.encode() in file.readline(200):
                    raise TutorError(f"{path} holds progress. Choose another name.")


def _holds_something(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise TutorError(f"Cannot write {path}: {error.strerror}.") from None
