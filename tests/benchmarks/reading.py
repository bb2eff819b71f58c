"""Times `read_corpus` against a script that knows the format: python tests/benchmarks/reading.py"""

import csv
import json
import lzma
import sys
import tempfile
import time
from pathlib import Path

from python_calamine import CalamineWorkbook

from tutor.engine.data.read import read_corpus
from tutor_plugins.datasets.imdb import imdb

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.workbooks import write_workbook


def write(path, rows):
    records = ({"text": text, "label": label} for text, label in rows)
    if path.suffix == ".xlsx":
        write_workbook(path, data=[("text", "label"), *rows])
    elif path.is_dir():
        for number, (text, label) in enumerate(rows):
            (path / label).mkdir(exist_ok=True)
            (path / label / f"{number}.txt").write_text(text, encoding="utf-8")
    elif path.suffix == ".xz":
        lines = "".join(json.dumps(record) + "\n" for record in records)
        path.write_bytes(lzma.compress(lines.encode(), preset=0))
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            if path.suffix == ".csv":
                csv.writer(file).writerows([("text", "label"), *rows])
            elif path.suffix == ".json":
                json.dump(list(records), file)
            else:
                file.writelines(json.dumps(record) + "\n" for record in records)


def by_script(path):
    if path.suffix == ".xlsx":
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        rows = sheet.to_python()[1:]
    elif path.is_dir():
        rows = [(f.read_text(encoding="utf-8"), f.parent.name) for f in sorted(path.glob("*/*"))]
    elif path.suffix == ".csv":
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))[1:]
    else:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
            records = json.load(file) if path.suffix == ".json" else map(json.loads, file)
            rows = [(record["text"], record["label"]) for record in records]
    return list(zip(*rows, strict=True))


def seconds(read, path):
    times = []
    for _ in range(3):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return min(times)


def main():
    corpus = imdb()
    rows = list(zip(corpus.texts, corpus.labels, strict=True))
    cases = [(name, 1) for name in ("a.csv", "a.json", "a.jsonl", "a.jsonl.xz", "a.xlsx", "folder")]
    print(f"{'':12}{'reviews':>9}{'tutor':>8}{'script':>8}{'ratio':>7}")
    for name, copies in [*cases, ("a.csv", 10), ("a.jsonl", 10)]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name) if "." in name else Path(folder)
            write(path, rows * copies)
            ours, theirs = seconds(read_corpus, path), seconds(by_script, path)
        print(f"{name:12}{len(rows) * copies:9,}{ours:8.2f}{theirs:8.2f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
