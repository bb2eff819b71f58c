"""What a file's name says about it."""

import re
from pathlib import PurePosixPath

STORED_SUFFIX = ".dataset"
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
TABLE_SUFFIXES = JSON_SUFFIXES | _WORKBOOK_SUFFIXES | {".csv", ".tsv", ".tab", ".parquet"}
DATA_SUFFIXES = TABLE_SUFFIXES | {".txt"}
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_HIDDEN = re.compile(r"(^|/)(\.(?!/)|~\$|__MACOSX|Thumbs\.db|desktop\.ini)")
_ABOUT = re.compile(r"(read[ _-]?me|licen[cs]e|copying|citation|changelog|notice)(\W.*)?", re.I)
_SPLIT = re.compile(r"train(ing)?|test(ing)?|dev|val|valid|validation", re.I)


def is_about_the_data(name: str) -> bool:
    """Whether the file is a README, a licence or the like."""
    return bool(_ABOUT.fullmatch(name.rpartition("/")[2]))


def names_split(name: str) -> bool:
    """Whether a folder or a key holds a part of the data, such as `train`, and so is no class."""
    return bool(_SPLIT.fullmatch(name))


def plain_name(name: str) -> PurePosixPath:
    """The file's name without its folder and the endings of compression."""
    path = PurePosixPath(name.rpartition("/")[2])
    while path.suffix.lower() in _PACKED:
        path = PurePosixPath(path.stem)
    return path


def is_hidden(name: str) -> bool:
    """Whether a relative path is a dot-file, an Office lock or another system's leftover."""
    return bool(_HIDDEN.search(name))


def shown(name: str) -> str:
    """A file's name as text, even where the system could not decode it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
