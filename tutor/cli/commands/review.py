"""`text-tutor review`: the concepts that are due, each on a new experiment."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tutor.cli.learner import add_plain_argument, add_profile_argument, playing
from tutor.cli.shared import print_notices
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.ui.render.terminal import is_full_screen

if TYPE_CHECKING:
    from tutor.course.play.course import Course
    from tutor.ui.app.screens.base import BaseScreen

MOST = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "topic",
        nargs="?",
        default="",
        metavar="CONCEPT",
        help="practise this concept, or the concepts of this lesson, due or not",
    )
    parser.add_argument("--count", type=int, metavar="N", help="how many questions to ask")
    parser.add_argument("--list", action="store_true", help="list the concepts, and what is due")
    add_plain_argument(parser)
    add_profile_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.count is not None and not 1 <= args.count <= MOST:
        raise TutorError(f"--count takes a number from 1 to {MOST}.")
    with (
        Engine(plugins=args.plugin, recompute=args.recompute) as engine,
        playing(engine, args.profile) as course,
    ):
        if args.list:
            _list(course)
        elif args.plain or not is_full_screen():
            from tutor.ui.plain.dialogue import Dialogue, Leaving
            from tutor.ui.plain.learning import review

            with suppress(Leaving):
                review(Dialogue(course), args.topic, args.count or 0)
        else:
            from tutor.ui.app.launch import launch

            return launch(course, lambda: _screens(course, args))
    return 0


def _screens(course: "Course", args: argparse.Namespace) -> Sequence["BaseScreen"]:
    from tutor.ui.app.screens.home import HomeScreen
    from tutor.ui.app.screens.review import ReviewScreen

    return [HomeScreen(), ReviewScreen(course, args.topic, args.count or 0)]


def _list(course: "Course") -> None:
    from tutor.course.review.reviewer import Reviewer
    from tutor.wording import in_days

    reviewer = Reviewer(course)
    concepts = reviewer.concepts()
    met = {s.concept: f"{s.mastery}, due {in_days(s.due_in)}" for s in reviewer.standings}
    print_notices(course.take_notices())
    for concept in concepts:
        print(printable(f"{concept:{max(map(len, concepts))}}  {met.get(concept, 'not met yet')}"))
    if not concepts:
        print("No lesson here has review questions.")
