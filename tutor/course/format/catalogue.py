"""Finds lessons: in lesson packs, in the site folder, or at a path."""

import os
import re
from pathlib import Path

from msgspec import Struct

from tutor.course.format.lesson import LessonHeader
from tutor.course.format.reader import read_header
from tutor.decoding import read_text
from tutor.engine.model.manifest import Manifest
from tutor.errors import TutorError, UnknownNameError
from tutor.files import check_readable, user_path
from tutor.settings import site_dir

BUILT_IN = "text-tutor"
_NUMBERED = re.compile(r"([0-9]{1,6})([a-zA-Z]?)(?:[-_ ](.*))?")
"""A number, perhaps a letter, and the rest of an id."""


def short_name(lesson: str) -> str:
    """What the learner calls a lesson: `5` for `05-stems`, `1a` for `01a-models`, or nothing."""
    match = _NUMBERED.fullmatch(lesson)
    return f"{int(match[1])}{match[2].lower()}" if match else ""


def without_number(lesson: str) -> str | None:
    """`stems` for `05-stems`. None if the id is not a number and then a name."""
    match = _NUMBERED.fullmatch(lesson)
    return match[3] if match else None


def is_short_name(name: str) -> bool:
    match = _NUMBERED.fullmatch(name)
    return match is not None and match[3] is None


class Item(Struct, frozen=True):
    """A lesson whose header has been read. With a `problem`, the header is only a stand-in."""

    header: LessonHeader
    path: Path
    pack: str
    questions: int = 0
    exercises: tuple[str, ...] = ()
    problem: str = ""

    @property
    def number(self) -> int | None:
        """A lesson with a letter has none, so that it is not taken for the one that it follows."""
        name = short_name(self.header.id)
        return int(name) if name.isdecimal() else None


def item_at(path: Path, pack: str = "") -> Item:
    try:
        header, questions, exercises = read_header(path)
    except TutorError as error:
        return Item(LessonHeader(id=path.stem, title=path.stem), path, pack, problem=str(error))
    return Item(header, path, pack, questions, exercises)


def items_in(folder: Path, pack: str = "") -> list[Item]:
    """A lesson that has files of its own may lie in a folder of the same name."""
    nested = [path for path in folder.glob("[!._]*/*.md") if path.stem == path.parent.name]
    paths = sorted([*folder.glob("[!._]*.md"), *nested], key=lambda path: path.name)
    return [item_at(path, pack) for path in paths if path.stem.upper() != "README"]


class Catalogue:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.notices: list[str] = []
        packs = sorted(manifest.of_kind("lessons"), key=lambda pack: pack.origin != BUILT_IN)
        folders = [(pack.name, Path(pack.folder)) for pack in packs]
        if site := site_dir():
            folders.append(("site", site / "lessons"))
        found: dict[str, Item] = {}
        for item in (item for name, folder in folders for item in items_in(folder, name)):
            if (first := found.setdefault(item.header.id, item)) is not item:
                self.notices.append(
                    f"{item.path} is left out, as {first.path} has the id '{item.header.id}' too."
                )
        self.items = list(found.values())
        """Every lesson there is."""
        self.playlist = (self._playlist(site / "playlist.txt") if site else []) or self.items
        """The lessons of the course, in the order in which they are taken."""

    def find(self, name: str) -> list[Item]:
        """The lesson with this id, number or path, or the lessons in this folder."""
        if item := self.named(name):
            return [item]
        path = user_path(name)
        if name and os.path.isdir(path):  # noqa: PTH112
            if items := items_in(path):
                return items
            check_readable(path)
            raise TutorError(f"There are no lessons in {path}. A lesson is a .md file.")
        if name and os.path.exists(path):  # noqa: PTH110
            return [item_at(path)]
        if path.suffix == ".md" or "/" in name:
            check_readable(path)
            raise TutorError(f"There is no file {path}. Check the path.")
        if name.isdecimal() or is_short_name(name):
            raise TutorError(f"There is no lesson {name}. See them all with: text-tutor lessons")
        ids = [item.header.id for item in self.items]
        holding = [each for each in ids if name.lower() in each]
        if len(holding) == 1:
            raise TutorError(f"Unknown lesson '{name}'. Did you mean '{holding[0]}'?")
        steps = [entry.name for entry in self._manifest.of_kind("technique", "vectorizer")]
        raise self._manifest.missing(UnknownNameError("lesson", name, [*ids, *steps]))

    def named(self, name: str) -> Item | None:
        """By id, by number, or by the id without its number."""
        wanted = short_name(name) if is_short_name(name) else None
        by_id = [item for item in self.items if item.header.id == name]
        by_part = [
            item
            for item in self.items
            if short_name(item.header.id) == wanted or without_number(item.header.id) == name
        ]
        return next(iter(by_id + by_part), None)

    def _playlist(self, path: Path) -> list[Item]:
        try:
            lines = read_text(path).splitlines()
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.notices.append(f"Cannot read {path}: {error.strerror}.")
            return []
        except ValueError as error:
            self.notices.append(str(error))
            return []
        chosen: dict[str, Item] = {}
        for number, line in enumerate(lines, 1):
            if not (name := line.partition("#")[0].strip()):
                continue
            if item := self.named(name):
                chosen[item.header.id] = item
            else:
                ids = (each.header.id for each in self.items)
                self.notices.append(f"{path}:{number}: {UnknownNameError('lesson', name, ids)}")
        return list(chosen.values())
