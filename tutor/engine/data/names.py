"""What a file's name says about it."""

import re
from pathlib import PurePosixPath

STORED_SUFFIX = ".dataset"
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = JSON_SUFFIXES | {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"}
DATA_SUFFIXES = TABLE_SUFFIXES | {".txt"}
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_HIDDEN = re.compile(r"(^|/)(\.(?!/)|~\$|__MACOSX|Thumbs\.db|desktop\.ini)")


def plain_name(name: str) -> PurePosixPath:
    """The file's name without its folder and the endings of compression."""
    path = PurePosixPath(PurePosixPath(name).name)
    while path.suffix.lower() in _PACKED:
        path = PurePosixPath(path.stem)
    return path


def is_hidden(name: str) -> bool:
    """Whether a relative path is a dot-file, an Office lock or another system's leftover."""
    return bool(_HIDDEN.search(name))


def shown(name: str) -> str:
    """A file's name as text, even where the system could not decode it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
