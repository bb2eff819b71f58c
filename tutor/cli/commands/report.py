"""`text-tutor report`: how a class got on, from its submissions or its exported files."""

import argparse
import math
from datetime import date, datetime, time, timedelta
from pathlib import Path

from tutor import files
from tutor.cli.shared import add_json_argument, output_width, print_json, print_notices
from tutor.course.classroom.report import class_report
from tutor.course.classroom.roster import Roster, read_roster, read_submissions
from tutor.course.classroom.selection import RecordFilter, is_called, read_names
from tutor.course.classroom.tables import TABLES, as_csv
from tutor.course.progress.inbox import inbox_of
from tutor.course.progress.transfer import refuse_export
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.settings import site_dir
from tutor.ui.render.class_report import report_lines
from tutor.ui.render.terminal import is_full_screen
from tutor.ui.render.text import unstyled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=user_path,
        metavar="PATH",
        help="files from text-tutor progress --export, or folders of them "
        "(default: the site's submissions)",
    )
    parser.add_argument(
        "--roster", type=user_path, metavar="FILE", help="the class, a name a line: who is missing?"
    )
    parser.add_argument(
        "--lesson", action="append", default=[], help="only this lesson; may be given again"
    )
    parser.add_argument("--since", metavar="DATE", help="today, 2027-03-01 or '2027-03-01 14:00'")
    parser.add_argument("--until", metavar="DATE", help="as --since; a whole day is included")
    parser.add_argument(
        "--watch", action="store_true", help="for the projector: predictions, live and unnamed"
    )
    parser.add_argument("--plain", action="store_true", help="with --watch: print line by line")
    parser.add_argument(
        "--csv", type=user_path, metavar="FILE", help="also write a table to this file"
    )
    parser.add_argument(
        "--rows", choices=TABLES, help="with --csv: what each row is (default: answers)"
    )
    parser.add_argument("--replace", action="store_true", help="let --csv overwrite")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.rows and not args.csv:
        raise TutorError("--rows describes the CSV table: name its file with --csv FILE.")
    if args.watch and (args.paths or args.csv or args.json):
        raise TutorError("--watch shows the site's submissions. It takes no PATH, --csv or --json.")
    wanted, names = _filter(args), read_names(args.roster) if args.roster else []
    if args.watch:
        return _watch(args, wanted, len(names))
    roster = read_roster(args.paths) if args.paths else read_submissions(_inbox())
    print_notices(roster.problems)
    if not (roster.learners or args.paths or names):
        raise TutorError("Nobody has submitted yet. Each learner runs: text-tutor submit")
    if args.paths and not roster.learners:
        raise TutorError(
            "No exported progress was found. Each learner makes a file with: "
            'text-tutor progress --export FILE --name "NAME"'
        )
    met = {record.lesson for each in roster.learners for record in each.records}
    for name in args.lesson:
        if not any(is_called(lesson, name) for lesson in met):
            print_notices([f"So far, nobody has handed in any work on lesson '{name}'."])
    roster = Roster([*map(wanted.applied, roster.learners)], roster.problems)
    report = class_report(roster, names)
    if args.csv:
        refuse_export(args.csv)
        table = as_csv(roster, report, args.rows or "answers")
        read = [user_path(name) for learner in roster.learners for name in learner.files]
        inputs = filter(None, (args.roster, *args.paths, *read))
        files.write(args.csv, [table], replace=args.replace, inputs=inputs)
    if args.json:
        print_json(report)
    else:
        is_filtered = wanted != RecordFilter()
        print(unstyled(report_lines(report, output_width(), is_filtered=is_filtered)))
    return 0


def _inbox() -> Path:
    if site := site_dir():
        return inbox_of(site)
    raise TutorError(
        "No site is set. Name the exported files or their folder, or set up a site with: "
        "text-tutor site FOLDER"
    )


def _filter(args: argparse.Namespace) -> RecordFilter:
    since = _moment(args.since, time_of_day=timedelta()) if args.since else 0
    until = _moment(args.until, time_of_day=timedelta(days=1)) if args.until else math.inf
    if until <= since:
        raise TutorError("--until must be later than --since.")
    return RecordFilter(tuple(args.lesson), since, until)


def _moment(text: str, time_of_day: timedelta) -> float:
    """In local time. `time_of_day` is for a date that is given without one."""
    try:
        if len(text) > len("2027-03-01"):
            return datetime.fromisoformat(text).timestamp()
        day = date.today() if text == "today" else date.fromisoformat(text)
        return (datetime.combine(day, time()) + time_of_day).timestamp()
    except (ValueError, OverflowError):
        raise TutorError(
            f"'{text}' is not a date. Write today, 2027-03-01 or '2027-03-01 14:00'."
        ) from None


def _watch(args: argparse.Namespace, wanted: RecordFilter, size: int) -> int:
    from tutor.course.classroom.collecting import Collector
    from tutor.course.classroom.live import Room

    room = Room(Collector(_inbox()), wanted, size)
    room.refresh()
    if args.plain or not is_full_screen():
        from tutor.ui.plain.room import watch

        watch(room)
        return 0
    from tutor.course.play.course import Course
    from tutor.course.progress.journal import Journal
    from tutor.engine.client.scheduler import Engine
    from tutor.ui.app.launch import launch
    from tutor.ui.app.screens.room import RoomScreen

    with Engine(plugins=args.plugin) as engine:
        return launch(Course(engine, Journal()), lambda: [RoomScreen(room)])
