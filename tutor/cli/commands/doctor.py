"""`text-tutor doctor`: what this install and terminal are like, and what to do about each fault."""

import argparse
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tutor.cli.checkup import Finding, content, install, machine, terminal
from tutor.cli.shared import add_json_argument, output_width, print_json
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError
from tutor.safe import printable
from tutor.wording import counted

Examinations = dict[str, Callable[[], Iterator[Finding]]]
INDENT = " " * 19


def configure(parser: argparse.ArgumentParser) -> None:
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    findings = []
    for finding in _examine(args.plugin):
        findings.append(finding)
        if not args.json:
            _print(finding)
    statuses = [finding.status for finding in findings]
    if args.json:
        print_json([finding.record() for finding in findings])
    else:
        problems, warnings = (counted(statuses.count(s), s) for s in ("problem", "warning"))
        print(f"\n{problems} and {warnings}." if set(statuses) != {"ok"} else "\nAll is well.")
    return 1 if "problem" in statuses else 0


def _examine(plugins: Sequence[Path]) -> Iterator[Finding]:
    yield from _each({"terminal": terminal.terminal, "locale": terminal.locale})
    yield from _each({"versions": install.versions})
    try:
        yield from machine.chosen_settings()
    except TutorError as error:
        yield Finding("settings", str(error), "problem", "Correct it: all the rest depends on it.")
        return
    with Engine(plugins) as engine:
        yield from _each(
            {
                "install": install.install,
                "bytecode": install.bytecode,
                "machine": machine.capacity,
                "queue": machine.queue,
                "progress": machine.progress,
                "cache": machine.cache,
                "site": content.site,
                "submit": content.submissions,
                "plugins": lambda: install.plugins(engine),
                "data": lambda: content.data(engine),
                "lessons": lambda: content.lessons(engine),
            }
        )


def _each(examinations: Examinations) -> Iterator[Finding]:
    """Runs every examination. If one fails, that is a finding, and the others still run."""
    for name, examine in examinations.items():
        try:
            yield from examine()
        except (TutorError, OSError) as error:
            fix = "Fix this and any problem above, then run text-tutor doctor again."
            yield Finding(name, str(error), "problem", fix)


def _print(finding: Finding) -> None:
    def wrapped(text: str, lead: str) -> str:
        return textwrap.fill(
            printable(text),
            max(output_width(), 60),
            initial_indent=lead,
            subsequent_indent=INDENT,
            break_long_words=False,
            break_on_hyphens=False,
        )

    status = finding.status if finding.status == "ok" else finding.status.upper()
    print(wrapped(finding.detail, f"{status:<9}{finding.name:<10}"), flush=True)
    if finding.fix:
        print(wrapped(f"-> {finding.fix}", INDENT))
    if finding.command:
        # A command stays on one line, where it can be copied.
        print(printable(f"{INDENT}   {finding.command}"))
