"""Downloads a pretrained model from the hub. This is the tutor's only use of the network."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from tutor import files
from tutor.engine.digest import walk
from tutor.engine.pretrained import RECEIPT, Receipt
from tutor.errors import TutorError

_SHA256_DIGITS = 64


class Offer(msgspec.Struct, frozen=True):
    """What the hub has of one model."""

    receipt: Receipt
    checksums: dict[str, str]
    """Of each file, as Git makes them: SHA-256 for a large file, and SHA-1 for a small one."""


@contextmanager
def _hub(repository: str) -> Iterator[Any]:
    """The hub's own client, with its errors as messages."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub
    from huggingface_hub.errors import HfHubHTTPError

    huggingface_hub.logging.set_verbosity_error()
    try:
        yield huggingface_hub
    except Exception as error:  # It passes on the errors of whichever HTTP library it uses.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise TutorError(
                f"The hub has no model {repository}, or does not let you download it.",
                "Check the name.",
            ) from None
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise TutorError(
            f"The download of {repository} stopped: {reason}.",
            "Run the command again: it keeps the files that are complete. For a machine with no "
            "network, see: text-tutor download --help",
        ) from None


def look_up(repository: str, revision: str, wanted: Collection[str]) -> Offer:
    """Asks the hub which of the files it has. It downloads none of them."""
    with _hub(repository) as hub:
        info = hub.model_info(repository, revision=revision or None, timeout=30)
        names = sorted({each.rfilename for each in info.siblings or ()}.intersection(wanted))
        found = {
            name: hub.get_hf_file_metadata(hub.hf_hub_url(repository, name, revision=info.sha))
            for name in names
        }
    licence = str(getattr(info.card_data, "license", None) or "not stated")
    sizes = {name: each.size or 0 for name, each in found.items()}
    checksums = {name: each.etag or "" for name, each in found.items()}
    return Offer(Receipt(repository, info.sha, licence, sizes), checksums)


def fetch(offer: Offer, folder: Path, public: bool) -> None:
    """Fills a hidden folder, and then renames it. So `folder` never holds half a model.

    Everyone can read a `public` model, whatever the umask.
    """
    receipt, stage = offer.receipt, folder.with_name(f".{folder.name}.part")
    with _claimed(stage):
        # The client leaves half a file here if it is killed, and never uses that again.
        shutil.rmtree(stage / ".cache", ignore_errors=True)
        for name, checksum in offer.checksums.items():
            if _has_checksum(stage / name, checksum):
                continue
            (stage / name).unlink(missing_ok=True)
            with _hub(receipt.repository) as hub:
                hub.hf_hub_download(
                    receipt.repository, name, revision=receipt.revision, local_dir=stage
                )
            if not _has_checksum(stage / name, checksum):
                raise TutorError(
                    f"{name} of {receipt.repository} arrived damaged.", "Run the command again."
                )
        shutil.rmtree(stage / ".cache", ignore_errors=True)
        _remove_others(stage, receipt.sizes)
        content = msgspec.json.format(msgspec.json.encode(receipt))
        files.write(stage / RECEIPT, [content, b"\n"], access="usual")
        if public:
            _let_everyone_read([folder.parent, *walk(stage)])
        shutil.rmtree(folder, ignore_errors=True)
        stage.rename(folder)


def _remove_others(stage: Path, names: Collection[str]) -> None:
    """An earlier download that was stopped may have wanted other files."""
    for path in [*walk(stage)]:
        if path.is_file() and str(path.relative_to(stage)) not in names:
            path.unlink()


def _let_everyone_read(paths: list[Path]) -> None:
    for path in paths:
        with suppress(PermissionError):  # Another teacher may own the folder of models.
            path.chmod(path.stat().st_mode | (0o555 if path.is_dir() else 0o444))


@contextmanager
def _claimed(stage: Path) -> Iterator[None]:
    """Locks the hidden folder, so that two commands never fill it at once."""
    stage.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(stage, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TutorError("Another command is downloading this model.", "Wait for it.") from None
        except OSError:  # Some network file systems have no locks. The checksums still hold.
            pass
        yield
    finally:
        os.close(descriptor)


def _has_checksum(path: Path, checksum: str) -> bool:
    if not path.is_file():
        return False
    if len(checksum) == _SHA256_DIGITS:
        hasher = hashlib.sha256()
    else:
        # Git hashes a short header before the contents.
        hasher = hashlib.sha1(f"blob {path.stat().st_size}\0".encode(), usedforsecurity=False)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hasher).hexdigest() == checksum
