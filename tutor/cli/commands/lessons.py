"""`text-tutor lessons`: the course, and how far the learner has come."""

import argparse

from tutor.cli.learner import add_profile_argument
from tutor.cli.shared import add_json_argument, print_json, print_notices
from tutor.course.pages import LessonListing
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.safe import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_profile_argument(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    with Engine(plugins=args.plugin) as engine:
        course = Course(engine, Journal.open(args.profile))
        listings = course.listings()
    print_notices(course.take_notices())
    if args.json:
        print_json(listings)
        return 0
    names = max((len(each.name) for each in listings), default=0)
    titles = max((len(each.title) for each in listings), default=0)
    for each in listings:
        minutes = f"{each.minutes:2} min" if each.minutes else ""
        line = f"{'*' if each.core else ' '} {each.name:<{names}}  {each.title:<{titles}}"
        print(printable(f"{line}  {minutes:6}  {_status(each)}").rstrip())
        if each.problem:
            print(printable(f"    {each.problem}"))
    core = "* is the core path. " if any(each.core for each in listings) else ""
    print(
        f"\n{core}Play one with: text-tutor learn NUMBER" if listings else "There are no lessons."
    )
    return 0


def _status(listing: LessonListing) -> str:
    return {"new": "", "done": "done"}.get(
        listing.status, f"{listing.answered}/{listing.questions}"
    )
