"""What the commands that read progress have in common."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tutor.cli.shared import print_notices

if TYPE_CHECKING:
    from tutor.course.play.course import Course
    from tutor.engine.client.scheduler import Engine


def add_profile_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", default="", metavar="NAME", help="whose progress, on a shared account"
    )


def add_plain_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plain", action="store_true", help="a line-by-line dialogue, for screen readers and pipes"
    )


@contextmanager
def playing(engine: "Engine", profile: str) -> Iterator["Course"]:
    """The course, for a command in which the learner answers questions."""
    from tutor.course.play.course import Course
    from tutor.course.progress.journal import Journal

    course = Course(engine, Journal.open(profile))
    course.submitter.follow()
    try:
        yield course
    finally:
        course.submitter.close()
        if course.submitter.failure:
            print_notices(course.journal.take_notices())
