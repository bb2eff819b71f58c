"""`text-tutor datasets`: lists, shows, adds, removes and exports datasets."""

import argparse
import sys
import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.cli.parser import add_plugin_argument
from tutor.cli.shared import (
    add_column_arguments,
    add_json_argument,
    data_from,
    output_width,
    print_json,
    print_notices,
    print_wrapped,
    run_job,
)
from tutor.engine.client.scheduler import Engine
from tutor.engine.datasets import DatasetListing, listings
from tutor.engine.inputs import input_paths
from tutor.engine.locate import locate
from tutor.engine.model.records import Experiment, Job
from tutor.files import check_free, user_path
from tutor.safe import printable
from tutor.wording import counted, some

if TYPE_CHECKING:
    from tutor.api import Corpus

_CREDIT = ("authors", "citation", "terms")


def configure(parser: argparse.ArgumentParser) -> None:
    add_json_argument(parser)
    parser.set_defaults(action=_list, later_plugins=[])
    actions = parser.add_subparsers(metavar="ACTION", help="without one, list the datasets")

    def action(function: object, name: str, summary: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=function)
        # Under the usual name, these would replace the plugins that were given before the action.
        add_plugin_argument(command, dest="later_plugins")
        return command

    show = action(_show, "show", "show a dataset, or how a file is read")
    show.add_argument("data", metavar="NAME|FILE")
    add_column_arguments(show)
    show.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")

    add = action(_add, "add", "keep a copy of a file or folder under a name")
    add.add_argument("file", type=user_path, metavar="FILE")
    add.add_argument("--name", help="default: the file's name")
    add_column_arguments(add)
    add.add_argument("--site", action="store_true", help="keep it in the site folder, for a class")
    add.add_argument("--replace", action="store_true", help="replace the dataset of that name")

    remove = action(_remove, "remove", "delete the kept copy of an added dataset")
    remove.add_argument("name", metavar="NAME")
    remove.add_argument("--site", action="store_true", help="remove it from the site folder")

    export = action(_export, "export", "write a dataset as JSON Lines or CSV")
    export.add_argument("data", metavar="NAME")
    export.add_argument(
        "path",
        nargs="?",
        type=user_path,
        metavar="PATH",
        help="ends in .jsonl or .csv, or is - for standard output (default: NAME.jsonl)",
    )
    add_column_arguments(export)
    export.add_argument("--replace", action="store_true", help="overwrite a file at PATH")


def run(args: argparse.Namespace) -> int:
    args.plugin += args.later_plugins
    with Engine(plugins=args.plugin) as engine:
        args.action(engine, args)
    return 0


def _print_field(name: str, text: str) -> None:
    first = f"  {name:<10}"
    wrap = textwrap.TextWrapper(output_width(), first, " " * len(first), break_on_hyphens=False)
    print(wrap.fill(printable(text)))


def _print_listing(listing: DatasetListing) -> None:
    print_wrapped(f"{listing.name}: {listing.summary}")
    for field in (*_CREDIT, "problem"):
        if text := getattr(listing, field):
            _print_field(field, text)


def _list(engine: Engine, args: argparse.Namespace) -> None:
    found = listings(engine.manifest())
    if args.json:
        print_json(found)
        return
    for listing in found:
        _print_listing(listing)
        print()
    print("Add your own: text-tutor datasets add FILE")


def _corpus(engine: Engine, args: argparse.Namespace) -> "Corpus":
    from tutor.data.library.export import corpus_from_probe
    from tutor.data.reading.classes import with_classes
    from tutor.data.reading.read import read_corpus

    data = data_from(args, args.data)
    if path := locate(data, engine.manifest()).path:
        return with_classes(read_corpus(path, **data.reading), data.classes)
    return corpus_from_probe(run_job(engine, Job(Experiment(data), ("corpus",))).value("corpus"))


def _print_corpus(corpus: "Corpus") -> None:
    _print_field("documents", f"{len(corpus.texts):,}")
    sizes = [f"{label} ({size:,})" for label, size in Counter(corpus.labels or ()).most_common()]
    _print_field("classes", some(sizes, 20) or "none, so it serves for feature questions only")
    if corpus.groups:
        _print_field("groups", f"{len(set(corpus.groups)):,}")
    if corpus.columns:
        _print_field("numbers", some(list(corpus.columns), 20))
    for note in corpus.notes:
        _print_field("note", note)
    print()
    for index, text in enumerate(corpus.texts[:3]):
        label = f"({corpus.labels[index]}) " if corpus.labels else ""
        line, room = printable(f"  {index + 1}. {label}{text[:200]}"), output_width()
        print(line if len(line) <= room else f"{line[: room - 3]}...")


def _show(engine: Engine, args: argparse.Namespace) -> None:
    corpus = _corpus(engine, args)
    listing = next((each for each in listings(engine.manifest()) if each.name == args.data), None)
    if args.json:
        facts = {
            "name": args.data,
            "documents": len(corpus.texts),
            "classes": None if corpus.labels is None else dict(Counter(corpus.labels)),
            "columns": list(corpus.columns),
            "notes": [*map(str, corpus.notes)],
        }
        print_json(facts | {field: getattr(listing, field, "") for field in _CREDIT})
        return
    if listing:
        _print_listing(listing)
    else:
        print_wrapped(args.data)
    _print_corpus(corpus)


def _registered(engine: Engine) -> list[str]:
    return [entry.name for entry in engine.manifest().of_kind("dataset")]


def _add(engine: Engine, args: argparse.Namespace) -> None:
    from tutor.data.library import keep
    from tutor.data.reading.classes import with_classes
    from tutor.data.reading.read import read_corpus

    source: Path = args.file
    name = keep.name_for(source) if args.name is None else args.name
    path = keep.place_for(name, _registered(engine), site=args.site, replace=args.replace)
    corpus = with_classes(read_corpus(source, **data_from(args, str(source)).reading), args.classes)
    keep.add(corpus, source, path, site=args.site)
    print_wrapped(f"Added '{name}' for the site." if args.site else f"Added '{name}'.")
    _print_corpus(corpus)
    print(f"\nUse it with --data {name}")


def _remove(engine: Engine, args: argparse.Namespace) -> None:
    from tutor.data.library import keep

    keep.remove(args.name, _registered(engine), site=args.site)
    print_wrapped(f"Removed '{args.name}'.")


def _export(engine: Engine, args: argparse.Namespace) -> None:
    from tutor.data.library import export, keep

    def noted_corpus() -> "Corpus":
        corpus = _corpus(engine, args)
        print_notices(f"Note: {note}" for note in corpus.notes)
        return corpus

    if str(args.path) == "-":
        sys.stdout.buffer.writelines(export.json_lines(noted_corpus()))
        return
    path = args.path or Path()
    if path.is_dir():
        path /= f"{keep.name_for(Path(args.data))}.jsonl"
    reading = Job(Experiment(data_from(args, args.data)), ("corpus",))
    check_free(path, replace=True, inputs=input_paths(reading, engine.manifest()))
    export.check_target(path, replace=args.replace)
    corpus = noted_corpus()
    export.export(corpus, path, replace=args.replace)
    print(printable(f"Wrote {counted(len(corpus.texts), 'document')} to {path}."))
