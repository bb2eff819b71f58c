"""`text-tutor site`: set up a class's folder, or repair its permissions."""

import argparse
import shlex
from pathlib import Path

from tutor.cli.checkup.access import closed_to_others
from tutor.cli.shared import print_next_step, print_notices, print_wrapped
from tutor.course.classroom import site
from tutor.course.format.catalogue import Catalogue, items_in
from tutor.engine.client.scheduler import Engine
from tutor.errors import UnknownNameError
from tutor.files import user_path
from tutor.settings import settings_files, site_dir, site_for_everyone
from tutor.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=user_path, metavar="FOLDER", help="where the site is to be")
    parser.add_argument(
        "--playlist",
        nargs="+",
        metavar="LESSON",
        help="the class's lessons in order, in place of any playlist; core means the core path",
    )


def run(args: argparse.Namespace) -> int:
    folder = args.folder.resolve()
    lessons = _lessons(args, folder) if args.playlist else []
    site.set_up(folder)
    print_wrapped(f"The site {folder} is ready. Only you can read what learners submit to it.")
    if lessons:
        site.write_playlist(folder, lessons)
        size = counted(len(lessons), "lesson")
        print_wrapped(f"Its playlist now has {size}: {', '.join(lessons)}.")
    in_use = site_dir()
    if written := site.adopt(folder):
        in_use = folder
        print_wrapped(f"It is now your own site, as set in {written}.")
    steps = {}
    if site_for_everyone() != folder:
        steps["each learner, in ~/.profile"] = f"export TEXT_TUTOR_SITE={shlex.quote(str(folder))}"
        steps[f"or, for everyone, this line in {settings_files()[1]}"] = site.setting_line(folder)
    if in_use == folder:
        steps["you, before the class"] = "text-tutor warm && text-tutor doctor"
    else:
        print_notices([_not_in_use(folder, in_use)])
    for purpose, command in steps.items():
        print_next_step(purpose, command)
    if closed := closed_to_others(folder):
        print_notices([f"Learners cannot get into {closed}. For the fix, run: text-tutor doctor"])
    return 0


def _not_in_use(folder: Path, in_use: Path | None) -> str:
    if in_use is None:
        return f"Your setting site is empty, so warm and report do not use {folder}."
    return (
        f"The setting site names another folder, {in_use}. The commands warm and report, and the "
        "learners who have that setting, go on using it. Run this command on that folder, or "
        f"change the setting to {folder} for you and for them."
    )


def _lessons(args: argparse.Namespace, folder: Path) -> list[str]:
    catalogue = Catalogue(Engine(plugins=args.plugin).manifest())
    catalogue.items += items_in(folder / "lessons")
    found = []
    for name in args.playlist:
        if name == "core":
            found += [item.header.id for item in catalogue.items if item.header.core]
        elif item := catalogue.named(name):
            found.append(item.header.id)
        else:
            raise UnknownNameError("lesson", name, (each.header.id for each in catalogue.items))
    return list(dict.fromkeys(found))
