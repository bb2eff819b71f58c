"""`text-tutor learn`: the course in the full-screen app, or as a plain dialogue."""

import argparse
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tutor.cli.learner import add_plain_argument, add_profile_argument, playing
from tutor.cli.shared import add_column_arguments, check_data_is_given, data_from
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.ui.render.terminal import is_full_screen

if TYPE_CHECKING:
    from tutor.course.play.course import Course
    from tutor.course.play.session import Session
    from tutor.ui.app.screens.base import BaseScreen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lesson",
        nargs="?",
        metavar="LESSON",
        help="a number, an id, a step's name, or a file, which is reloaded when it is saved",
    )
    add_plain_argument(parser)
    parser.add_argument("--data", metavar="FILE", help="run the lesson's experiments on this data")
    add_column_arguments(parser)
    parser.add_argument("--at", metavar="QUESTION", help="start at the question with this id")
    parser.add_argument(
        "--replay", action="store_true", help="start afresh; first attempts stay on record"
    )
    add_profile_argument(parser)


def run(args: argparse.Namespace) -> int:
    for option in ("data", "at", "replay"):
        if getattr(args, option) and not args.lesson:
            raise TutorError(f"--{option} needs a lesson, as in: text-tutor learn 5 --{option}")
    check_data_is_given(args)
    with (
        Engine(plugins=args.plugin, recompute=args.recompute) as engine,
        playing(engine, args.profile) as course,
    ):
        if args.plain or not is_full_screen():
            from tutor.ui.plain.course import learn

            learn(course, _session(course, args), watch=_is_file(args))
            return 0
        from tutor.ui.app.launch import launch

        return launch(course, lambda: _screens(course, args))


def _is_file(args: argparse.Namespace) -> bool:
    return bool(args.lesson) and os.path.exists(user_path(args.lesson))  # noqa: PTH110


def _session(course: "Course", args: argparse.Namespace) -> "Session | None":
    if not args.lesson:
        return None
    data = data_from(args, args.data) if args.data else None
    return course.open(args.lesson, data=data, at=args.at, replay=args.replay)


def _screens(course: "Course", args: argparse.Namespace) -> Sequence["BaseScreen"]:
    from tutor.ui.app.screens.home import opening_screens

    return opening_screens(course, _session(course, args), watch=_is_file(args))
