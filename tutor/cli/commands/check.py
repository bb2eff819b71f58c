"""`text-tutor check`: run lessons and plugins for real, and say what is wrong and where."""

import argparse
import textwrap
from collections import Counter
from functools import partial

from tutor.authoring.check import Checked, LessonChecker, Report
from tutor.authoring.strategies import tally_table
from tutor.authoring.targets import Target, Targets, plugin_path
from tutor.cli.shared import (
    add_json_argument,
    output_width,
    print_answers,
    print_json,
    print_notices,
)
from tutor.course.judging.examiner import Examiner
from tutor.course.pages import Asking, Reading, Reveal
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.ui.render.exercises.rulings import ruling_lines
from tutor.ui.render.text import unstyled
from tutor.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="LESSON|PLUGIN|PATH",
        help="what to check (default: everything)",
    )
    parser.add_argument(
        "--seeds", type=int, default=5, metavar="N", help="seeds to try (default: %(default)s)"
    )
    parser.add_argument(
        "--variants",
        type=int,
        default=3,
        metavar="N",
        help="review variants to run for each question (default: %(default)s)",
    )
    parser.add_argument("--only", default="", metavar="ID", help="run only this block of a lesson")
    parser.add_argument("--explain", action="store_true", help="print each screen, filled in")
    parser.add_argument(
        "--strategies", action="store_true", help="print how well each fixed way of guessing does"
    )
    parser.add_argument(
        "--run-code",
        action="store_true",
        help="also run the exercises of a lesson that is not installed",
    )
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.seeds < 1 or args.variants < 0:
        raise TutorError("--seeds must be 1 or more, and --variants 0 or more.")
    reports = []
    paths = [*args.plugin, *filter(None, map(plugin_path, args.targets))]
    with Engine(plugins=paths, recompute=args.recompute) as engine, Examiner(engine) as examiner:
        targets = _targets(args, engine, examiner)
        # A package's own lesson pack does not make it several plugins.
        is_many = sum(target.plugin_kind not in ("", "lessons") for target in targets) > 1
        for target in targets:
            if args.json:
                reports.append(target.check(lambda _: None))
            elif is_many and target.plugin_kind:
                reports.append(_check_briefly(target, args))
            else:
                print(printable(target.name), flush=True)
                reports.append(target.check(partial(_print_checked, args=args)))
            print_notices(map(str, reports[-1].flaws))
    flaws = sum(len(report.flaws) for report in reports)
    if args.json:
        print_json(reports)
    else:
        if args.strategies:
            print_answers([tally_table(each.strategies for r in reports for each in r.checked)])
        failed = sum(bool(report.flaws) for report in reports)
        verdict = f"{failed} failed, with {counted(flaws, 'flaw')}" if flaws else "no flaws"
        print(f"Checked {len(reports)}: {verdict}.")
    return 1 if flaws else 0


def _targets(args: argparse.Namespace, engine: Engine, examiner: Examiner) -> list[Target]:
    """Everything that the arguments name. All are found before any is run."""
    checker = LessonChecker(
        engine, args.seeds, args.variants, examiner=examiner, run_code=args.run_code
    )
    targets = Targets(engine, checker, args.only)
    print_notices(targets.catalogue.notices)
    if not args.targets:
        return targets.everything()
    named = [target for name in args.targets for target in targets.named(name)]
    seen = {target.name for target in named}
    given = [target for path in args.plugin for target in targets.faults_at(path.resolve())]
    return [target for target in given if target.name not in seen] + named


def _check_briefly(target: Target, args: argparse.Namespace) -> Report:
    """Prints one line for a plugin that passes, and every check of one that does not."""
    report = target.check(lambda _: None)
    if report.flaws:
        print(printable(target.name), flush=True)
        for checked in report.checked:
            _print_checked(checked, args)
    else:
        seconds = sum(checked.seconds for checked in report.checked)
        passed = f"passed {counted(len(report.checked), 'check')}"
        line = f"{target.name:<26} {target.plugin_kind:<10} {passed:<16} {seconds:5.1f} s"
        print(printable(line), flush=True)
    return report


def _print_checked(checked: Checked, args: argparse.Namespace) -> None:
    if args.explain or checked.kind != "passage" or checked.seconds:
        extras = [checked.note] if checked.note else []
        for label, outcomes in (("seeds", checked.seeds), ("variants", checked.variants)):
            tally = ", ".join(f"{key:.12} x{n}" for key, n in Counter(outcomes).items())
            if tally:
                extras.append(f"{label}: {tally}")
        line = f"  {checked.id:<24} {checked.kind:<10} {checked.outcome:<12.40}"
        print(printable("  ".join([line, f"{checked.seconds:5.1f} s", *extras])), flush=True)
    if args.explain:
        for page in checked.pages:
            _print_page(page)
        for name, ruling in checked.rulings.items():
            print(f"\nFor the {name}:\n{unstyled(ruling_lines(ruling, output_width()))}\n")


def _print_page(page: Reading | Asking | Reveal) -> None:
    print()
    if isinstance(page, Reading):
        _print_text(page.text)
        print_answers(page.figures)
    elif isinstance(page, Asking):
        print_answers([*filter(None, [page.setup]), *page.figures])
        _print_text(page.question, *(f"Hint: {hint}" for hint in page.hints))
    else:
        _print_text(page.headline)
        print_answers(page.figures)
        _print_text(page.explanation, *(f"Note: {note}" for note in page.notes))
        print_answers(page.details)


def _print_text(*texts: str) -> None:
    for text in filter(None, texts):
        for line in printable(text, newlines=True).split("\n"):
            print(textwrap.fill(line, output_width()))
        print()
