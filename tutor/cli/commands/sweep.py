"""`text-tutor sweep`: one experiment, repeated while a setting varies."""

import argparse

from tutor.cli import shared, study_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.studies import parse_values, sweep


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help='a pipeline, such as "lowercase | count"')
    parser.add_argument("b", metavar="B", nargs="?", help="another, to compare at each value")
    parser.add_argument(
        "--over",
        default="train",
        metavar="SETTING",
        help="an option such as min_df or logreg__C, or sample, seed or train (the default)",
    )
    parser.add_argument(
        "--values",
        nargs="+",
        default=[],
        metavar="VALUE",
        help="such as 1,2,5; train and options with few choices have defaults",
    )
    study_output.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    experiment = shared.experiment_from(args, [args.a] if args.b is None else [args.a, args.b])
    values = parse_values(",".join(each.strip(", ") for each in args.values)) if args.values else ()
    with Engine(args.plugin, recompute=args.recompute) as engine:
        study = sweep(experiment, engine.manifest(), args.over, values, not args.features_only)
        return study_output.run(engine, study, args)
