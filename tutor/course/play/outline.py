"""A lesson at a glance: its sections, and how each of its questions went."""

import re
from collections.abc import Sequence

from tutor.course.format.lesson import Passage
from tutor.course.judging.desk import Desk
from tutor.course.pages import ExerciseMark, QuestionMark, Section
from tutor.course.play.prepared import PreparedQuestion
from tutor.course.play.submissions import Submissions

_HEADING = re.compile(r"\A\s*#{1,6} +([^\n{$]+)$", re.MULTILINE)
"""A heading that opens a passage. One with a placeholder would need a run, so it does not count."""


def outline_of(
    blocks: Sequence[Passage | PreparedQuestion | Desk], index: int, submissions: Submissions
) -> list[Section]:
    """A heading may give away the result before it, so it is held back until that is predicted."""
    starts: dict[int, str] = {0: ""}
    marks: dict[int, QuestionMark | ExerciseMark] = {}
    number, is_safe = 0, True
    for at, block in enumerate(blocks):
        if isinstance(block, PreparedQuestion):
            number += 1
            marks[at] = QuestionMark(number, submissions.finding(block), at == index)
            is_safe = is_safe and submissions.prediction(block) is not None
        elif isinstance(block, Desk):
            title = block.exercise.title if is_safe or at <= index else "An exercise"
            marks[at] = ExerciseMark(title, block.practice.effort.status, at == index)
        elif heading := _HEADING.match(block.text):
            starts[at] = heading[1].strip() if is_safe or at <= index else ""
    ends = [*list(starts)[1:], len(blocks)]
    return [
        Section(
            title,
            tuple(mark for at, mark in marks.items() if start <= at < end),
            is_current=start <= index < end,
        )
        for (start, title), end in zip(starts.items(), ends, strict=True)
    ]
