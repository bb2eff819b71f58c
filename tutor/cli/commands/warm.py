"""`text-tutor warm`: compute every lesson once, so that no learner has to."""

import argparse
import os
import re
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from tutor.cli.checkup.access import closed_to_others
from tutor.cli.shared import (
    add_json_argument,
    megabytes,
    print_json,
    print_notices,
    print_wrapped,
    run_job,
)
from tutor.course.format.catalogue import Catalogue, Item
from tutor.course.format.variants import MAX_VARIANTS
from tutor.course.play.warming import WarmingPlan, plan
from tutor.engine.cache import VECTORS, Cache, vectors_prefix
from tutor.engine.client.discovery import load_manifest, stored_manifest
from tutor.engine.client.scheduler import Engine, stored_result
from tutor.engine.pretrained import commands_for
from tutor.errors import TutorError, as_field
from tutor.safe import printable
from tutor.settings import shared_cache_dir
from tutor.wording import counted

_ENTRY = re.compile(r"(manifest-)?[0-9a-f]{32}|[0-9a-f]*\.[0-9a-f]+\.part")


class Warmed(Struct, frozen=True):
    name: str
    computed: int
    present: int
    problems: list[str]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lessons", nargs="*", metavar="LESSON", help="only these lessons (default: the playlist)"
    )
    parser.add_argument(
        "--variants",
        type=int,
        default=0,
        metavar="N",
        help="also compute the first N review variants of each question",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--personal", action="store_true", help="fill your own cache, even if there is a site"
    )
    where.add_argument(
        "--keep", action="store_true", help="keep the shared entries that no lesson here needs"
    )
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.variants < 0:
        raise TutorError("--variants must be 0 or more.")
    shared = None if args.personal else shared_cache_dir()
    cache = _shared_cache(shared) if shared else Cache.personal()
    with ExitStack() as stack:
        if shared:
            stack.enter_context(_without_own_datasets())
        engine = stack.enter_context(Engine(args.plugin, cache, args.recompute))
        catalogue = Catalogue(engine.manifest())
        print_notices(catalogue.notices)
        named = [item for name in args.lessons for item in catalogue.find(name)]
        items = named or catalogue.playlist
        reports: list[Warmed] = []
        downloads: list[str] = []
        for item in items:
            lesson = plan(item, engine.manifest(), args.variants)
            reports.append(_warm(engine, lesson, args))
            downloads += lesson.downloads
        if commands := commands_for(downloads, for_site=bool(shared)):
            remedy = " && ".join([*commands, "text-tutor warm"])
            print_notices([f"Some parts of lessons need a pretrained model. Run: {remedy}"])
        # Last, because running code for the first time leaves bytecode, which outdates a manifest.
        for plugins in {(), engine.plugins}:
            load_manifest(plugins, cache)
        failed = any(report.problems for report in reports)
        # What a lesson with a fault needs is not known, so nothing is removed until it is fixed.
        pruning = shared and not (args.keep or args.lessons or failed)
        pruned = _prune(engine, catalogue.items) if pruning else 0
    if args.json:
        where = {"cache": str(cache.folder), "shared": bool(shared), "bytes": cache.size()}
        print_json(where | {"pruned": pruned, "lessons": reports})
    else:
        removed = f" Removed {counted(pruned, 'result')} that no lesson needs." if pruned else ""
        print_wrapped(
            f"Computed {counted(sum(each.computed for each in reports), 'result')}.{removed} The "
            f"{'shared' if shared else 'personal'} cache holds {megabytes(cache.size())}:"
        )
        print(printable(str(cache.folder)))
    if shared and (closed := closed_to_others(shared)):
        print_notices([f"Other users cannot get into {closed}, and so cannot read the cache."])
    return 1 if failed else 0


def _shared_cache(folder: Path) -> Cache:
    if not folder.parent.is_dir():
        raise TutorError(
            f"There is no site folder {folder.parent}. Create it, or correct the setting site."
        )
    with suppress(OSError):
        folder.mkdir()
        # Where a group of teachers shares the site folder, they share the cache too.
        for_group = folder.parent.stat().st_mode & (stat.S_IWGRP | stat.S_ISGID)
        folder.chmod(0o755 | for_group)
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise TutorError(
            f"You cannot write to {folder}. Ask the site folder's owner to run text-tutor warm, "
            "or fill your own cache with: text-tutor warm --personal"
        )
    return Cache(folder, public=True)


@contextmanager
def _without_own_datasets() -> Iterator[None]:
    """What a user has added is private, and may go by the name of one of the site's datasets."""
    before = os.environ.get("XDG_DATA_HOME")
    with tempfile.TemporaryDirectory() as nothing:
        os.environ["XDG_DATA_HOME"] = nothing
        try:
            yield
        finally:
            if before is None:
                del os.environ["XDG_DATA_HOME"]
            else:
                os.environ["XDG_DATA_HOME"] = before


def _warm(engine: Engine, lesson: WarmingPlan, args: argparse.Namespace) -> Warmed:
    start, computed, problems = time.monotonic(), 0, [*lesson.problems]
    missing = lesson.needs if args.recompute else lesson.missing_from(engine.cache)
    for key, need in missing.items():
        try:
            run_job(engine, need.job)
        except TutorError as error:
            if not need.optional:
                problems.append(f"{need.block}: {error.message(as_field)}")
            continue
        if not stored_result(key, engine.cache, engine.manifest()):
            raise TutorError(
                f"A result could not be kept in {engine.cache.folder}. Either there is no room, "
                "or the install or the data changed meanwhile. Run text-tutor warm again."
            )
        computed += 1
    report = Warmed(lesson.lesson, computed, len(lesson.needs) - len(missing), problems)
    if not args.json:
        counts = f"{computed:3} computed, {report.present:3} already there"
        print(printable(f"{report.name:<32} {counts} {time.monotonic() - start:6.1f} s"))
        sys.stdout.flush()
    print_notices(f"{report.name}: {problem}" for problem in problems)
    return report


def _prune(engine: Engine, items: list[Item]) -> int:
    """Removes only what a cache writes. Review variants stay, whichever run computed them."""
    cache, manifest = engine.cache, engine.manifest()
    names = {Path(path).name for _, _, path in cache.entries()}
    spare = {name for name in names if _ENTRY.fullmatch(name)}
    spare -= {name for name in spare if "manifest" in name and stored_manifest(name, cache)}
    for variants in (0, MAX_VARIANTS):
        for item in items:
            if spare:
                spare -= plan(item, manifest, variants).needs.keys()
    current = tuple(vectors_prefix(manifest.digest, entry.digest) for entry in manifest.entries)
    spare |= {name for name in cache.keys_with(VECTORS) if not name.startswith(current)}
    for name in spare:
        with suppress(OSError):
            (cache.folder / name).unlink()
    return sum(not (cache.folder / name).exists() for name in spare)
