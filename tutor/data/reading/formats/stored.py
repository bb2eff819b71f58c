"""The file in which an added dataset is kept: two lines of JSON, a header and then the corpus."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from tutor.api import Corpus
from tutor.data.reading.names import STORED_SUFFIX
from tutor.data.reading.table import RawTable
from tutor.errors import TutorError

VERSION = 1


class NewerDatasetError(TutorError):
    """The file is in a format that only a later release can read."""


class _Version(msgspec.Struct, frozen=True):
    text_tutor_dataset: int


class DatasetHeader(_Version, frozen=True):
    source: str
    documents: int
    notes: tuple[str, ...]


class Body(msgspec.Struct, frozen=True, omit_defaults=True):
    """A corpus as JSON has it, where a missing number is null."""

    texts: Sequence[str]
    labels: Sequence[str] | None
    columns: Mapping[str, Sequence[float | None]]
    groups: Sequence[str] | None = None

    def corpus(self, notes: tuple[str, ...] = ()) -> Corpus:
        columns = {
            name: [math.nan if number is None else number for number in numbers]
            for name, numbers in self.columns.items()
        }
        return Corpus(self.texts, self.labels, columns, notes, groups=self.groups)


def is_stored(path: Path) -> bool:
    return path.suffix == STORED_SUFFIX and not path.is_dir()


def encode(corpus: Corpus, source: str) -> list[bytes]:
    header = DatasetHeader(VERSION, source, len(corpus.texts), tuple(map(str, corpus.notes)))
    body = Body(corpus.texts, corpus.labels, corpus.columns, corpus.groups)
    return [msgspec.json.encode(header), b"\n", msgspec.json.encode(body), b"\n"]


def _damaged(cause: object) -> TutorError:
    return TutorError(f"it is damaged ({cause}). Add it again with `datasets add --replace`.")


def read_header(path: Path) -> DatasetHeader:
    with path.open("rb") as file:
        line = file.readline()
    try:
        version = msgspec.json.decode(line, type=_Version).text_tutor_dataset
        if version > VERSION:
            raise NewerDatasetError(
                f"it was stored by a newer text-tutor (format {version}; this one reads up to "
                f"{VERSION}) and is left as it is. Upgrade text-tutor to use it."
            )
        return msgspec.json.decode(line, type=DatasetHeader)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _damaged(error) from None


def read(path: Path) -> Corpus:
    header = read_header(path)
    raw = path.read_bytes()
    try:
        body = msgspec.json.decode(memoryview(raw)[raw.find(b"\n") :], type=Body)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _damaged(error) from None
    parts = (body.texts, body.labels, body.groups, *body.columns.values())
    if any(len(part) != header.documents for part in parts if part is not None):
        raise _damaged("its columns differ in length")
    return body.corpus(header.notes)


def as_table(corpus: Corpus) -> RawTable:
    labels = {} if corpus.labels is None else {"label": corpus.labels}
    groups = {} if corpus.groups is None else {"group": corpus.groups}
    columns = {"text": corpus.texts, **labels, **groups, **corpus.columns}
    places = range(1, len(corpus.texts) + 1)
    return RawTable(list(columns), list(columns.values()), places, "row", corpus.notes)
