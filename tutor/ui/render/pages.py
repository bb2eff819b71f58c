"""What the app and plain mode both say on a lesson's pages."""

from collections.abc import Sequence

from tutor.course.pages import Choice, Coding, Consent, Finished, LessonFinding, Reveal, Trouble
from tutor.engine.model.manifest import STEP_KINDS, Manifest
from tutor.ui.render.code import code_lines
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, paragraph, shown, stacked
from tutor.ui.render.verdict import MARK_STYLES

UNSEEN_CODE = (
    "To check your answer, this lesson runs the code below. The lesson is not from an installed "
    "pack, and its code can do anything that you can. Nothing has run yet. Allow this only if you "
    "trust the lesson."
)


def choice_keys(choices: Sequence[Choice]) -> dict[str, int]:
    """The keys that name each choice: its number, and its letter if it is an arm."""
    by_number = {str(index + 1): index for index in range(len(choices))}
    by_letter = {c.key: n for n, c in enumerate(choices) if len(c.key) == 1 and c.key.isalpha()}
    return by_number | by_letter


def picked(choices: Sequence[Choice], key: str) -> int | None:
    return choice_keys(choices).get(key.lower())


def provenance(page: Reveal) -> str:
    """Where the result came from. Empty when nothing was run."""
    if page.experiment is None:
        return ""
    return "from the cache" if page.cached else f"computed in {max(0.1, page.seconds):.1f} s"


def trouble_lines(page: Trouble, width: int) -> list[Line]:
    if page.cancelled:
        return paragraph(page.message, min(width, MEASURE), "strong")
    heading = [[Span("The run did not finish.", "problem")]]
    return stacked(heading, paragraph(page.message, min(width, MEASURE)))


def consent_lines(page: Consent, width: int) -> list[Line]:
    width = min(width, MEASURE)
    return stacked(
        paragraph("This lesson asks to read what is not its own:", width, "strong"),
        [line for name in page.files for line in paragraph(name, width, lead=[Span("• ")])],
        paragraph(
            "Nothing has been read yet. What the lesson shows of it may be saved in your "
            "progress, and so in any progress file that you hand in. Allow this only if you "
            "trust the lesson. If you do not allow it, this page is skipped.",
            width,
        ),
    )


def hint_lines(
    hints: Sequence[str], width: int, *, start: int = 0, bare: bool = False
) -> list[Line]:
    """The hints from the index `start` on, each with its number."""
    lines: list[Line] = []
    for number, hint in list(enumerate(hints, 1))[start:]:
        lines += prose(hint, width, lead=[Span(f"Hint {number}: ", "surprise")], bare=bare)
    return lines


def solution_lines(
    page: Coding, width: int, heading: str = "", *, bare: bool = False
) -> list[Line]:
    if not page.solution:
        return []
    code = paragraph(heading, width, "faint") + code_lines(page.solution, width)
    return stacked(code, prose(page.explanation, width, bare=bare))


def finished_lines(page: Finished, width: int) -> list[Line]:
    return stacked(
        paragraph(f"Finished: {page.title}", width, "right"),
        paragraph(page.summary, min(width, MEASURE)),
        [[Span("What surprised you", "strong")]] if page.surprises else [],
        *(_surprise(question, headline, width) for question, headline in page.surprises),
    )


def _surprise(question: str, headline: str, width: int) -> list[Line]:
    result = paragraph(headline, min(width, MEASURE), "surprise", [Span("  ")])
    return prose(question, width, lead=[Span("• ")]) + result


def surprise_list(surprises: Sequence[tuple[str, str]], room: int, width: int) -> list[Line]:
    """As many as fit in the room. The recap has the others."""
    blocks = [_surprise(question, headline, width) for question, headline in surprises]
    for kept in range(len(blocks), 0, -1):
        lines = [line for block in blocks[:kept] for line in block]
        if kept < len(blocks):
            lines.append([Span(f"... and {len(blocks) - kept} more, in the recap.", "faint")])
        if len(lines) <= room:
            return lines
    return paragraph("The recap has your surprises.", width, "faint") if surprises else []


def finding_lines(findings: Sequence[LessonFinding], room: int, width: int) -> list[Line]:
    """As many whole ones as fit. The latest comes first, and only it has its reason."""
    lines: list[Line] = []
    for finding in reversed(findings):
        bar = [Span("▌ ", MARK_STYLES[finding.mark])]
        block = [
            *prose(finding.question, width - 2, "faint"),
            *paragraph(finding.headline, min(width - 2, MEASURE)),
        ]
        if not lines:
            block += prose(finding.explanation, width - 2, "faint")
        longer = stacked(lines, [bar + line for line in block])
        if len(longer) > room:
            break
        lines = longer
    return lines


def step_lines(manifest: Manifest, width: int) -> list[Line]:
    """What a pipeline can be made of, each step with its options."""
    blocks = []
    for kind in STEP_KINDS:
        lines = [[Span(f"{kind.capitalize()}s", "strong")]]
        for entry in manifest.of_kind(kind):
            names = ", ".join(option.name for option in entry.options)
            text = f"{entry.summary} Options: {names}." if names else entry.summary
            lines += paragraph(text, width, lead=[Span(f"{shown(entry.name):16} ", "code")])
        blocks.append(lines)
    return stacked(*blocks)
