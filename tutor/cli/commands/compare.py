"""`text-tutor compare`: one experiment."""

import argparse

from msgspec.structs import replace

from tutor.cli import shared, study_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.figures import conclusion, params_text
from tutor.engine.model.records import Result
from tutor.engine.model.studies import Study, comparison


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help='a pipeline, such as "lowercase | count"')
    parser.add_argument("b", metavar="B", help='another, such as "lowercase | stem | count"')
    parser.add_argument(
        "--per-class", action="store_true", help="also show each class's precision, recall and F1"
    )
    study_output.add_arguments(parser)


def _show(study: Study, result: Result) -> None:
    study_output.show_figures(study, result)
    [outcome] = study.outcomes(result)
    for arm in outcome.arms:
        if arm.params:
            shared.print_wrapped(f"{arm.name.upper()} is best with {params_text(arm)}.")
    shared.print_wrapped(conclusion(outcome))


def run(args: argparse.Namespace) -> int:
    study = comparison(shared.experiment_from(args, [args.a, args.b]), not args.features_only)
    if args.per_class and study.scored:
        study = replace(
            study, pictures=(*study.pictures, "a.class_scores", "b.class_scores"), per_class=True
        )
    with Engine(args.plugin, recompute=args.recompute) as engine:
        return study_output.run(engine, study, args, _show)
