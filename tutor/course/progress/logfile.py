"""A file of progress or history: a header line, then a record a line, only ever added to."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from tutor.course.progress.records import Record
from tutor.errors import TutorError

FORMAT, VERSION = "text-tutor-progress", 1
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


@dataclass(frozen=True)
class LogFormat:
    """One kind of file. Each of its records has an `id`."""

    format: str
    version: int
    decoder: msgspec.json.Decoder[Any]


PROGRESS = LogFormat(FORMAT, VERSION, msgspec.json.Decoder(Record))


class FileHeader(msgspec.Struct, frozen=True):
    format: str
    version: int
    learner: str = ""
    """Whose records these are, in an exported file."""


class Contents(msgspec.Struct, frozen=True):
    header: FileHeader | None
    records: list[Any]
    damaged: int
    """How many lines could not be read."""


def encode(records: Iterable[msgspec.Struct]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def header_line(learner: str = "", log: LogFormat = PROGRESS) -> bytes:
    return msgspec.json.encode(FileHeader(log.format, log.version, learner)) + b"\n"


def decode(content: bytes, path: Path, log: LogFormat = PROGRESS) -> Contents:
    """Every record that can be read. Raises TutorError if the file is of a newer version."""
    first, _, rest = content.partition(b"\n")
    try:
        header = msgspec.json.decode(first, type=FileHeader)
    except _DAMAGE:
        header = None
    if header is None or header.format != log.format:
        header, rest = None, content
    if header and header.version > log.version:
        what = log.format.rpartition("-")[2]
        raise TutorError(
            f"{path} was written by a newer text-tutor ({what} format {header.version}), and is "
            "left as it is. Upgrade text-tutor to read it."
        )
    try:
        records = log.decoder.decode_lines(rest)
        lines = len(records)
    except _DAMAGE:
        records, lines = [], 0
        for line in filter(bytes.strip, rest.split(b"\n")):
            lines += 1
            try:
                records.append(log.decoder.decode(line))
            except _DAMAGE:
                continue
    records = [record for record in records if record.id]
    return Contents(header, records, lines - len(records))


def append(
    path: Path,
    records: Iterable[msgspec.Struct],
    *,
    durable: bool = True,
    log: LogFormat = PROGRESS,
) -> None:
    """Add records to a file that no other process writes. Raises OSError."""
    created = make_private_folders(path.parent)
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        is_new = file.tell() == 0
        if is_new:
            opening = header_line(log=log)
        else:
            # After a write that a full disk cut short, start on a line of its own.
            opening = b"" if os.pread(file.fileno(), 1, file.tell() - 1) == b"\n" else b"\n"
        file.write(opening + encode(records))
        file.flush()
        if durable:
            os.fsync(file.fileno())
    if is_new:
        for folder in (path.parent, *(each.parent for each in created)):
            _sync_folder(folder)


def make_private_folders(folder: Path) -> list[Path]:
    """Makes the folder, and any above it that are missing. Gives those that it made."""
    created = [each for each in (folder, *folder.parents) if not each.is_dir()]
    for each in reversed(created):
        each.mkdir(mode=0o700, exist_ok=True)
    return created


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
