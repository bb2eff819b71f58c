"""Reads the text formats of GloVe and word2vec."""

import functools
from pathlib import Path
from typing import Any

import numpy as np


@functools.lru_cache(maxsize=2)
def read_vectors(path: Path, limit: int | None) -> tuple[dict[str, int], Any]:
    """Each word's row number, and the rows. A word that is listed twice keeps its first."""
    rows: dict[str, int] = {}
    vectors, width = [], 0
    with Path(path).open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for number, line in enumerate(file, 1):
            fields = line.rstrip(" \r\n").split(" ")
            # word2vec starts with the number of words and their width.
            if number == 1 and len(fields) == 2 and all(map(str.isdecimal, fields)):
                width = int(fields[1])
                continue
            if fields == [""]:
                continue
            width = width or len(fields) - 1
            # Counted from the right, since a few of GloVe's words hold spaces.
            word, vector = " ".join(fields[:-width]), _numbers(fields[-width:])
            if not word or vector is None:
                raise ValueError(
                    f"Line {number} of {path} is not a word and then {width or 'its'} numbers. "
                    "Give a text file: unpack a .zip or .gz, and convert a binary .bin."
                )
            if rows.setdefault(word, len(vectors)) == len(vectors):
                vectors.append(vector)
            if len(vectors) == limit:
                break
    if not vectors:
        raise ValueError(f"There are no vectors in {path}.")
    return rows, np.vstack(vectors)


def _numbers(fields: list[str]) -> Any:
    try:
        vector = np.array(fields, dtype=np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None
