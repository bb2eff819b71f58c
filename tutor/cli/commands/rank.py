"""`text-tutor rank`: many pipelines or models on the same splits."""

import argparse

from tutor.cli import shared, study_output
from tutor.engine.client.contests import ranking
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Result
from tutor.engine.model.studies import RANKING, Study


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pipelines",
        nargs="+",
        metavar="PIPELINE",
        help='such as "lowercase | count"; a grid gives a row for each of its points',
    )
    parser.add_argument(
        "--models",
        nargs="+",
        default=[],
        metavar="MODEL",
        help="try each pipeline with each of these, such as: logreg svm naive_bayes",
    )
    study_output.add_arguments(parser, features_only=False)


def _show(study: Study, result: Result) -> None:
    study_output.show_figures(study, result)
    shared.print_wrapped(result.text(RANKING))


def run(args: argparse.Namespace) -> int:
    experiment = shared.experiment_from(args, args.pipelines)
    with Engine(args.plugin, recompute=args.recompute) as engine:
        study = ranking(experiment, engine.manifest(), args.models)
        return study_output.run(engine, study, args, _show)
