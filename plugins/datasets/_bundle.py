"""Reads a bundled corpus."""

from pathlib import Path

import msgspec
import zstandard

from tutor import Corpus

CC_BY = "Creative Commons Attribution 4.0 International (CC BY 4.0)"


def load(file: Path) -> Corpus:
    return msgspec.json.decode(zstandard.decompress(file.read_bytes()), type=Corpus)
