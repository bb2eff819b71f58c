"""What the commands have in common: arguments, the progress line and printing."""

import argparse
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import get_args

import msgspec

from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import (
    READING,
    Arm,
    Data,
    Duplicates,
    Experiment,
    FitOn,
    Job,
    Metric,
    ProbeResult,
    Progress,
    Result,
    Value,
)
from tutor.errors import TutorError, as_option
from tutor.safe import printable

DATA_OPTIONS = (*READING, "classes")
"""The options that `add_column_arguments` adds."""


def add_json_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_column_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--text-column", metavar="NAME", help="the file's column of texts; A,B joins two columns"
    )
    parser.add_argument("--label-column", metavar="NAME", help="the file's column of labels")
    parser.add_argument("--encoding", metavar="NAME", help="the file's encoding, such as cp1250")
    parser.add_argument(
        "--table", metavar="NAME", help="which sheet, zip member or JSON key of the file to read"
    )
    parser.add_argument(
        "--group-column",
        metavar="NAME",
        help="a column such as the author: no split puts one group on both sides",
    )
    parser.add_argument(
        "--classes",
        metavar="RULES",
        help='keep classes ("a,b"), drop them ("drop=c") or merge them ("low=1,2; high=4,5")',
    )


def check_data_is_given(args: argparse.Namespace) -> None:
    """Refuses an option that describes the data, if no data is named."""
    for field in DATA_OPTIONS:
        if getattr(args, field) and not args.data:
            raise TutorError(f"{as_option(field)} describes the data: give it with --data.")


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
        help='"kfold(5)", the default, "kfold(5, repeats=3)" or "shuffle(train=0.1, repeats=5)"',
    )
    testing.add_argument("--test-data", metavar="DATA", help="a fixed test set instead of a split")
    parser.add_argument("--test-table", metavar="NAME", help="as --table, for the test data")
    parser.add_argument(
        "--metric", choices=get_args(Metric), default=default.metric, help="default: %(default)s"
    )
    parser.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class that --metric f1 is about (default: the last in sorted order)",
    )
    parser.add_argument(
        "--fit-on",
        choices=get_args(FitOn),
        default=default.fit_on,
        help="what the vocabulary and the like are fitted on (default: %(default)s)",
    )
    parser.add_argument(
        "--duplicates",
        choices=get_args(Duplicates),
        default=default.duplicates,
        help="what to do with copies of a text, once they are 1%% of the documents "
        "(default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=default.seed, help="default: %(default)s")


def data_from(args: argparse.Namespace, name: str, sample: int | None = None) -> Data:
    return Data(name, sample=sample, **{field: getattr(args, field) for field in DATA_OPTIONS})


def _test_data_from(args: argparse.Namespace) -> Data | None:
    if args.test_data:
        test = data_from(args, args.test_data)
        return msgspec.structs.replace(test, table=args.test_table, group_column=None, classes=None)
    if args.test_table:
        raise TutorError("--test-table describes a file: give it with --test-data.")
    return None


def experiment_from(args: argparse.Namespace, pipelines: Sequence[str]) -> Experiment:
    if args.positive and args.metric != "f1":
        raise TutorError("--positive names the class for binary F1: give it with --metric f1.")
    return Experiment(
        data_from(args, args.data, args.sample),
        tuple(map(Arm, pipelines)),
        args.model,
        args.split,
        args.metric,
        args.fit_on,
        args.seed,
        _test_data_from(args),
        args.duplicates,
        args.positive,
    )


def run_job(engine: Engine, job: Job) -> Result:
    """Runs the job. On a terminal, its stages and splits show on one line of standard error."""
    if not sys.stderr.isatty():
        return engine.run(job)
    from tutor.ui.render.figures.finished_splits import latest_splits
    from tutor.ui.render.text import cells, unstyled

    shown = 0

    def show(text: str) -> None:
        nonlocal shown
        print(f"\r{text}{' ' * (shown - cells(text))}\r", end="", file=sys.stderr, flush=True)
        shown = cells(text)

    def report(progress: Progress) -> None:
        count = f" {100 * progress.done // progress.total}%" if progress.total else ""
        stage = f"{printable(progress.stage)}...{count}  "
        # A line that fills the row would wrap, and could not be written over.
        room = output_width() - 1 - cells(stage)
        show((stage + unstyled([latest_splits(progress.splits, room)])).rstrip())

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
    print(_wrapped(text))


def _wrapped(text: str) -> str:
    """A path or an option stays whole, so that it can be copied."""
    return textwrap.fill(
        printable(text), output_width(), break_long_words=False, break_on_hyphens=False
    )


def print_answers(answers: Iterable[ProbeResult]) -> None:
    from tutor.ui.render.figures import as_text

    for answer in answers:
        if isinstance(answer, Value):
            print_wrapped(answer.text)
        else:
            print(as_text(answer, output_width()))
        print()


def says_yes(question: str) -> bool:
    """Asks on standard error, so that the question is no part of the command's output."""
    print(f"{question} Type yes or no: ", end="", file=sys.stderr, flush=True)
    answer = b""
    with suppress(OSError):  # Input that cannot be read, as under nohup, has ended.
        answer = sys.stdin.buffer.readline()
    if not (sys.stdin.isatty() and answer.endswith(b"\n")):
        print(file=sys.stderr)
    return answer.strip().lower() in (b"y", b"yes")


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(notice), file=sys.stderr)


def print_next_step(purpose: str, command: str) -> None:
    """The command stays on one line, where it can be copied."""
    print(f"\n  # {printable(purpose)}\n  {printable(command)}")


def print_notes(result: Result, more: Iterable[str] = ()) -> None:
    for note in (*more, *result.notes):
        print(_wrapped(f"Note: {note}"), file=sys.stderr)
