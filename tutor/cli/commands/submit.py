"""`text-tutor submit`: hand progress to the site's teacher."""

import argparse

from tutor.cli.learner import add_profile_argument
from tutor.cli.shared import print_notices, print_wrapped
from tutor.course.progress.journal import Journal
from tutor.course.progress.submitter import Submitter


def configure(parser: argparse.ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    for action, purpose in (
        ("keep", "also submit after each answer from now on"),
        ("stop", "stop submitting after each answer"),
        ("status", "say what would be shared, and with whom; submit nothing"),
    ):
        how.add_argument(
            f"--{action}", dest="how", action="store_const", const=action, help=purpose
        )
    parser.set_defaults(how="now")
    add_profile_argument(parser)


def run(args: argparse.Namespace) -> int:
    journal = Journal.open(args.profile)
    print_notices(journal.take_notices())
    submitter = Submitter(journal)
    for sentences in submitter.obey(args.how):
        print_wrapped(sentences)
    if args.how != "stop":
        other = "--stop to stop that" if submitter.is_on else "--keep to submit after each answer"
        print_wrapped(f"Use submit {other}.")
    return 0
