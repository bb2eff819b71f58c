"""Plugins as lines of text, for the browser, the plain mode and the command alike."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tutor.course.play.examples import help_paragraphs
from tutor.course.template import escape
from tutor.engine.client.task import Task
from tutor.engine.model.figures import Figure
from tutor.engine.model.manifest import STEP_KINDS, Manifest, Option, PluginInfo
from tutor.engine.model.pipeline import PHASES, phase
from tutor.engine.model.records import Job
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, clip_line, pad, paragraph, shown, stacked

if TYPE_CHECKING:
    from tutor.engine.client.scheduler import Engine

ROLES = (*PHASES, "dataset", "lesson pack", "probe")
MOST_PROBE_ROWS = 20
"""An origin with more probes than this lists only their names."""


def role(entry: PluginInfo) -> str:
    """One of `ROLES`: for a step, its place in a pipeline."""
    if entry.kind in STEP_KINDS:
        return phase(entry)
    return "lesson pack" if entry.kind == "lessons" else entry.kind


def in_order(entries: Sequence[PluginInfo]) -> list[PluginInfo]:
    return sorted(entries, key=lambda entry: (ROLES.index(role(entry)), entry.name))


def matching(entries: Sequence[PluginInfo], query: str) -> list[PluginInfo]:
    """Those that mention every word of the query, with matching names first."""
    words = query.casefold().split()

    def mentions(*texts: str) -> bool:
        return all(word in " ".join(texts).casefold() for word in words)

    found = [e for e in in_order(entries) if mentions(e.name, role(e), e.summary, e.origin)]
    return sorted(found, key=lambda entry: not mentions(entry.name))


def start_example(engine: "Engine", job: Job) -> Task[tuple[Figure, ...]]:
    from tutor.course.play.prepared import figures_of

    return engine.submit(job).then(partial(figures_of, job.probes))


def origin(entry: PluginInfo) -> str:
    return f"{entry.origin} {entry.version}".strip()


def summary(entry: PluginInfo) -> str:
    return entry.summary or (f"The lessons in {entry.folder}" if entry.folder else "")


def rows(entries: Sequence[PluginInfo], width: int) -> list[Line]:
    """A line for each."""
    names = min(24, max((len(entry.name) for entry in entries), default=0))
    return [
        clip_line(
            [
                Span(pad(shown(entry.name), max(names, len(entry.name))) + "  ", "code"),
                Span(pad(role(entry), 12), "faint"),
                Span(shown(summary(entry))),
            ],
            width,
        )
        for entry in entries
    ]


def listing_lines(manifest: Manifest, width: int, *, whole: bool = False) -> list[Line]:
    """Every plugin under its origin, then every problem. `whole` gives sentences, not a table."""
    blocks = []
    for name in dict.fromkeys(map(origin, manifest.registered)):
        own = in_order([entry for entry in manifest.registered if origin(entry) == name])
        probes = [entry.name for entry in own if entry.kind == "probe"]
        names_only: list[Line] = []
        if len(probes) > MOST_PROBE_ROWS:
            own = [entry for entry in own if entry.kind != "probe"]
            names_only = paragraph(", ".join(probes), width, lead=[Span("Probes: ", "faint")])
        said = "\n".join(f"{entry.name} ({role(entry)}): {summary(entry)}" for entry in own)
        listed = paragraph(said, width) if whole else rows(own, width)
        blocks.append(paragraph(f"From {name}", width, "strong") + listed + names_only)
    return stacked(*blocks, problem_lines(manifest, width))


def problem_lines(manifest: Manifest, width: int) -> list[Line]:
    lead = [Span("! ", "problem")]
    return [
        line
        for problem in manifest.problems
        for line in paragraph(problem.message, width, "problem", lead)
    ]


def heading_lines(entry: PluginInfo, width: int) -> list[Line]:
    width = min(width, MEASURE)
    return paragraph(summary(entry), width, "strong") + paragraph(
        f"{entry.name}: a {role(entry)}, from {origin(entry)}", width, "faint"
    )


def example_heading(job: Job, width: int) -> list[Line]:
    arms, data = job.experiment.arms, job.experiment.data
    words = [arm.pipeline for arm in arms]
    if data.name and arms:
        words.append(f"on {data.name}")
    return paragraph(", ".join(words) or data.name, width, "code", [Span("Example: ", "strong")])


def help_lines(entry: PluginInfo, width: int) -> list[Line]:
    """The rest of its docstring, its options and any credit."""
    width = min(width, MEASURE)
    options = [line for option in entry.options for line in _option_lines(option, width)]
    credit = [
        line
        for name, text in entry.credit.items()
        for line in paragraph(text, width, lead=[Span(f"{name.title()}: ", "faint")])
    ]
    return stacked(
        prose(help_paragraphs(entry, escape), width),
        [[Span("Options", "strong")], *options] if options else [],
        credit,
    )


def _option_lines(option: Option, width: int) -> list[Line]:
    default = "(required)" if option.default is None else f"= {option.default}"
    head = paragraph(f"{option.name}: {option.type} {default}", width, "code", [Span("  ")])
    return head + paragraph(option.help, width, lead=[Span(" " * 6)])


def lesson_name(entry: PluginInfo, manifest: Manifest) -> str:
    """What to ask `learn` for, to get the plugin's generated lesson; nothing if it has none."""
    from tutor.course.format.catalogue import Catalogue
    from tutor.course.play.mini_lesson import has_mini_lesson

    if not has_mini_lesson(entry):
        return ""
    return f"{entry.name}()" if Catalogue(manifest).named(entry.name) else entry.name
