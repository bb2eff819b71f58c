"""Writes the files that both sides read."""

import csv
import json
import lzma
import random

from measure import TUTOR, measure, new_home

from support.workbooks import write_workbook

FORMATS = ("csv", "tsv", "json", "jsonl", "jsonl.xz", "xlsx", "folder")


def exported(name, folder):
    path = folder / f"{name}.jsonl"
    if not path.exists():
        with new_home():
            measure(TUTOR, "datasets", "export", name, path)
    return path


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


def converted(source, form):
    rows, path = records(source), source.with_name(f"as-{form}.{form}")
    if form in ("csv", "tsv"):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="," if form == "csv" else "\t")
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
        path.write_text(json.dumps(rows) if form == "json" else json_lines(rows))
    return path
