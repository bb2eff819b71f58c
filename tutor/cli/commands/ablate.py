"""`text-tutor ablate`: a pipeline, against itself without each step in turn."""

import argparse

from tutor.cli import shared, study_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.studies import ablation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pipeline", metavar="PIPELINE", help='such as "lowercase | stopwords | stem | count"'
    )
    study_output.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    experiment = shared.experiment_from(args, [args.pipeline])
    with Engine(args.plugin, recompute=args.recompute) as engine:
        study = ablation(experiment, engine.manifest(), not args.features_only)
        return study_output.run(engine, study, args)
