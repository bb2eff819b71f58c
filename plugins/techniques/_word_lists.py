"""Lists of words, bundled or in a learner's own file."""

import functools
import zipfile
from pathlib import Path


def parse_words(text: str) -> frozenset[str]:
    """One word a line. Blank lines, and comments that start with ";" or "# ", are skipped."""
    lines = (line.strip() for line in text.splitlines())
    return frozenset(line for line in lines if line and not line.startswith((";", "# ")))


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
    from charset_normalizer import from_path

    # With these options the first encoding that fits wins, however odd the words look.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_path(file, cp_isolation=encodings, steps=1, chunk_size=1, threshold=100).best()
    if match is None or "\0" in (text := str(match)):
        raise ValueError(f"{file.name} is not a text file. Save it as UTF-8, one word a line.")
    words = parse_words(text)
    if not words:
        raise ValueError(f"{file.name} lists no words. Write one word a line.")
    return words
