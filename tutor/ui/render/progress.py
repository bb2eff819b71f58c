"""A learner's progress as lines of text, for the app, plain mode and the command alike."""

from collections.abc import Sequence

from tutor.course.pages import CONFIDENCES
from tutor.course.review.overview import Accuracy, Overview, Surprise
from tutor.course.review.recap import sureness
from tutor.course.review.schedule import Mastery, Standing
from tutor.engine.model.figures import Lines
from tutor.ui.render.figures import draw
from tutor.ui.render.prose import MEASURE, prose
from tutor.ui.render.text import Line, Span, Style, cells, pad, paragraph, shown, stacked
from tutor.wording import counted, in_days, share

LEVELS: dict[Mastery, Style] = {"shaky": "surprise", "learning": "b", "firm": "c", "mastered": "c"}
NO_CONCEPTS = "Concepts appear here as you meet them in the lessons."
CALIBRATION = "How often you were right, by how sure you were"
ENOUGH = 5
"""Fewer predictions than this say nothing about calibration."""


def heading(text: str) -> list[Line]:
    return [[Span(text, "strong")]]


def fact_lines(overview: Overview, width: int) -> list[Line]:
    levels = [each.mastery for each in overview.concepts]
    mastery = ", ".join(f"{levels.count(level)} {level}" for level in LEVELS if level in levels)
    exercises = overview.exercises
    written = [("Exercises", f"{exercises.passed} of {exercises.total} passed")]
    facts = (
        ("Lessons", f"{overview.lessons_done} of {len(overview.lessons)} done"),
        *(written if exercises.total else []),
        ("First tries", _accuracy(overview.first_tries)),
        ("Reviews", _accuracy(overview.reviews)),
        ("Concepts", mastery or "none yet"),
        ("Next review", _next_review(overview)),
        ("Surprises", f"{len(overview.surprises):,}"),
    )
    return draw(Lines(facts), width)


def calibration_lines(overview: Overview, width: int) -> list[Line]:
    """Every bar has the same scale, from none right to all right."""
    lines: list[Line] = []
    texts = {level: _rate(each) for level, each in overview.calibration.items()}
    room = max(5, min(40, width - 15 - max(map(len, texts.values()))))
    for level, each in overview.calibration.items():
        full = round(room * each.held / (each.predictions or 1))
        lines.append(
            [
                Span(pad(CONFIDENCES[level], 13)),
                Span("■" * full, "a"),
                Span("·" * (room - full), "faint"),
                Span(f"  {texts[level] if each.predictions else 'none yet'}"),
            ]
        )
    return lines + paragraph(_calibration(overview), width, "faint")


def concept_rows(overview: Overview, width: int) -> list[Line]:
    """A header, and a row for each concept."""
    wide = width >= 60
    longest = max((cells(shown(each.concept)) for each in overview.concepts), default=0)
    names = min(max(longest, 7), width - (45 if wide else 29))

    def row(each: Standing) -> Line:
        level = [*LEVELS].index(each.mastery) + 1
        when = "never" if each.concept in overview.unreviewable else in_days(each.due_in)
        return [
            Span(pad(shown(each.concept), names) + "  "),
            Span("■" * level, LEVELS[each.mastery]),
            Span("·" * (len(LEVELS) - level) + " ", "faint"),
            Span(pad(each.mastery, 10)),
            Span(pad(f"{each.held} of {each.predictions}", 12 if wide else 0)),
            Span(when, "surprise" if each.concept in overview.due else ""),
            Span(_warning(each) if width >= names + 53 else "", "faint"),
        ]

    header = f"{pad('Concept', names)}  {pad('Mastery', 15)}{pad('Right', 12 if wide else 0)}Review"
    return [[Span(header, "strong")], *map(row, overview.concepts)]


def surprise_lines(
    surprises: Sequence[Surprise], width: int, most: int, *, bare: bool = False
) -> list[Line]:
    if not surprises:
        return paragraph("No surprises yet. They are where the learning is.", width)
    more = f"... and {len(surprises) - most:,} more." if len(surprises) > most else ""
    shown_ones = (_surprise(each, min(width, MEASURE), bare) for each in surprises[:most])
    return stacked(*shown_ones, paragraph(more, width, "faint"))


def progress_lines(overview: Overview, width: int) -> list[Line]:
    """Everything on one page, for where there are no tabs."""
    return stacked(
        fact_lines(overview, width),
        heading(CALIBRATION) + calibration_lines(overview, min(width, MEASURE)),
        concept_rows(overview, width) if overview.concepts else paragraph(NO_CONCEPTS, width),
        heading("What surprised you") if overview.surprises else [],
        surprise_lines(overview.surprises, width, 5, bare=True),
    )


def _surprise(surprise: Surprise, width: int, bare: bool) -> list[Line]:
    indent = [Span("  ")]
    about = ", ".join(filter(None, (surprise.title, sureness(surprise.confidence))))
    return [
        *paragraph(about, width, "strong", [Span("• ")]),
        *paragraph(surprise.setup, width, "faint", indent),
        *prose(surprise.question, width, lead=indent, bare=bare),
        *paragraph(surprise.headline, width, "surprise", indent),
        *prose(surprise.explanation, width, lead=indent, bare=bare),
    ]


def _rate(accuracy: Accuracy) -> str:
    rate = share(accuracy.held, accuracy.predictions)
    return f"{rate}, {accuracy.ties:,} on a tie" if accuracy.ties else rate


def _warning(standing: Standing) -> str:
    if standing.confident_error:
        return " (sure, wrong)"
    return " (sure, a tie)" if standing.confident_tie else ""


def _accuracy(accuracy: Accuracy) -> str:
    parts = []
    if accuracy.predictions:
        parts.append(f"{share(accuracy.held, accuracy.predictions)} right")
    if accuracy.ties:
        sure = f" ({accuracy.confident_ties:,} confident)" if accuracy.confident_ties else ""
        parts.append(f"{counted(accuracy.ties, 'bet')} on a tie{sure}")
    if accuracy.tasks:
        parts.append(f"{accuracy.tasks_done:,} of {counted(accuracy.tasks, 'task')} done")
    if accuracy.hinted:
        parts.append(f"{accuracy.hinted:,} made with a hint")
    if accuracy.skipped:
        parts.append(f"{accuracy.skipped:,} skipped")
    return ", ".join(parts) or "none yet"


def _next_review(overview: Overview) -> str:
    if overview.due:
        return f"now, of {counted(len(overview.due), 'concept')}"
    days = [s.due_in for s in overview.concepts if s.concept not in overview.unreviewable]
    return in_days(min(days)) if days else "after your first lesson"


def _calibration(overview: Overview) -> str:
    rates = {
        level: each.held / each.predictions
        for level, each in overview.calibration.items()
        if each.predictions >= ENOUGH
    }
    if rates.get("certain", 1) < 0.8:
        return "Certainty has let you down at times. Review brings those ideas back first."
    if rates.get("guess", 0) > 0.8:
        return "Your guesses are mostly right: you know more than you think."
    if len(rates) < 2:
        return "Too few predictions yet to tell how far you can trust your confidence."
    if [*rates.values()] == sorted(set(rates.values())):
        return "The surer you are, the more often you are right. Your confidence is a good guide."
    return "So far, being surer has not meant being right more often."
