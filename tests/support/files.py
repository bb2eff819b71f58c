"""Makes and reads the small files that tests give to the tutor and get from it."""

import csv
import io
import zipfile
from pathlib import Path


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def csv_rows(path):
    """The rows of a table that the tutor wrote, each by the names of its columns."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
