"""The class report, and the projector's view, as lines of text."""

from tutor.course.classroom.exercises import ExerciseRow
from tutor.course.classroom.live import Poll, Votes
from tutor.course.classroom.report import ClassReport, LearnerRow, QuestionRow, Said
from tutor.engine.model.figures import Table
from tutor.ui.render.figures import draw
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, Style, cells, pad, paragraph, shown, stacked
from tutor.wording import counted, share

MOST_ANSWERS, BAR = 5, 16
LONGEST_QUESTION = 2000
NO_ANSWERS = (
    "Nobody has answered yet. To be counted here, each learner runs: text-tutor submit --keep"
)
KEY = (
    "First tries, the most confident errors first. A confident error is a wrong prediction by a "
    "learner who was certain or fairly sure. A tie is a side picked where it was too close to "
    "call: it is neither right nor wrong. Hinted answers and skips are counted apart."
)


def report_lines(report: ClassReport, width: int, *, is_filtered: bool = False) -> list[Line]:
    size = len(report.learners)
    lessons = Table(
        ("Lesson", "Title", "Started", "Completed"),
        tuple(
            (r.lesson, r.title, f"{r.started:,}", share(r.completed, size)) for r in report.lessons
        ),
    )
    learners = Table(
        ("Learner", "Done", "Right", "Wrong", "Confident", "Ties", "Hinted", "Skipped", "Reviews"),
        tuple(map(_learner_row, report.learners)),
    )
    passes = Table(
        ("Learner", "Exercises passed"),
        tuple((row.name, str(row.exercises)) for row in report.learners),
    )
    heading = counted(size, "learner")
    if is_filtered:
        active = [row for row in report.learners if row.started or row.reviews]
        heading += f" in all, {len(active):,} with work that matches the filters"
    return stacked(
        paragraph(f"{heading}. {report.caveat}", width),
        _missing(report.missing, width),
        draw(lessons, width) if report.lessons else [],
        paragraph(KEY, width) if report.questions else [],
        *(_question(row, width) for row in report.questions),
        *(_exercise(row, size, width) for row in report.exercises),
        draw(learners, width) if report.learners else [],
        draw(passes, width) if report.exercises else [],
    )


def _learner_row(row: LearnerRow) -> tuple[str, ...]:
    tally = row.tally
    marks = tally.right, tally.wrong, tally.confident_errors, tally.ties
    counts = len(row.completed), *marks, tally.hinted, tally.skipped, row.reviews
    return row.name, *map(str, counts)


def _exercise(row: ExerciseRow, size: int, width: int) -> list[Line]:
    tally, indent = row.tally, [Span("  ")]
    counts = (
        f"Passed: {share(tally.passed, size)}, {tally.unaided:,} of them unaided. "
        f"Still trying: {tally.trying:,}. Skipped: {tally.skipped:,}. "
        f"In all, {counted(tally.checks, 'check')} and {counted(tally.hints, 'hint')}."
    )
    lines = paragraph(f"{row.lesson}, exercise {row.id}: {row.title}", width, "strong")
    lines += paragraph(counts, width, lead=indent)
    for each in row.mistakes[:MOST_ANSWERS]:
        lead = [Span(f"    {counted(each.learners, 'learner')}: ")]
        lines += paragraph(each.message[:LONGEST_QUESTION], width, lead=lead)
    return lines


def _missing(names: list[str] | None, width: int) -> list[Line]:
    if names is None:
        return []
    text = f"Missing ({len(names):,}): {', '.join(names)}." if names else "Nobody is missing."
    return paragraph(text, width, "strong")


def _question(row: QuestionRow, width: int) -> list[Line]:
    tally, indent = row.tally, [Span("  ")]
    unaided = tally.right + tally.wrong + tally.ties
    answers = row.predictions[:MOST_ANSWERS]
    others = sum(each.learners for each in row.predictions[MOST_ANSWERS:])
    labels = min(max((cells(shown(each.said)) for each in answers), default=0), max(8, width - 48))
    hinted = f"{tally.hinted:,} ({tally.hinted_right:,} right)" if tally.hinted else "0"
    apart = f"With hints: {hinted}. Skipped: {tally.skipped:,}."
    if others:
        apart = f"Other answers: {others:,}. {apart}"
    name = f"{row.id} (version {row.version})" if row.version else row.id
    title = f"{row.lesson}, {name}: {counted(tally.confident_errors, 'confident error')}"
    if tally.confident_ties:
        title += f", {counted(tally.confident_ties, 'confident bet')} on a tie"
    result = f"Result: {row.actual}. Right unaided: {share(tally.right, unaided)}."
    return [
        *paragraph(title, width, "strong"),
        *paragraph(row.setup, width, "faint", indent),
        *paragraph(row.question, width, lead=indent),
        *paragraph(result, width, lead=indent),
        *(_answer(each, labels, unaided) for each in answers),
        *paragraph(apart, width, lead=indent),
    ]


def _answer(said: Said, labels: int, total: int) -> Line:
    bar = "█" * max(1, round(BAR * said.learners / total))
    mark = "right" if said.right else "wrong"
    if said.tie:
        mark = "on a tie"
    counts = f"{said.learners:4} {mark}, {said.confident:,} confident"
    return [Span(f"    {pad(shown(said.said), labels)}  {bar:{BAR}}{counts}")]


def poll_lines(poll: Poll | None, width: int) -> list[Line]:
    if poll is None:
        return paragraph(NO_ANSWERS, width)
    if poll.is_exercise:
        return _exercise_poll(poll, width)
    count = f"{poll.answered:,} of {poll.size:,} answered."
    if poll.skipped:
        count += f" {poll.skipped:,} skipped."
    result = paragraph("The result is hidden.", width, "faint")
    if poll.result:
        result = paragraph(f"Result: {poll.result}", width, "right")
    # With few bars, there is room for a blank line between them.
    bars = [[_votes(each, poll, width)] for each in poll.votes]
    return stacked(
        prose(poll.question[:LONGEST_QUESTION], width, style="strong"),
        stacked(*bars) if len(bars) <= MOST_ANSWERS else [bar[0] for bar in bars],
        paragraph(count, width) + result,
        paragraph(poll.setup[:LONGEST_QUESTION], width, "faint"),
    )


def _exercise_poll(poll: Poll, width: int) -> list[Line]:
    mistakes = paragraph("The commonest mistakes are hidden.", width, "faint")
    if poll.result:
        mistakes = paragraph("The commonest mistakes, and how many made each", width, "strong")
        mistakes += paragraph(poll.result[:LONGEST_QUESTION], width)
    return stacked(
        prose(poll.question[:LONGEST_QUESTION], width, style="strong"),
        *([_votes(each, poll, width)] for each in poll.votes),
        paragraph(f"{poll.answered:,} of {poll.size:,} passed.", width),
        mistakes,
    )


def _votes(votes: Votes, poll: Poll, width: int) -> Line:
    labels = min(max(cells(shown(each.label)) for each in poll.votes), width * 2 // 5)
    room = max(4, width - labels - len("   30  (30 sure)  30 right "))
    bar = "█" * max(1, round(room * votes.learners / max(each.learners for each in poll.votes)))
    style: Style = "a"
    if poll.result and not poll.is_exercise:
        style = "right" if votes.right else "faint"
    line = [
        Span(pad(shown(votes.label), labels) + "  "),
        Span(bar, style),
        Span(f" {votes.learners:,}", "strong"),
    ]
    if not poll.is_exercise:
        line.append(Span(f"  ({votes.sure:,} sure)", "faint"))
    return [*line, Span(f"  {votes.right:,} right", "right")] if votes.right else line
