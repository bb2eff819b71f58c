"""`text-tutor tune`: a search for the best pipeline, and one honest test of it."""

import argparse
from concurrent.futures import CancelledError
from functools import partial

from msgspec.structs import replace

from tutor.cli import shared, study_output
from tutor.engine.client.contests import BASELINE, tuning
from tutor.engine.client.scheduler import Engine
from tutor.engine.client.searching import PipelineSearch
from tutor.engine.export import program, report, results
from tutor.engine.model.records import Data, Experiment, Result
from tutor.engine.model.search import Budget
from tutor.engine.model.studies import HELD_OUT, Study
from tutor.errors import TutorError
from tutor.safe import printable

_HELP = {
    "model": "keep this model, and search only the features",
    "split": 'sets how much is held out: a fifth, or as in "shuffle(train=0.7)"',
}


def configure(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--seconds", type=float, default=Budget().seconds, help="the budget (default: %(default)s)"
    )
    budget.add_argument(
        "--candidates",
        type=int,
        metavar="N",
        help="try up to N pipelines instead, for a search that can be repeated exactly",
    )
    parser.add_argument(
        "--bet", default="", metavar="PIPELINE", help="also test this against the winner"
    )
    parser.add_argument(
        "--baseline", default=BASELINE, metavar="PIPELINE", help="default: %(default)s"
    )
    study_output.add_arguments(parser, features_only=False)
    parser.set_defaults(model="")
    for action in parser._actions:
        action.help = _HELP.get(action.dest, action.help)


def _show(engine: Engine, study: Study, result: Result) -> None:
    assert study.search
    print(printable(f"The winner: {study.search.winner.pipeline}"), end="\n\n")
    study_output.show_figures(study, result)
    shared.print_wrapped(result.text(HELD_OUT))
    shared.print_wrapped(study.search.summary)
    print()
    try:
        alone = replace(study.experiment, arms=study.experiment.arms[1:2])
        code = program.snippet(engine, alone)
        shared.print_wrapped(f"The winner in scikit-learn. {code.given}")
        print(printable(f"\n{code.source}", newlines=True), end="")
    except TutorError as error:
        shared.print_wrapped(f"The winner's code cannot be shown. {error}")


def run(args: argparse.Namespace) -> int:
    experiment = replace(
        shared.experiment_from(args, []), model=args.model or Experiment(Data()).model
    )
    with Engine(args.plugin, recompute=args.recompute) as engine:
        plan = tuning(
            experiment,
            engine.manifest(),
            Budget(args.seconds, args.candidates),
            baseline=args.baseline,
            bet=args.bet,
            keeps_model=bool(args.model),
        )
        if args.output:
            results.check_target(engine, plan.experiment, args.output, args.replace)
        if args.report:
            report.check_target(engine, Study("tune", plan.experiment), args.report, args.replace)
        search = PipelineSearch(engine, plan)
        search.follow(lambda text: shared.print_notices([text]))
        try:
            study = search.study()
        except CancelledError:
            raise KeyboardInterrupt from None  # It was stopped before anything had a score.
        return study_output.run(engine, study, args, partial(_show, engine))
