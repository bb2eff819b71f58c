"""`text-tutor matrix`: the matrix that a pipeline makes."""

import argparse

from tutor.cli import shared
from tutor.decoding import with_joined_accents
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment, Job


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="PIPELINE", help='such as "lowercase | count"')
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--text", action="append", help="a document; give it once for each")
    source.add_argument("--data", help="a dataset's name, or a file")
    shared.add_column_arguments(parser)
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    shared.add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    shared.check_data_is_given(args)
    texts = tuple(map(with_joined_accents, args.text or ()))
    data = Data(texts=texts) if texts else shared.data_from(args, args.data)
    experiment = Experiment(data, (Arm(args.pipeline),), seed=args.seed)
    fields = ["documents", "features"]
    if args.json:
        fields += ["names", "rows"] if args.text else ["names"]
    else:
        fields += ["matrix", "density"]
    with Engine(args.plugin, recompute=args.recompute) as engine:
        result = shared.run_job(engine, Job(experiment, tuple(f"a.{name}" for name in fields)))
    if args.json:
        shared.print_json({name: result.value(f"a.{name}") for name in fields})
    else:
        shared.print_answers([result.answers["a.matrix"]])
        documents, features, density = (
            result.text(f"a.{name}") for name in ("documents", "features", "density")
        )
        print(f"Documents: {documents}. Features: {features}. Cells that are not zero: {density}.")
    shared.print_notes(result)
    return 0
