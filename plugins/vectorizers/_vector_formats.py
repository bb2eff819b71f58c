"""Reads word vectors as GloVe, word2vec and fastText write them. Nothing is ever unpickled."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

MOST_NUMBERS = 250_000_000
"""One gigabyte of memory."""
LONGEST_LINE = 1_000_000
UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": "a whole fastText model. Use the .vec file that comes with it",
    b"\x80": "a pickle, which could run any code. Save it with gensim's save_word2vec_format",
    codecs.BOM_UTF16_LE: "in UTF-16. Save it as UTF-8",
}


@lru_cache(maxsize=2)
def read_vectors(path: Path, max_words: int | None) -> tuple[dict[str, int], Any]:
    """Each word's row number, and the rows. A word that is listed twice keeps its first vector."""
    vectors: dict[str, Any] = {}
    try:
        with ExitStack() as stack:
            for word, vector in islice(_entries(_opened(path, stack)), max_words):
                vectors.setdefault(word.decode(errors="replace"), vector)
                if len(vectors) * len(vector) > MOST_NUMBERS:
                    advice = f"Read only its first words, with max_words={len(vectors) // 2}"
                    raise ValueError(f"it has over {MOST_NUMBERS:,} numbers. {advice}")
        if not vectors:
            raise ValueError("it has no vectors")
    except (ValueError, OSError) as error:
        raise ValueError(
            f"Cannot read {path}: {getattr(error, 'strerror', '') or error}."
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise ValueError(f"Cannot read {path}: it is damaged. Download it again.") from None
    return {word: row for row, word in enumerate(vectors)}, np.vstack([*vectors.values()])


def _opened(path: Path, stack: ExitStack) -> Any:
    file = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    start = file.peek(8)
    if start.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.", name)]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files ({', '.join(names[:5])}). Unpack one")
        return stack.enter_context(archive.open(names[0]))
    for signature, unpack in UNPACKERS.items():
        if start.startswith(signature):
            return stack.enter_context(unpack(file))
    return file


def _entries(file: Any) -> Iterator[tuple[bytes, Any]]:
    first = file.readline(LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
    for signature, what in OTHER_FORMATS.items():
        if first.startswith(signature):
            raise ValueError(f"it is {what}")
    lines = iter(lambda: file.readline(LONGEST_LINE), b"")
    # word2vec and fastText start with the number of words and of dimensions. GloVe does not.
    if not re.fullmatch(rb"\d+\s+[1-9]\d{0,4}\s+", first):
        return _text_entries(chain([first], lines), len(first.split()) - 1, start=1)
    count, width = map(int, first.split())
    second = file.readline(LONGEST_LINE)
    if _is_text(second, width):
        entries = _text_entries(chain([second], lines), width, start=2)
    else:
        file.seek(0)
        file.readline()
        entries = _binary_entries(file, width)
    return _counted(entries, count)


def _is_text(line: bytes, width: int) -> bool:
    """In a text file, digits follow the word. In a binary file, any bytes may."""
    _, space, numbers = line.partition(b" ")
    shortest = min(width + 1, 8)  # A few bytes of a binary number could be digits by chance.
    return not space or bool(re.fullmatch(rb"[-+.\deE\s]{%d,}" % shortest, numbers))


def _counted(entries: Iterator[tuple[bytes, Any]], count: int) -> Iterator[tuple[bytes, Any]]:
    """The same entries, and then an error if there were fewer than the first line promised."""
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found < count:
        raise ValueError(
            f"it ends after {found:,} of its {count:,} words. Download it again, or use only "
            f"those with max_words={found}"
        )


def _text_entries(lines: Iterator[bytes], width: int, start: int) -> Iterator[tuple[bytes, Any]]:
    for number, line in enumerate(lines, start):
        if not line.strip():
            continue
        # The numbers are counted from the right, because a few of GloVe's words hold spaces.
        word, *fields = line.rsplit(maxsplit=width)
        try:
            vector = np.array([*map(float, fields)], np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if width < 1 or len(vector) != width or not np.isfinite(vector).all():
            raise ValueError(
                f"line {number:,} is not a word and then {max(width, 0) or 'its'} numbers, with "
                "spaces between them. Give a GloVe, word2vec or fastText .vec file"
            )
        yield word, vector


def _binary_entries(file: Any, width: int) -> Iterator[tuple[bytes, Any]]:
    """Each word, a space, and four bytes for each number. Some programs add a line break."""
    while True:
        word = bytearray()
        while (letter := file.read(1)) not in (b" ", b"") and len(word) < LONGEST_LINE:
            word += letter
        if len(numbers := file.read(4 * width)) < 4 * width:
            return
        if not np.isfinite(vector := np.frombuffer(numbers, "<f4")).all():
            raise ValueError("one of its vectors holds something that is not a number")
        yield bytes(word.lstrip(b"\n")), vector
