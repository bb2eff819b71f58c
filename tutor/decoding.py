"""The one place where the bytes of a user's file become text.

Exported programs are given the source of what they use here, so it imports nothing of the tutor.
"""

import io
from pathlib import Path
from unicodedata import normalize

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1252", "cp1251", "cp1254", "cp1256", "cp874", "cp932", "gb18030"),
)


def open_text(raw: bytes, encoding: str | None = None) -> io.TextIOWrapper:
    """The bytes as text, without a byte-order mark and with every line end as \\n."""
    import chardet

    if encoding is None:
        size = max(len(raw), 1)
        encoding = chardet.detect(raw, max_bytes=size, include_encodings=ENCODINGS)["encoding"]
    # chardet names no encoding for text with many control characters, as from a terminal.
    text = io.TextIOWrapper(io.BytesIO(raw), encoding or "utf-8")
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def read_text(path: Path) -> str:
    """The text of a user's file, in whichever encoding it was saved. ValueError if none fits."""
    try:
        return open_text(path.read_bytes()).read()
    except UnicodeError:
        raise ValueError(f"{path.name} is not a text file. Save it as UTF-8.") from None


def with_joined_accents(text: str) -> str:
    """An accent that is a character of its own cannot be seen, but a tokenizer splits there."""
    return text if text.isascii() else normalize("NFC", text)
