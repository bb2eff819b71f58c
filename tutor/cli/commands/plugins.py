"""`text-tutor plugins`: what is installed, where it is from, and what it does."""

import argparse
import shlex
from typing import TYPE_CHECKING, Any

import msgspec

from tutor.cli.shared import (
    add_json_argument,
    output_width,
    print_answers,
    print_json,
    print_notes,
    print_wrapped,
    run_job,
)
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.manifest import Manifest, PluginInfo, Problem
from tutor.errors import TutorError
from tutor.safe import printable

if TYPE_CHECKING:
    from tutor.course.play.examples import Specimen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="describe one plugin, and run its worked example"
    )
    parser.add_argument("--refresh", action="store_true", help="load every plugin afresh")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    with Engine(plugins=args.plugin) as engine:
        manifest = engine.manifest(fresh=args.refresh)
        if args.name:
            from tutor.course.play.examples import specimens

            found = specimens(args.name, manifest)
            if args.json:
                print_json([_with_example(each, engine) for each in found])
            else:
                for each in found:
                    _print_plugin(each, engine)
        elif args.json:
            listed = [_described(entry, manifest) for entry in manifest.registered]
            print_json(listed + [_failed(p) for p in manifest.problems if p.kind != "prints"])
        else:
            from tutor.ui.render.plugins import listing_lines
            from tutor.ui.render.text import unstyled

            print(unstyled(listing_lines(manifest, output_width())))
            print("\nSee one at work with: text-tutor plugins NAME")
    return 0


def _described(entry: PluginInfo, manifest: Manifest) -> dict[str, Any]:
    fields = msgspec.structs.asdict(entry)
    del fields["source"], fields["digest"]
    warnings = [p.message for p in manifest.problems if p.kind == "prints" and p.file == entry.file]
    if entry.kind == "probe" and (probe := manifest.probe(entry.name)):
        declared = ("per_arm", "gives", "needs", "seed", "unit")
        fields |= {name: getattr(probe, name) for name in declared}
    return fields | {"error": None, "warnings": warnings}


def _failed(problem: Problem) -> dict[str, Any]:
    known = {"name": problem.name, "kind": problem.kind, "origin": problem.origin}
    return known | {"version": "", "options": [], "example": "", "error": problem.message}


def _with_example(specimen: "Specimen", engine: Engine) -> dict[str, Any]:
    described = _described(specimen.entry, engine.manifest())
    try:
        job = specimen.example()
    except TutorError:
        if not specimen.probe:
            raise
        job = None  # It has an argument that nobody has given.
    return described | {"worked_example": [*run_job(engine, job).answers.values()] if job else []}


def _print_plugin(specimen: "Specimen", engine: Engine) -> None:
    from tutor.ui.render import plugins
    from tutor.ui.render.text import stacked, unstyled

    entry, width = specimen.entry, output_width()
    about = stacked(plugins.heading_lines(entry, width), plugins.help_lines(entry, width))
    print(unstyled(about), end="\n\n", flush=True)
    try:
        job = specimen.example()
    except TutorError as error:
        print_wrapped(f"There is no example: {error}")
        return
    if job:
        print(unstyled(plugins.example_heading(job, width)), end="\n\n", flush=True)
        result = run_job(engine, job)
        print_answers(result.answers.values())
        print_notes(result)
    if name := plugins.lesson_name(entry, engine.manifest()):
        asked = str(specimen.step()) if specimen.options else name
        loaded = [word for path in engine.plugins for word in ("--plugin", str(path))]
        print(printable(f"Its lesson: text-tutor learn {shlex.join([asked, *loaded])}"))
