"""Writes the files that both sides read."""

import csv
import json
import lzma
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from measure import cold

from support.workbooks import write_workbook

FORMATS = ("csv", "json", "jsonl.xz", "xlsx", "folder")


@dataclass(frozen=True)
class Inputs:
    """What every section is given. A trial uses less of everything, so its times mean nothing."""

    folder: Path
    is_trial: bool = False

    def pick(self, full, trial):
        return trial if self.is_trial else full

    def file(self, name, count=None):
        """A bundled dataset as JSON Lines: all of it, or so many documents drawn at random."""
        whole = self.folder / f"{name}.jsonl"
        if not whole.exists():
            cold("datasets", "export", name, whole)
        if (count := count or self.pick(None, 400)) is None:
            return whole
        path = self.folder / f"{name}-{count}.jsonl"
        if not path.exists():
            path.write_text(json_lines(random.Random(0).sample(records(whole), count)))
        return path

    def dataset(self, name):
        """What to give `--data` for a bundled dataset."""
        return str(self.file(name)) if self.is_trial else name


def records(path):
    with path.open(encoding="utf-8") as lines:
        return [*map(json.loads, lines)]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def enlarged(source, times):
    """Copies of each document with its words shuffled, so that no two are alike."""
    path, shuffler = source.with_name(f"{source.stem}-x{times}.jsonl"), random.Random(0)
    with path.open("w") as file:
        for row in records(source):
            words = row["text"].split()
            texts = (" ".join(shuffler.sample(words, len(words))) for _ in range(times))
            file.write(json_lines(row | {"text": text} for text in texts))
    return path


def divided(source, parts):
    """Each class is cut into so many of equal size, by the length of the text."""
    path, classes = source.with_name(f"{source.stem}-in-{parts}.jsonl"), defaultdict(list)
    rows = records(source)
    for row in sorted(rows, key=lambda row: len(row["text"])):
        classes[row["label"]].append(row)
    for members in classes.values():
        for place, row in enumerate(members):
            row["label"] += f"-{place * parts // len(members)}"
    path.write_text(json_lines(rows))
    return path


def converted(source, form):
    rows, path = records(source), source.with_name(f"as-{form}.{form}")
    if form == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    elif form == "jsonl.xz":
        path.write_bytes(lzma.compress(json_lines(rows).encode(), preset=1))
    elif form == "xlsx":
        write_workbook(path, data=[list(rows[0]), *(list(row.values()) for row in rows)])
    elif form == "folder":
        for number, row in enumerate(rows):
            (path / row["label"]).mkdir(parents=True, exist_ok=True)
            (path / row["label"] / f"{number:06}.txt").write_text(row["text"], encoding="utf-8")
    else:
        path.write_text(json.dumps(rows))
    return path
