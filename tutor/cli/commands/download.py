"""`text-tutor download`: fetch a pretrained model, after asking."""

import argparse
import os
import sys
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tutor.cli.shared import add_json_argument, megabytes, print_json, print_wrapped, says_yes
from tutor.engine import fetching, pretrained
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.manifest import DownloadInfo, Manifest
from tutor.errors import TutorError, UnknownNameError
from tutor.safe import printable
from tutor.settings import models_dir, site_models_dir


class Listed(Struct, frozen=True):
    name: str
    summary: str
    repository: str
    licence: str
    megabytes: float
    folder: str | None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="DOWNLOAD",
        help="a short name, or OWNER/MODEL on huggingface.co (default: list the short names)",
    )
    parser.add_argument("--site", action="store_true", help="put it in the site, for the class")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    parser.add_argument(
        "--only",
        action="append",
        metavar="NAME",
        help="of OWNER/MODEL, fetch only this file, such as tokenizer.json",
    )
    add_json_argument(parser)
    parser.epilog = (
        "For a machine with no network, download on another machine. Then copy the model's "
        "folder into the folder of models that this command names when it lists them."
    )


def run(args: argparse.Namespace) -> int:
    manifest = Engine(args.plugin).manifest()
    if not args.names:
        _print_list(_listed(manifest), args.json)
        return 0
    declared = {each.name: each for each in manifest.downloads}
    for name in args.names:
        if name not in declared and not ("/" in name and pretrained.is_name(name)):
            raise manifest.missing(UnknownNameError("download", name, declared))
    known = sorted({file for each in manifest.downloads for file in each.all_files})
    for file in args.only or ():
        if file not in known:
            raise UnknownNameError("file", file, known, "for --only")
    store = _site_store() if args.site else models_dir()
    if not pretrained.has_libraries():
        raise TutorError("Pretrained models need more libraries.", f"Run: {pretrained.INSTALL}")
    for name in dict.fromkeys(args.names):
        folder = pretrained.folder_in(store, name)
        if name in declared:
            outcome = _get_declared(declared[name], folder, args)
        else:
            outcome = _get_from_hub(name, args.only or known, folder, args)
        if outcome is None:
            print("Nothing was downloaded. To skip the question, add --yes.", file=sys.stderr)
            return 1
        if not args.json:
            print(printable(outcome))
    if args.json:
        print_json([each for each in _listed(manifest) if each.name in args.names])
    return 0


def _site_store() -> Path:
    store = site_models_dir()
    if store is None or not store.parent.is_dir():
        raise TutorError("There is no site.", "Set one up with: text-tutor site FOLDER")
    if not os.access(store if store.exists() else store.parent, os.W_OK):
        raise TutorError(
            f"You cannot write to {store.parent}.", "Ask its owner, or leave out --site."
        )
    return store


def _get_declared(download: DownloadInfo, folder: Path, args: argparse.Namespace) -> str | None:
    """Says where the model is, or gives None if the user does not agree to download it.

    The plugin gives the size and the licence, so the hub hears nothing before the answer.
    """
    name = download.name
    for place in filter(None, (folder, None if args.site else pretrained.downloaded(name))):
        receipt = pretrained.receipt_in(place)
        if receipt and download.revision in ("", receipt.revision):
            return f"{name} is already in {place}"
    size = download.megabytes * 1e6
    if not _agreed(download.repository, size, download.licence, folder, args):
        return None
    offer = fetching.look_up(download.repository, download.revision, download.all_files)
    for file in download.files:
        if file not in offer.checksums:
            raise TutorError(f"{download.repository} has no file {file}.")
    offer = replace(offer, receipt=replace(offer.receipt, licence=download.licence))
    fetching.fetch(offer, folder, public=args.site)
    return f"{name} is now in {folder}"


def _get_from_hub(
    name: str, wanted: list[str], folder: Path, args: argparse.Namespace
) -> str | None:
    """As `_get_declared`, but the hub must first be asked for the size and the licence."""
    held = pretrained.receipt_in(folder)
    # With --only, the files of an earlier download stay.
    offer = fetching.look_up(name, "", {*wanted, *(held.sizes if held else ())})
    receipt = offer.receipt
    if not receipt.sizes:
        raise TutorError(f"{name} has no file that the tutor can use: {', '.join(wanted)}.")
    if held == receipt:
        return f"{name} is already in {folder}"
    what = f"{name} ({', '.join(receipt.sizes)})"
    if not _agreed(what, sum(receipt.sizes.values()), receipt.licence, folder, args):
        return None
    fetching.fetch(offer, folder, public=args.site)
    return f"{name} is now in {folder}"


def _agreed(what: str, size: float, licence: str, folder: Path, args: argparse.Namespace) -> bool:
    source = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    facts = {"Model": what, "From": source, "Size": megabytes(size), "Licence": licence}
    for label, text in (facts | {"To": str(folder)}).items():
        print(f"{label:<9}{printable(text)}", file=sys.stderr)
    return args.yes or says_yes("Download it?")


def _listed(manifest: Manifest) -> list[Listed]:
    """What the plugins declare, and then what has been downloaded by its name on the hub."""
    found = {}
    for each in manifest.downloads:
        folder = pretrained.downloaded(each.name)
        facts = each.summary, each.repository, each.licence, each.megabytes
        found[each.name] = Listed(each.name, *facts, str(folder) if folder else None)
    for store in filter(None, (site_models_dir(), models_dir())):
        for folder in sorted(store.glob("[!.]*--*")):
            if receipt := pretrained.receipt_in(folder):
                name, size = receipt.repository, sum(receipt.sizes.values()) / 1e6
                found.setdefault(name, Listed(name, "", name, receipt.licence, size, str(folder)))
    return list(found.values())


def _print_list(found: list[Listed], as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    for each in found:
        state = f"in {each.folder}" if each.folder else "not downloaded"
        print(printable(f"{each.name}  {each.summary}".rstrip()))
        size = megabytes(each.megabytes * 1e6)
        print(printable(f"    {each.repository}, {size}, {each.licence}"))
        print(printable(f"    {state}"))
    print()
    if not pretrained.has_libraries():
        print_wrapped(f"Pretrained models need more libraries. First run: {pretrained.INSTALL}")
    print_wrapped("To get one, or any OWNER/MODEL of huggingface.co: text-tutor download NAME")
    print_wrapped(f"Your own folder of models is {models_dir()}")
