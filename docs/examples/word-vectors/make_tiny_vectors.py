"""Makes tiny-vectors.txt from a dataset in JSON lines. README.md gives the commands."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

WORDS, WIDTH, WINDOW = 1200, 20, 2


def main(source: Path) -> None:
    lines = source.read_text(encoding="utf-8").split("\n")
    texts = [re.findall(r"\b\w\w+\b", json.loads(line)["text"].lower()) for line in lines if line]
    words = [word for word, _ in Counter(w for text in texts for w in text).most_common(WORDS)]
    rows = {word: row for row, word in enumerate(words)}
    together = np.zeros((WORDS + 1, WORDS + 1))
    for text in texts:
        ids = np.array([rows.get(word, WORDS) for word in text], dtype=int)
        for distance in range(1, WINDOW + 1):
            np.add.at(together, (ids[:-distance], ids[distance:]), 1)
    together = (together + together.T)[:WORDS, :WORDS]
    by_chance = np.outer(together.sum(axis=1), together.sum(axis=0)) / together.sum()
    # Positive pointwise mutual information: how much more often two words meet than by chance.
    left, sizes, _ = np.linalg.svd(np.log(np.maximum(together / by_chance, 1)))
    vectors = left[:, :WIDTH] * np.sqrt(sizes[:WIDTH])
    for word, vector in zip(words, vectors - vectors.mean(axis=0), strict=True):
        print(word, *(f"{value:.2f}" for value in vector))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
