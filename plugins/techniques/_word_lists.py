"""Lists of words, bundled or in a learner's own file."""

import functools
import re
import unicodedata
import zipfile
from pathlib import Path

from tutor import read_text

# The comma in 1,000 separates nothing.
SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)|[;，、،]")
QUOTED = re.compile(r"""["'“‘](.+)["'”’]""")


def composed(word: str) -> str:
    """The word with "é" as one character. Some programs save it as "e" and a separate accent."""
    return unicodedata.normalize("NFC", word)


def parse_words(text: str) -> frozenset[str]:
    """One word a line. Blank lines, and comments that start with ";" or "# ", are skipped."""
    lines = (line.strip() for line in composed(text).splitlines())
    return frozenset(line for line in lines if line and not line.startswith((";", "# ")))


def _items(line: str) -> list[str]:
    """The words on a line of a learner's list. A line without letters, such as ":,(", is one."""
    if not any(map(str.isalpha, line)):
        return [line]
    items = filter(None, map(str.strip, SEPARATOR.split(line)))
    return [quoted[1] if (quoted := QUOTED.fullmatch(item)) else item for item in items]


@functools.cache
def bundled_words(archive: Path, member: str) -> frozenset[str]:
    with zipfile.ZipFile(archive) as opened:
        return parse_words(opened.read(member).decode())


def words_in(file: Path) -> frozenset[str]:
    """The words of a file, which is read again only when it has been edited."""
    status = file.stat()
    return _read_words(file, (status.st_mtime_ns, status.st_size))


@functools.lru_cache(maxsize=16)
def _read_words(file: Path, _version: tuple[int, int]) -> frozenset[str]:
    if "\0" in (text := read_text(file)):
        raise ValueError(f"{file.name} is not a text file. Save it as UTF-8, one word a line.")
    if text.startswith("{\\rtf"):
        raise ValueError(
            f"{file.name} is saved as RTF (rich text), so its words are mixed with formatting "
            "codes. Save it as plain text."
        )
    words = frozenset(word for line in parse_words(text) for word in _items(line))
    if not words:
        raise ValueError(f"{file.name} lists no words. Write one word a line.")
    return words
