"""`text-tutor mistakes`: the documents that a pipeline gets wrong, the surest first."""

import argparse
import sys

import msgspec

from tutor.cli import shared
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import documents
from tutor.engine.model.records import Job
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.ui.render.figures.mistakes import mistake_figure, summary_of
from tutor.wording import counted

SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help='such as "lowercase | tfidf"')
    shared.add_experiment_arguments(parser)
    parser.add_argument(
        "--search",
        default="",
        metavar="WORDS",
        help="only the documents with these words; label:NAME and given:NAME pick classes",
    )
    parser.add_argument(
        "--show", type=int, metavar="N", help=f"how many to print (default: {SHOWN}; in JSON, all)"
    )
    shared.add_json_argument(parser)
    parser.add_argument(
        "--output", type=user_path, metavar="FILE", help="also write them all to a .csv or .jsonl"
    )
    parser.add_argument("--replace", action="store_true", help="let --output overwrite")


def run(args: argparse.Namespace) -> int:
    if args.show is not None and args.show < 0:
        raise TutorError(f"--show must be 0 or more, not {args.show}.")
    shown = SHOWN if args.show is None and not args.json else args.show
    probe = documents.mistakes_probe(args.search, count=None if args.output else shown)
    pictures = () if args.json or args.search else ("a.class_scores", "a.confusion(rates=False)")
    job = Job(shared.experiment_from(args, [args.pipeline]), (probe, *pictures))
    with Engine(args.plugin, recompute=args.recompute) as engine:
        if args.output:
            documents.check_target(engine, job, args.output, args.replace)
        result = shared.run_job(engine, job)
    page = documents.mistakes_in(result, probe)
    if page.problem:
        raise TutorError(page.problem)
    if args.output:
        documents.write(args.output, documents.mistake_rows(page), args.replace)
    if args.json:
        first = msgspec.to_builtins(msgspec.structs.replace(page, mistakes=page.mistakes[:shown]))
        shared.print_json(first | {"notes": result.notes})
    else:
        shared.print_answers(result.answers[picture] for picture in pictures)
        shared.print_answers(map(mistake_figure, page.mistakes[:shown]))
        shared.print_wrapped(summary_of(page))
    sys.stdout.flush()
    shared.print_notes(result)
    if args.output:
        shared.print_notices([f"Wrote {counted(page.found, 'mistake')} to {args.output}."])
    return 0
