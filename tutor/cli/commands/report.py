"""`text-tutor report`: how a class got on, from its exported files."""

import argparse

from tutor import files
from tutor.cli.learner import print_notices
from tutor.cli.shared import add_json_argument, output_width, print_json
from tutor.course.classroom.report import class_report
from tutor.course.classroom.roster import read_roster
from tutor.course.classroom.tables import TABLES, as_csv
from tutor.course.progress.transfer import refuse_export
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.ui.render.class_report import report_lines
from tutor.ui.render.text import unstyled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=user_path,
        metavar="PATH",
        help="files from text-tutor progress --export, or folders of them",
    )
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
    roster = read_roster(args.paths)
    print_notices(roster.problems)
    if not roster.learners:
        raise TutorError(
            "No exported progress was found. Each learner makes a file with: "
            'text-tutor progress --export FILE --name "NAME"'
        )
    report = class_report(roster)
    if args.csv:
        refuse_export(args.csv)
        table = as_csv(roster, report, args.rows or "answers")
        read = [user_path(name) for learner in roster.learners for name in learner.files]
        files.write(args.csv, [table], replace=args.replace, inputs=[*args.paths, *read])
    if args.json:
        print_json(report)
    else:
        print(unstyled(report_lines(report, output_width())))
    return 0
