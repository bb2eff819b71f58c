"""`text-tutor compare`: one experiment."""

import argparse

from tutor.cli import _shared
from tutor.engine.client import Engine
from tutor.engine.records import Job

_JSON = {
    "score": "score_verdict",
    "interval": "interval",
    "a": "a.summary",
    "b": "b.summary",
    "features": "features_verdict",
}
_FIGURES = ("splits", "feature_bars")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help='a pipeline, such as "lowercase | count"')
    parser.add_argument("b", metavar="B", help='another, such as "lowercase | stem | count"')
    _shared.add_experiment_arguments(parser)
    _shared.add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    job = Job(_shared.experiment_from(args, [args.a, args.b]), (*_JSON.values(), *_FIGURES, "gap"))
    with Engine(args.plugin) as engine:
        result = _shared.run_job(engine, job)
    if args.json:
        keys = ("a", "b", "features", "score", "interval")
        _shared.print_json({key: result.value(_JSON[key]) for key in keys})
    else:
        _shared.print_answers(result.answers[probe] for probe in reversed(_FIGURES))
        features = {"same": "the same number of"}.get(
            verdict := result.value("features_verdict"), verdict
        )
        winner = result.text("score_verdict")
        score = f"{winner} scores higher" if len(winner) == 1 else f"The scores are {winner}"
        _shared.print_wrapped(
            f"B has {features} features. {score}: B - A is {result.text('gap')} "
            f"(95% interval {result.text('interval')})."
        )
    _shared.print_notes(result)
    return 0
