"""`text-tutor progress`: see it, recap a lesson, reset one, or move it between machines."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tutor import files
from tutor.cli.learner import add_profile_argument
from tutor.cli.shared import add_json_argument, output_width, print_json, print_notices, says_yes
from tutor.course.play.course import Course
from tutor.course.progress import transfer
from tutor.course.progress.journal import Journal, profiles
from tutor.course.review import recap
from tutor.course.review.overview import overview
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.safe import printable
from tutor.ui.render.progress import progress_lines
from tutor.ui.render.text import unstyled
from tutor.wording import counted

Output = tuple[object, str]
"""What to print with --json, and what without."""


def configure(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--recap",
        nargs="?",
        const="",
        metavar="LESSON",
        help="print a lesson's recap as Markdown, or every lesson's",
    )
    action.add_argument(
        "--reset", metavar="LESSON", help="mark a lesson as new; first attempts stay on record"
    )
    action.add_argument(
        "--export", type=user_path, metavar="FILE", help="write all progress to a file"
    )
    action.add_argument(
        "--import", type=user_path, dest="source", metavar="FILE", help="take in an exported file"
    )
    action.add_argument("--profiles", action="store_true", help="list this account's profiles")
    parser.add_argument("--name", default="", help="with --export: your name, for a class report")
    parser.add_argument(
        "--yes", action="store_true", help="with --import: the file is mine, so do not ask"
    )
    parser.add_argument(
        "--output", type=user_path, metavar="FILE", help="with --recap: write it here"
    )
    parser.add_argument("--replace", action="store_true", help="let --output overwrite")
    add_profile_argument(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.name and not args.export:
        raise TutorError("--name goes with --export. To see someone's progress, use --profile.")
    if args.output and args.recap is None:
        raise TutorError("--output goes with --recap. To save all progress, use --export FILE.")
    if args.yes and not args.source:
        raise TutorError("--yes goes with --import.")
    journal = Journal.open(args.profile)
    print_notices(journal.take_notices())
    with Engine(plugins=args.plugin) as engine:
        value, text = _act(Course(engine, journal), args)
    if args.json:
        print_json(value)
    else:
        print(printable(text, newlines=True).rstrip())
    return 0


def _act(course: Course, args: argparse.Namespace) -> Output:
    if args.profiles:
        return profiles(), "\n".join(profiles()) or "No profile has any progress yet."
    if args.export:
        count = transfer.export_progress(course.journal, args.export, args.name)
        return {"exported": count}, f"Exported {counted(count, 'record')} to {args.export}."
    if args.source:
        confirm = partial(_confirm, agreed=args.yes)
        count, notices = transfer.import_progress(course.journal, args.source, confirm)
        print_notices(notices)
        text = f"Imported {counted(count, 'new record')}." if count else "Nothing in it is new."
        return {"imported": count}, text
    if args.reset is not None:
        course.reset(args.reset)
        transfer.require_saved(course.journal)
        return {"reset": args.reset}, "It is as new. Your first attempts stay on record."
    if args.recap is not None:
        return _recap(course, args.recap, args.output, args.replace)
    found = overview(course)
    print_notices(course.take_notices())
    return found, unstyled(progress_lines(found, output_width()))


def _confirm(doubt: str, *, agreed: bool) -> bool:
    if agreed:
        return True
    print_notices([doubt])
    return sys.stdin.isatty() and says_yes("Is it yours?")


def _recap(course: Course, name: str, output: Path | None, replace: bool) -> Output:
    found = [recap.recap_named(course, name)] if name else recap.recaps(course.journal)
    if not found:
        raise TutorError("There is no recap yet. Play a lesson with: text-tutor learn")
    markdown = "\n".join(map(recap.as_markdown, found))
    if not output:
        return found, markdown
    transfer.refuse_progress_folder(course.journal, output)
    transfer.refuse_export(output)
    files.write(output, [markdown.encode()], replace=replace)
    return found, f"Wrote {output}."
