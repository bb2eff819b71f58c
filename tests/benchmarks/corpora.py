"""Writes the files that both sides read."""

import csv
import json
import lzma
import random
import re
import zipfile
from xml.sax.saxutils import escape

from measure import TUTOR, measure, new_home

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
        _workbook(path, [list(rows[0]), *(row.values() for row in rows)])
    elif form == "folder":
        for number, row in enumerate(rows):
            (path / row["label"]).mkdir(parents=True, exist_ok=True)
            (path / row["label"] / f"{number:06}.txt").write_text(row["text"], encoding="utf-8")
    else:
        path.write_text(json.dumps(rows) if form == "json" else json_lines(rows))
    return path


def _workbook(path, rows):
    def cell(text):
        return f'<c t="inlineStr"><is><t>{escape(re.sub(r"[^ -~]", " ", text))}</t></is></c>'

    sheet = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        relation = f'<Relationship Id="r1" Type="{schema}/{kind}" Target="{target}"/>'
        return f"<Relationships>{relation}</Relationships>"

    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>'
        '<sheet name="data" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
