"""From a file to its bytes, unpacked, and whether they are text."""

import codecs
import io
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tutor.data.reading.table import EncodingError, check_bytes
from tutor.decoding import open_text
from tutor.errors import Advice, Setting, TutorError
from tutor.wording import quoted

if TYPE_CHECKING:
    from collections.abc import Iterator
    from zipfile import ZipFile, ZipInfo

UNKNOWN_BINARY = "a binary file"
_BLOCK = 1 << 20
_ENOUGH_TO_JUDGE = 32 << 20
_HEAD = 4096
"""How many bytes are looked at to tell text from other things."""
_STRAY_CONTROLS, _CONTROL_SHARE = 2, 0.05
"""Text may hold this many control characters, plus this share of its length."""
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_USUAL_NAMES = {"cp932": "Shift-JIS (cp932)", "gb18030": "GBK (gb18030)"}
_BINARY = {
    rb"%PDF-": "a PDF file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"PAR1[\x00-\x1f]": "a Parquet file",
    rb"ARROW1\x00|\xff\xff\xff\xff..\x00\x00": "an Arrow or Feather file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF": "an HDF5 file",
    rb"\$FL[23]@|<stata_dta>|RDX[23]\n": "a file of SPSS, Stata or R",
    rb"SQLite format 3\x00": "an SQLite database",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\{\\rtf": "a rich-text document",
    rb".{257}ustar[\x00 ]": "a tar archive, which must be unpacked first",
    rb"7z\xbc\xaf|Rar!\x1a": "an archive, which must be unpacked first",
}
_MAGIC = re.compile(b"|".join(b"(%s)" % magic for magic in _BINARY), re.DOTALL)
# Escape and white space are left out: text copied from a terminal has them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b"))


def _zstd_blocks(file: IO[bytes]) -> "Iterator[bytes]":
    # The library's stream reader takes a file that is cut short for a complete one.
    import zstandard

    frame = None
    try:
        # Small feeds, as a few bytes can unpack to a great many.
        while data := file.read(4096):
            while data:
                frame = frame or zstandard.ZstdDecompressor().decompressobj()
                yield frame.decompress(data)
                data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    except zstandard.ZstdError as error:
        raise OSError(error) from None
    if frame:
        raise EOFError("it ends too soon")


def read_bytes(path: Path) -> bytes:
    """The file's content, decompressed if its first bytes say that it is compressed."""
    size = path.stat().st_size
    check_bytes(size)
    with path.open("rb") as file:
        return _unpack(file, size)


def unpacked(raw: bytes) -> bytes:
    """As `read_bytes`, for a file in a zip or a folder."""
    return _unpack(io.BufferedReader(io.BytesIO(raw)), len(raw))


def _unpack(file: "io.BufferedReader[Any]", size: int) -> bytes:
    magic = file.peek(10)
    stream: Any = file
    if magic.startswith(b"\x1f\x8b"):
        import gzip

        stream = gzip.GzipFile(fileobj=file)
    elif re.match(rb"BZh\d(1AY&SY|\x17rE8P)", magic):
        import bz2

        stream = bz2.BZ2File(file)
    elif magic.startswith(b"\xfd7zXZ\x00"):
        import lzma

        stream = lzma.LZMAFile(file)  # noqa: SIM115
    is_zstd = magic.startswith(b"\x28\xb5\x2f\xfd")
    blocks = _zstd_blocks(file) if is_zstd else iter(lambda: stream.read(_BLOCK), b"")
    content = io.BytesIO()
    try:
        for block in blocks:
            content.write(block)
            check_bytes(content.tell())
            if size and content.tell() > _ENOUGH_TO_JUDGE:
                # At this rate it would be twice the limit: do not wait to find out.
                check_bytes(content.tell() * size / file.tell() / 2)
    except TutorError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise damaged(error) from None
    return content.getvalue()


def damaged(error: BaseException) -> TutorError:
    return TutorError(f"it is damaged or incomplete ({error}). Download or save it again.")


def open_zip(raw: bytes) -> "ZipFile":
    from zipfile import BadZipFile, ZipFile

    try:
        archive = ZipFile(io.BytesIO(raw))
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged(error) from None
    check_bytes(sum(member.file_size for member in archive.infolist()))
    return archive


def read_member(archive: "ZipFile", member: "ZipInfo") -> bytes:
    if member.flag_bits & 1:
        raise TutorError("it is protected by a password. Unpack it first.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except Exception as error:  # As above.
        raise damaged(error) from None


def binary_kind(raw: bytes, encoding: str | None) -> str | None:
    """What the bytes are, if they are not text."""
    head = raw[:_HEAD]
    if known := _MAGIC.match(head):
        return list(_BINARY.values())[known.groups().index(known[0])]
    if encoding or head.startswith(_WIDE_MARKS):
        return None  # Text in UTF-16 or UTF-32 is full of zero bytes.
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return UNKNOWN_BINARY if controls > _STRAY_CONTROLS + _CONTROL_SHARE * len(head) else None


def as_text(raw: bytes, encoding: str | None) -> io.TextIOWrapper:
    """The bytes as a text stream. Reading it raises UnicodeError if the encoding is wrong."""
    try:
        return open_text(raw, encoding)
    except UnicodeError:
        raise
    except (LookupError, ValueError):
        raise EncodingError(
            f"there is no encoding {quoted(encoding or '')}.",
            "Give ",
            Setting("encoding"),
            " a name such as utf-8, cp1250 or shift_jis.",
        ) from None


def encoding_note(raw: bytes, text: io.TextIOWrapper, given: str | None) -> tuple[str, ...]:
    """Says which encoding was guessed. The bytes themselves prove ASCII and the UTF family."""
    if given or text.encoding.lower().startswith("utf") or raw.isascii():
        return ()
    name = _USUAL_NAMES.get(text.encoding.lower(), text.encoding)
    return (
        Advice.naming(
            f"It is not UTF-8, so it was read as {name}. If the letters look wrong, name the "
            "encoding with ",
            Setting("encoding"),
            ".",
        ),
    )
