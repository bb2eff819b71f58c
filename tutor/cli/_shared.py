"""What the commands have in common: arguments, the progress line and printing."""

import argparse
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import get_args

import msgspec

from tutor.engine.client import Engine
from tutor.engine.records import (
    Answer,
    Arm,
    Data,
    Experiment,
    FitOn,
    Job,
    Metric,
    Progress,
    Result,
    Value,
)
from tutor.safe import printable


def add_json_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_column_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="the file's column of texts")
    parser.add_argument("--label-column", metavar="NAME", help="the file's column of labels")


def add_experiment_arguments(parser: argparse.ArgumentParser, data_required: bool = True) -> None:
    default = Experiment(Data())
    parser.add_argument("--data", required=data_required, help="a dataset's name, or a file")
    add_column_arguments(parser)
    parser.add_argument("--sample", type=int, metavar="N", help="use only N documents of the data")
    parser.add_argument("--model", default=default.model, help="default: %(default)s")
    testing = parser.add_mutually_exclusive_group()
    testing.add_argument(
        "--split",
        default=default.split,
        help='"kfold(5)", the default, or "shuffle(train=0.1, repeats=5)"',
    )
    testing.add_argument("--test-data", metavar="DATA", help="a fixed test set instead of a split")
    parser.add_argument(
        "--metric", choices=get_args(Metric), default=default.metric, help="default: %(default)s"
    )
    parser.add_argument(
        "--fit-on",
        choices=get_args(FitOn),
        default=default.fit_on,
        help="what the vocabulary and the like are fitted on (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=default.seed, help="default: %(default)s")


def data_from(args: argparse.Namespace, name: str, sample: int | None = None) -> Data:
    return Data(name, text_column=args.text_column, label_column=args.label_column, sample=sample)


def experiment_from(args: argparse.Namespace, pipelines: Sequence[str]) -> Experiment:
    return Experiment(
        data_from(args, args.data, args.sample),
        tuple(map(Arm, pipelines)),
        args.model,
        args.split,
        args.metric,
        args.fit_on,
        args.seed,
        data_from(args, args.test_data) if args.test_data else None,
    )


def run_job(engine: Engine, job: Job) -> Result:
    """Runs the job. On a terminal, its stages show on one line of standard error."""
    if not sys.stderr.isatty():
        return engine.run(job)
    shown = 0

    def show(text: str) -> None:
        nonlocal shown
        print(f"\r{text:<{shown}}\r", end="", file=sys.stderr, flush=True)
        shown = len(text)

    def report(progress: Progress) -> None:
        count = f" {100 * progress.done // progress.total}%" if progress.total else ""
        show(f"{printable(progress.stage)}...{count}")

    try:
        return engine.run(job, report)
    finally:
        show("")


def output_width() -> int:
    return min(shutil.get_terminal_size().columns, 160)


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"


def print_json(value: object) -> None:
    import json

    # ASCII escapes keep control characters and odd locales out of the way.
    print(json.dumps(msgspec.to_builtins(value)))


def print_wrapped(text: str) -> None:
    print(textwrap.fill(printable(text), output_width()))


def print_answers(answers: Iterable[Answer]) -> None:
    from tutor.ui.figures import as_text

    for answer in answers:
        if isinstance(answer, Value):
            print_wrapped(answer.text)
        else:
            print(as_text(answer, output_width()))
        print()


def print_notes(result: Result) -> None:
    for note in result.notes:
        print(textwrap.fill(printable(f"Note: {note}"), output_width()), file=sys.stderr)
