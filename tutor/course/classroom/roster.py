"""Reads a class's files, and works out which of them are one learner's."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tutor.course.classroom.collecting import Collector, Learner
from tutor.course.classroom.selection import folded_name
from tutor.course.progress.inbox import is_inbox
from tutor.course.progress.journal import in_order
from tutor.course.progress.records import Record
from tutor.course.progress.transfer import damage, read_export
from tutor.errors import TutorError
from tutor.wording import some

_RUN_FILE = re.compile(r"[0-9a-f]{28}\.jsonl")
"""A profile's folder has one for each run of the tutor, and they are all one learner's."""


class Roster(Struct, frozen=True):
    learners: list[Learner]
    problems: list[str]
    """The files that were not read, or not whole, and those that were taken for one learner's."""


class _File(Struct, frozen=True):
    path: Path
    name: str
    records: dict[str, Record]

    @property
    def home(self) -> Path:
        return self.path.parent if _RUN_FILE.fullmatch(self.path.name) else self.path


def read_submissions(folder: Path) -> Roster:
    collector = Collector(folder)
    collector.refresh()
    return Roster(collector.learners, collector.problems)


def read_roster(paths: Iterable[Path]) -> Roster:
    files: list[_File] = []
    problems: list[str] = []
    inboxes: set[Path] = set()
    for path in {os.path.realpath(p): p for p in _files_in(paths, inboxes, problems)}.values():
        try:
            contents = read_export(path)
        except TutorError as error:
            problems.append(str(error))
            continue
        problems += damage(contents, path)
        name = " ".join(contents.header.learner.split()) if contents.header else ""
        name = unicodedata.normalize("NFC", name)
        files.append(_File(path, name, {record.id: record for record in contents.records}))
    groups = _by_learner(files)
    stems = Counter(group[0].home.stem for group in groups)
    learners = []
    for group in groups:
        # The fullest file is the latest, and so has the name that the learner settled on.
        group.sort(key=lambda file: -len(file.records))
        home = group[0].home
        name = next((file.name for file in group if file.name), "")
        name = name or (home.stem if stems[home.stem] < 2 else str(home))
        records = {key: record for file in group for key, record in file.records.items()}
        learners.append(Learner(name, [str(f.path) for f in group], in_order(records.values())))
        problems += _doubts(group, name, len(records))
    submitted: list[Learner] = []
    for inbox in map(read_submissions, sorted(inboxes)):
        submitted += inbox.learners
        problems += inbox.problems
    learners = [*submitted, *_beside(submitted, learners, problems)]
    return Roster(sorted(learners, key=lambda learner: learner.name.casefold()), problems)


def _beside(
    submitted: list[Learner], exported: list[Learner], problems: list[str]
) -> Iterator[Learner]:
    """The files that add something. Anyone can put any name in one, so it joins no submission."""
    taken = {folded_name(each.name) for each in (*submitted, *exported)}
    for learner in exported:
        name = folded_name(learner.name)
        namesakes = [s for s in submitted if name in (folded_name(s.name), folded_name(s.account))]
        if not namesakes:
            yield learner
        elif not any(_holds_all(each, learner.records) for each in namesakes):
            label = f"{learner.name} (file)"
            while folded_name(label) in taken:
                label += " (file)"
            taken.add(folded_name(label))
            problems.append(
                f"{learner.name} has submitted, and other records have that name in "
                f"{some(learner.files)}. A file does not prove who made it, so it is counted "
                f"apart, as {label}. An answer that is in both counts twice."
            )
            yield replace(learner, name=label, claimed=learner.name)


def _holds_all(learner: Learner, records: list[Record]) -> bool:
    held = {record.id: record for record in learner.records}
    return all(held.get(record.id) == record for record in records)


def _files_in(paths: Iterable[Path], inboxes: set[Path], problems: list[str]) -> Iterator[Path]:
    """A folder of submissions goes into `inboxes`, as the names in its files are not trusted."""

    def complain(error: OSError) -> None:
        problems.append(f"Cannot read {error.filename}: {error.strerror}.")

    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112  (Path's own raises on a name that is too long)
            if os.path.isfile(path) and is_inbox(path.resolve().parent):  # noqa: PTH113
                raise TutorError(
                    f"{path} is a submission, and the name inside it proves nothing.",
                    f"Give the whole folder: {path.resolve().parent}",
                )
            yield path
            continue
        for folder, folders, names in os.walk(path, onerror=complain):
            if is_inbox(folder):
                inboxes.add(Path(folder).resolve())
                folders.clear()
                continue
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def _by_learner(files: list[_File]) -> list[list[_File]]:
    """Files are one learner's if they share a record, a name or a profile's folder."""
    leaders = list(range(len(files)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    owners: dict[object, int] = {}
    for index, file in enumerate(files):
        marks: list[object] = [*file.records, file.home]
        if file.name:
            marks.append(("name", file.name.casefold()))
        for other in {owners.setdefault(mark, index) for mark in marks}:
            leaders[leader(other)] = leader(index)
    groups: dict[int, list[_File]] = {}
    for index, file in enumerate(files):
        groups.setdefault(leader(index), []).append(file)
    return list(groups.values())


def _doubts(group: list[_File], name: str, records: int) -> Iterator[str]:
    """An earlier and a later export need no remark. Anything else, the teacher should see."""
    homes = list(dict.fromkeys(str(file.home) for file in group))
    names = {file.name.casefold() for file in group if file.name}
    counted = f"{' and '.join(homes)} are counted as one learner, {name}"
    if len(names) > 1:
        yield f"{counted}: they have different names, but share records."
    elif len(homes) > 1 and records > len(group[0].records):
        yield f"{counted}. If they are two, have them export again with different names."
