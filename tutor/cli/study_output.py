"""The ways in which a command can print or save its study."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from tutor.cli import shared
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import figures, report, results
from tutor.engine.model.records import Result, Value
from tutor.engine.model.studies import Study
from tutor.errors import TutorError
from tutor.files import user_path
from tutor.safe import printable

Show = Callable[[Study, Result], None]


def add_arguments(parser: argparse.ArgumentParser, features_only: bool = True) -> None:
    shared.add_experiment_arguments(parser)
    if features_only:
        parser.add_argument(
            "--features-only",
            action="store_true",
            help="count the features and train no model, as unlabelled text needs",
        )
    parser.add_argument(
        "--probe",
        action="append",
        default=[],
        metavar="TEXT",
        help="also measure this, such as a.density or 'b.df(\"good\")'; give it once for each",
    )
    group = parser.add_argument_group("output")
    one = group.add_mutually_exclusive_group()
    shared.add_json_argument(one)
    one.add_argument(
        "--format", choices=results.FORMATS, help="print the results with all that a citation needs"
    )
    one.add_argument(
        "--snippet",
        action="store_true",
        help="print the few lines of scikit-learn that do this, given texts and labels",
    )
    one.add_argument(
        "--script", action="store_true", help="print a standalone Python program instead"
    )
    one.add_argument(
        "--save",
        type=user_path,
        metavar="DIR",
        help="save that program and its files in a folder, or as NAME.py with the files beside it",
    )
    group.add_argument(
        "--output",
        type=user_path,
        metavar="FILE",
        help="also write the results to a .json, .csv or .md",
    )
    group.add_argument(
        "--report",
        type=user_path,
        metavar="DIR",
        help="also save the results, the program and a Markdown report in a folder",
    )
    group.add_argument(
        "--replace", action="store_true", help="let --save, --output and --report overwrite"
    )


def _print_exactly(text: str) -> None:
    """Prints UTF-8 in any locale, because the output is saved and then read as UTF-8."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def _export_program(engine: Engine, study: Study, args: argparse.Namespace) -> None:
    from tutor.engine.export import install_command, program

    if study.probes:
        raise TutorError(
            "A program runs without the tutor, so it has no probes. "
            "Export their values with --json, --format or --output."
        )
    if args.report:
        raise TutorError("--report saves the program too. Give it alone.")
    if args.output:
        raise TutorError("--output is for results. To write the program to a file: --save NAME.py")
    if args.snippet:
        found = program.snippet(engine, study)
        _print_exactly(found.source)
        sys.stdout.flush()
        print(found.given, file=sys.stderr)
        return
    if args.script:
        _print_exactly(program.script(engine, study))
        return
    saved = program.save(engine, study, args.save, args.replace)
    print(printable(f"Wrote {saved}. To install what it needs: {install_command(saved.needs)}"))


def show_figures(study: Study, result: Result) -> None:
    shared.print_answers(study.figures(result))


def _show_accounts(study: Study, result: Result) -> None:
    for place, text in enumerate(figures.account_texts(study, result).values()):
        # A figure ends in an empty line, but the conclusion of a comparison does not.
        if place or study.kind == "compare":
            print()
        shared.print_wrapped(text)


def _show_probes(study: Study, result: Result) -> None:
    if study.probes:
        print()
    for text in study.all_asked():
        answer = result.answers[text]
        if isinstance(answer, Value):
            shared.print_wrapped(f"{text}: {answer.text}")
        else:
            shared.print_wrapped(f"{text}:")
            shared.print_answers([answer])


def run(engine: Engine, study: Study, args: argparse.Namespace, show: Show = show_figures) -> int:
    study = replace(study, probes=tuple(dict.fromkeys(args.probe)))
    if args.snippet or args.script or args.save:
        _export_program(engine, study, args)
        return 0
    path: Path | None = args.output
    file_format = results.check_target(engine, study, path, args.replace) if path else ""
    pictures = not (args.json or args.format)
    if args.report:
        report.check_target(engine, study, args.report, args.replace)
        job = report.job(study)
    elif path or args.format:
        job = results.job(study, pictures)
    else:
        more = figures.json_probes(study) if args.json else figures.account_probes(study)
        job = study.job(*more, pictures=pictures)
    result = shared.run_job(engine, job)
    # The files come first, because a reader such as `head` may end the command while it prints.
    written = []
    if path:
        text = results.written(study, result, engine.manifest(), file_format)
        results.write(path, text, args.replace)
        written.append(f"Wrote {path}.")
    if args.report:
        written.append(report.write(engine, study, result, args.report, args.replace))
    if args.json:
        shared.print_json(figures.as_json(study, result))
    elif args.format:
        _print_exactly(results.written(study, result, engine.manifest(), args.format))
    else:
        show(study, result)
        _show_accounts(study, result)
        _show_probes(study, result)
    sys.stdout.flush()
    shared.print_notes(result, study.search.notes if study.search else ())
    shared.print_notices(written)
    return 0
