"""From a file to its bytes, and from bytes to text."""

import io
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tutor.engine.data.table import check_bytes
from tutor.errors import TutorError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from zipfile import ZipFile, ZipInfo

_BLOCK = 1 << 20
_ENOUGH_TO_JUDGE = 32 << 20
_BINARY = {
    rb"%PDF-": "a PDF file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"PAR1[\x00-\x1f]": "a Parquet file",
    rb"SQLite format 3\x00": "an SQLite database",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\{\\rtf": "a rich-text document",
    rb".{257}ustar[\x00 ]": "a tar archive, which must be unpacked first",
    rb"7z\xbc\xaf|Rar!\x1a": "an archive, which must be unpacked first",
}
# Escape and white space are left out: text copied from a terminal has them.
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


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


def damaged(error: Exception) -> TutorError:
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


def binary_kind(raw: bytes) -> str | None:
    """What the bytes are, if they are not text."""
    head = raw[:4096]
    for magic, kind in _BINARY.items():
        if re.match(magic, head, re.DOTALL):
            return kind
    is_utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not is_utf16 and len(_CONTROLS.findall(head)) > 2 + len(head) / 20:
        return "a binary file"
    return None


def as_text(raw: bytes) -> io.TextIOWrapper:
    """The bytes as lines of text, without a byte-order mark and with every line end as \\n."""
    from charset_normalizer import from_bytes

    # No text is too messy to read, and what is valid UTF-8 is UTF-8: left to its own ranking,
    # the library takes a review with one odd control character for Windows-1252.
    matches = from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    if not matches:
        raise TutorError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    is_utf8 = any("utf_8" in match.could_be_from_charset for match in matches)
    encoding = "utf_8_sig" if is_utf8 else matches[0].encoding
    return io.TextIOWrapper(io.BytesIO(raw), encoding)


def encoding_note(text: io.TextIOWrapper) -> tuple[str, ...]:
    """Windows-1252 is the one guess: almost any bytes are valid in it."""
    return ("It is not UTF-8, so read it as Windows-1252.",) if text.encoding == "cp1252" else ()
