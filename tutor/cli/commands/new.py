"""`text-tutor new`: start a plugin or a lesson from one that works."""

import argparse
import shlex
from pathlib import Path

from tutor.authoring.scaffold import SHAPES, new_data_lesson, new_lesson, new_plugin
from tutor.cli.shared import (
    add_column_arguments,
    check_data_is_given,
    data_from,
    print_next_step,
    print_notes,
    print_notices,
    run_job,
)
from tutor.data.library.export import corpus_from_probe
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.manifest import PluginKind
from tutor.engine.model.records import Arm, Experiment, Job
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.safe import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=("plugin", "lesson"))
    parser.add_argument(
        "name",
        type=user_path,
        metavar="NAME",
        help="a plugin goes in the folder NAME, or in one file if it ends in .py; "
        "a lesson goes in NAME.md",
    )
    parser.add_argument("--kind", choices=SHAPES, help="the kind of plugin (default: technique)")
    shapes = (f"for a {kind}: {', '.join(each)}" for kind, each in SHAPES.items() if each[0])
    parser.add_argument(
        "--shape",
        default="",
        help=f"what its function is given, the first by default; {'; '.join(shapes)}",
    )
    parser.add_argument(
        "--data",
        metavar="FILE",
        help="a lesson on this data, with a copy of it, in the folder NAME",
    )
    add_column_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.what == "lesson" and (args.kind or args.shape):
        raise TutorError("--kind and --shape are for a plugin, not a lesson.")
    if args.what == "plugin" and args.data:
        raise TutorError("--data is for a lesson, not a plugin.")
    check_data_is_given(args)
    path, manifest = args.name, Engine(plugins=args.plugin).manifest()
    if args.what == "lesson":
        path = _on_data(path, args) if args.data else new_lesson(path, manifest)
        steps = {
            f"text-tutor learn {_typed(path)}": "play it; it reloads when you save",
            f"text-tutor check {_typed(path)}": "run every question",
        }
        if not args.data:
            steps[f"text-tutor check {_typed(path)} --run-code"] = "also run its exercise"
    else:
        kind: PluginKind = args.kind or "technique"
        steps = _next_steps(path, kind, new_plugin(path, kind, args.shape, manifest))
    print(printable(f"Wrote {path}. It works as it stands; make it your own, and try:"))
    for command, purpose in steps.items():
        print_next_step(purpose, command)
    return 0


def _on_data(folder: Path, args: argparse.Namespace) -> Path:
    data = data_from(args, args.data)
    with Engine(plugins=args.plugin) as engine:
        result = run_job(engine, Job(Experiment(data), ("corpus",)))
        print_notes(result)
        # These are the lesson's own pipelines, so data that it cannot use is refused now.
        arms = (Arm("lowercase | count"), Arm("lowercase | length(min=4) | count"))
        run_job(engine, Job(Experiment(data, arms), ("a.features", "b.features")))
        try:
            run_job(engine, Job(Experiment(data, arms), ("gap",)))
        except TutorError as error:
            print_notices([f"The lesson has no question on scores. {error}"])
            scored = False
        else:
            scored = True
        corpus = corpus_from_probe(result.value("corpus"))
        made = new_data_lesson(folder, corpus, engine.manifest(), scored=scored)
    print_notices(["Every student can read the copied texts and labels: use no personal data."])
    return made


def _typed(path: Path) -> str:
    return shlex.quote(str(path) if path.is_absolute() else f"./{path}")


def _next_steps(path: Path, kind: str, name: str) -> dict[str, str]:
    loaded = f"--plugin {_typed(path)}"
    steps = {f"text-tutor plugins {name} {loaded}": "see it at work"}
    if kind in ("technique", "vectorizer"):
        steps[f"text-tutor learn {name} {loaded}"] = "play its generated lesson"
    elif kind == "lessons":
        steps = {f"text-tutor lessons {loaded}": "see its lesson in the course"}
    steps[f"text-tutor check {_typed(path)}"] = "put it through the conformance kit"
    if path.is_dir():
        steps[f"pip install -e {_typed(path)}"] = "install it, so that it needs no --plugin"
    return steps
