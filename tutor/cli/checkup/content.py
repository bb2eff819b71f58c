"""The site folder, the datasets, the lessons and how many of their results are ready."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from tutor.cli.checkup import Finding
from tutor.cli.checkup.access import closed_to_others
from tutor.course.format.catalogue import Catalogue
from tutor.course.play.warming import plan
from tutor.course.progress.inbox import account_name, inbox_fault, inbox_of
from tutor.engine.cache import Cache
from tutor.engine.client.discovery import manifest_key, stored_manifest
from tutor.engine.client.scheduler import Engine
from tutor.engine.datasets import listings
from tutor.engine.pretrained import commands_for
from tutor.settings import shared_cache_dir, site_dir
from tutor.wording import counted


def site() -> Iterator[Finding]:
    folder = site_dir()
    if folder is None:
        yield Finding("site", "none; only a class needs one")
    elif not os.access(folder, os.F_OK) and not closed_to_others(folder):
        fix = "Create it, or correct the setting site."
        yield Finding("site", f"There is no folder {folder}", "problem", fix)
    elif closed := next(filter(None, map(closed_to_others, _for_learners(folder))), None):
        opening = "chmod -R a+rX" if closed.is_relative_to(folder) else "chmod a+x"
        if closed in folder.parents:
            fix, target = "Move the site, or have the owner run:", closed
        else:
            fix, target = "Have the owner run:", folder
        yield Finding(
            "site",
            f"Only its owner can read {closed}",
            "warning" if os.access(closed, os.R_OK) else "problem",
            fix,
            f"{opening} {shlex.quote(str(target))}",
        )
    elif open_ := next(filter(_anyone_writes, _for_learners(folder)), None):
        fix, command = "Have the owner run:", f"chmod -R o-w {shlex.quote(str(folder))}"
        yield Finding("site", f"Any user can change {open_}", "warning", fix, command)
    else:
        yield Finding("site", str(folder))


def submissions() -> Iterator[Finding]:
    if not (folder := site_dir()) or not os.access(folder, os.X_OK):
        return
    inbox = inbox_of(folder)
    command = f"text-tutor site {shlex.quote(str(folder))}"
    if not os.path.lexists(inbox):
        yield Finding("submit", f"This site takes no submissions. To allow them, run: {command}")
    elif fault := inbox_fault(inbox):
        yield Finding("submit", fault, "problem", "As the site folder's owner, run:", command)
    else:
        teacher = account_name(inbox.stat().st_uid)
        yield Finding("submit", f"Anyone can submit, and only {teacher} can read the submissions")


def data(engine: Engine) -> Iterator[Finding]:
    found = listings(engine.manifest())
    yield Finding("data", ", ".join(each.name for each in found) or "no datasets")
    for each in found:
        if each.problem or (each.path and not os.access(each.path, os.R_OK)):
            detail = f"{each.name}: {each.problem or 'Cannot be read.'}"
            yield Finding("data", detail, "warning", f"Fix, rename or remove {each.path}")


def lessons(engine: Engine) -> Iterator[Finding]:
    manifest = engine.manifest()
    catalogue = Catalogue(manifest)
    listed = len(catalogue.playlist)
    chosen = f", {listed} of them in the playlist" if listed != len(catalogue.items) else ""
    yield Finding("lessons", counted(len(catalogue.items), "lesson") + chosen)
    for notice in catalogue.notices:
        yield Finding("lessons", notice, "warning", "Correct that file.")
    plans = [plan(item, manifest) for item in catalogue.playlist]
    for each in plans:
        for problem in each.problems[:1]:
            fix, command = "For all its flaws, run:", f"text-tutor check {shlex.quote(each.lesson)}"
            yield Finding("lessons", f"{each.lesson}: {problem}", "problem", fix, command)
    yield from _models([name for each in plans for name in each.downloads])
    shared = shared_cache_dir()
    cache = Cache(shared) if shared else engine.cache
    needed = sum(len(each.needs) for each in plans)
    missing = [need for each in plans for need in each.missing_from(cache).values()]
    where = "shared" if shared else "personal"
    detail = f"{needed - len(missing)} of the lessons' {needed} results are in the {where} cache"
    fix, command = "As the site folder's owner, run:", "text-tutor warm"
    if shared and not all(need.optional for need in missing):
        yield Finding(
            "warmth", f"{detail}, so each learner computes the rest.", "warning", fix, command
        )
    elif shared and not stored_manifest(manifest_key(()), cache):
        yield Finding(
            "warmth", f"{detail}, but not this install's plugin list.", "warning", fix, command
        )
    else:
        yield Finding("warmth", detail)


def _models(names: list[str]) -> Iterator[Finding]:
    """They are optional, so only a teacher is warned: a whole class would each download them."""
    is_site = site_dir() is not None
    if not (remedy := " && ".join(commands_for(names, for_site=is_site))):
        yield Finding("models", ", ".join(dict.fromkeys(names)) or "no lesson needs one")
    elif is_site:
        detail = "Some parts of the lessons need pretrained models that the site cannot give."
        yield Finding("models", detail, "warning", "As the site folder's owner, run:", remedy)
    else:
        yield Finding("models", f"Optional parts of the lessons need a download. Run: {remedy}")


def _for_learners(folder: Path) -> Iterator[Path]:
    yield folder
    for pattern in ("playlist.txt", "lessons", "datasets", "cache", "models"):
        yield from folder.glob(pattern)
        yield from folder.glob(f"{pattern}/[!.]*")
    yield from folder.glob("lessons/[!.]*/[!.]*")
    yield from folder.glob("models/[!.]*/**/*")


def _anyone_writes(path: Path) -> bool:
    return path.exists() and bool(path.stat().st_mode & 0o002)
