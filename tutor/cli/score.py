"""`text-tutor score`: one pipeline alone."""

import argparse

from tutor.cli import _shared, _study
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.figures import params_text
from tutor.engine.model.records import Result
from tutor.engine.model.studies import Study, scoring


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help='such as "lowercase | tfidf"')
    parser.add_argument(
        "--text",
        action="append",
        default=[],
        help="a sentence to label, showing the words that decided it; give it once for each",
    )
    _study.add_arguments(parser, features_only=False)


def _show(study: Study, result: Result) -> None:
    pictures = study.figures(result)
    general = len(pictures) - len(study.texts)
    _shared.print_answers(pictures[:general])
    [arm] = study.outcomes(result)[0].arms
    best = f", at best with {params_text(arm)}" if arm.params else ""
    _shared.print_wrapped(f"It has {arm.features:,} features and scores {arm.score:.3f}{best}.")
    for text, label, bars in zip(
        study.texts, study.labels(result), pictures[general:], strict=True
    ):
        print()
        _shared.print_wrapped(f"'{text}' is labelled '{label}'.")
        _shared.print_answers([bars])


def run(args: argparse.Namespace) -> int:
    study = scoring(_shared.experiment_from(args, [args.pipeline]), args.text)
    with Engine(args.plugin, recompute=args.recompute) as engine:
        return _study.run(engine, study, args, _show)
