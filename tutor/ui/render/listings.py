"""How the course and its lessons are listed, in the app and in plain mode."""

from collections.abc import Mapping, Sequence

from tutor.course.format.catalogue import short_name
from tutor.course.pages import LessonListing
from tutor.ui.render.text import (
    Line,
    Span,
    at_most,
    cells,
    clip,
    line_cells,
    pad,
    paragraph,
    shown,
    stacked,
    wrap,
)

METER = 8
ROOM_FOR_METER = 60


def progress_text(listing: LessonListing) -> str:
    if listing.problem:
        return "unavailable"
    if listing.exercises_left:
        return f"done, {listing.exercises_left} to code"
    started = f"{listing.answered} of {listing.questions}"
    return {"new": "", "started": started, "done": "done"}[listing.status]


def lesson_title(listing: LessonListing) -> str:
    number = short_name(listing.name)
    return shown(f"{number} {listing.title}" if number else listing.title)


def course_meter(listings: Sequence[LessonListing]) -> Line:
    """A mark for each lesson."""
    return [Span("■", "c") if each.status == "done" else Span("·", "faint") for each in listings]


def chapter_lines(chapter: str, gap: bool, width: int) -> list[Line]:
    name = clip(shown(chapter), width)
    heading = [Span(name, "surprise"), Span(f" {'─' * width}"[: width - cells(name)], "faint")]
    return [[], heading] if gap else [heading]


def row_lines(listing: LessonListing, with_summary: bool, width: int) -> list[Line]:
    is_done = listing.status == "done"
    full = METER if is_done else METER * listing.answered // (listing.questions or 1)
    facts = [Span(" core " if listing.core else " " * 6, "a")]
    if width >= ROOM_FOR_METER:
        minutes = f"{listing.minutes} min" if listing.minutes else ""
        facts.append(Span(f"{minutes:>7}  ", "faint"))
        facts += [Span("■" * full, "c"), Span("·" * (METER - full) + " ", "faint")]
    facts.append(
        Span(pad(progress_text(listing), len("done, 1 to code")), "right" if is_done else "")
    )
    number = Span(f"{short_name(listing.name):>2}  ", "faint")
    title = Span(pad(shown(listing.title), width - line_cells([number, *facts])))
    lines = [[number, title, *facts]]
    if with_summary:
        lines.append([Span(clip(f"    {shown(listing.summary)}", width), "faint")])
    return lines


def next_lines(listing: LessonListing | None, width: int) -> list[Line]:
    if listing is None:
        return paragraph("No lesson is left. Try the lab: press l.", width)
    if listing.status == "started":
        verb, size = "Go on with ", f"{progress_text(listing)} answered"
    else:
        verb, size = "Start ", f"{listing.minutes} min" if listing.minutes else ""
    line = [Span(verb), Span(lesson_title(listing), "strong")]
    if line_cells(line) + 2 + len(size) <= width:
        line.append(Span(f"  {size}", "faint"))
    return wrap(line, width)


def summary_lines(
    listing: LessonListing, course: Mapping[str, LessonListing], width: int
) -> list[Line]:
    """No more than two rows, so that the list above keeps its height. A problem is given whole."""
    if listing.problem:
        return paragraph(listing.problem, width, "problem")
    line = [Span(shown(listing.summary))]
    earlier = [short_name(name) or name for name in listing.builds_on if name in course]
    if earlier:
        line.append(Span(shown(f" Builds on {', '.join(earlier)}."), "faint"))
    return at_most(wrap(line, width), 2, width)


def fact_lines(
    listing: LessonListing, course: Mapping[str, LessonListing], width: int
) -> list[Line]:
    """All that the header says about a lesson."""
    earlier = [lesson_title(course[name]) if name in course else name for name in listing.builds_on]
    passed = f"{listing.exercises_passed} of {listing.exercises} passed"
    facts = {
        "Questions": str(listing.questions),
        "Exercises": passed if listing.exercises else "",
        "Builds on": "\n".join(earlier),
        "Concepts": "\n".join(listing.concepts),
    }
    table = [
        line
        for name, text in facts.items()
        for line in paragraph(text, width, lead=[Span(pad(name, 11), "faint")])
    ]
    title = paragraph(listing.title, width, "strong")
    summary = paragraph(listing.summary, width)
    return stacked(title + summary, paragraph(listing.problem, width, "problem"), table)
