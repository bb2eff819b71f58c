"""`text-tutor score`: one pipeline alone."""

import argparse

from tutor.cli import shared, study_output
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.figures import params_text
from tutor.engine.model.records import Result
from tutor.engine.model.studies import Study, scoring
from tutor.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help='such as "lowercase | tfidf"')
    parser.add_argument(
        "--text",
        action="append",
        default=[],
        help="a sentence to label, showing the words that decided it; give it once for each",
    )
    study_output.add_arguments(parser, features_only=False)


def _show(study: Study, result: Result) -> None:
    pictures = study.figures(result)
    general = len(pictures) - len(study.texts)
    shared.print_answers(pictures[:general])
    [arm] = study.outcomes(result)[0].arms
    best = f", at best with {params_text(arm)}" if arm.params else ""
    features = counted(arm.features, "feature")
    shared.print_wrapped(f"It has {features} and scores {arm.score:.3f}{best}.")
    for text, label, bars in zip(
        study.texts, study.labels(result), pictures[general:], strict=True
    ):
        print()
        shared.print_wrapped(f"'{text}' is labelled '{label}'.")
        shared.print_answers([bars])


def run(args: argparse.Namespace) -> int:
    study = scoring(shared.experiment_from(args, [args.pipeline]), args.text)
    with Engine(args.plugin, recompute=args.recompute) as engine:
        return study_output.run(engine, study, args, _show)
