"""`text-tutor label`: trains on all the data, and labels a new file."""

import argparse

from tutor.cli import shared
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import documents
from tutor.engine.model.records import Data
from tutor.errors import TutorError
from tutor.files import user_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help='such as "lowercase | tfidf"')
    parser.add_argument("--new", required=True, metavar="FILE", help="the documents to label")
    parser.add_argument(
        "--output", required=True, type=user_path, metavar="FILE", help="a .csv or .jsonl to write"
    )
    parser.add_argument("--replace", action="store_true", help="let --output overwrite")
    parser.add_argument(
        "--new-text-column", metavar="NAME", help="its column of texts (default: as for the data)"
    )
    parser.add_argument("--new-table", metavar="NAME", help="as --table, for the new file")
    parser.add_argument("--new-encoding", metavar="NAME", help="as --encoding, for the new file")
    shared.add_experiment_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.test_data:
        raise TutorError("label tests nothing. Give the file to label with --new alone.")
    new = Data(
        args.new, text_column=args.new_text_column, table=args.new_table, encoding=args.new_encoding
    )
    experiment = shared.experiment_from(args, [args.pipeline])
    with Engine(args.plugin, recompute=args.recompute) as engine:
        job = documents.labelling_job(engine, experiment, new)
        documents.check_target(engine, job, args.output, args.replace)
        result = shared.run_job(engine, job)
    found = documents.labels_in(result)
    documents.write(args.output, documents.label_rows(found), args.replace)
    shared.print_wrapped(f"{found} Wrote {args.output}.")
    shared.print_notes(result)
    return 0
