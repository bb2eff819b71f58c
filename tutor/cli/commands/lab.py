"""`text-tutor lab`: an experiment of the learner's own, in the app or as a plain dialogue."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tutor.cli.learner import add_plain_argument, add_profile_argument, playing
from tutor.cli.shared import add_experiment_arguments, check_data_is_given, experiment_from
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Experiment, Job
from tutor.ui.render.terminal import is_full_screen

if TYPE_CHECKING:
    from tutor.course.play.course import Course
    from tutor.ui.app.screens.base import BaseScreen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", nargs="?", help='a pipeline, such as "lowercase | count"')
    parser.add_argument("b", metavar="B", nargs="?", help="another, to compare it with")
    add_experiment_arguments(parser, data_required=False)
    add_plain_argument(parser)
    add_profile_argument(parser)


def _experiment(engine: Engine, args: argparse.Namespace) -> Experiment:
    from tutor.lab.bench import FIRST

    args.data = args.data or FIRST.data.name
    pipelines = [each for each in (args.a, args.b) if each is not None]
    experiment = experiment_from(args, pipelines or [arm.pipeline for arm in FIRST.arms])
    engine.validate(Job(experiment, ()))
    return experiment


def _screens(course: "Course", args: argparse.Namespace) -> Sequence["BaseScreen"]:
    from tutor.lab.lab import Lab
    from tutor.ui.advice import IN_APP
    from tutor.ui.app.lab.screen import LabScreen
    from tutor.ui.app.screens.home import HomeScreen

    lab = Lab(course, _experiment(course.engine, args), IN_APP)
    return [HomeScreen(), LabScreen(lab, previewing=not (args.text_column and args.label_column))]


def run(args: argparse.Namespace) -> int:
    check_data_is_given(args)
    with (
        Engine(plugins=args.plugin, recompute=args.recompute) as engine,
        playing(engine, args.profile) as course,
    ):
        if args.plain or not is_full_screen():
            from tutor.ui.plain.dialogue import Dialogue, Leaving
            from tutor.ui.plain.lab import visit

            with suppress(Leaving):
                visit(Dialogue(course), _experiment(engine, args))
            return 0
        from tutor.ui.app.launch import launch

        return launch(course, lambda: _screens(course, args))
