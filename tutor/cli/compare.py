"""`text-tutor compare`: one experiment."""

import argparse

from tutor.cli import _shared, _study
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.figures import conclusion, params_text
from tutor.engine.model.records import Result
from tutor.engine.model.studies import Study, comparison


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help='a pipeline, such as "lowercase | count"')
    parser.add_argument("b", metavar="B", help='another, such as "lowercase | stem | count"')
    _study.add_arguments(parser)


def _show(study: Study, result: Result) -> None:
    _study.show_figures(study, result)
    [outcome] = study.outcomes(result)
    for arm in outcome.arms:
        if arm.params:
            _shared.print_wrapped(f"{arm.name.upper()} is best with {params_text(arm)}.")
    _shared.print_wrapped(conclusion(outcome))


def run(args: argparse.Namespace) -> int:
    study = comparison(_shared.experiment_from(args, [args.a, args.b]), not args.features_only)
    with Engine(args.plugin, recompute=args.recompute) as engine:
        return _study.run(engine, study, args, _show)
