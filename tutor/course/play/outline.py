"""A lesson at a glance: its sections, and how each of its questions went."""

import re
from collections.abc import Sequence

from tutor.course.format.lesson import Passage
from tutor.course.pages import QuestionMark, Section
from tutor.course.play.prepared import PreparedQuestion
from tutor.course.play.submissions import Submissions

_HEADING = re.compile(r"\A\s*#{1,6} +([^\n{$]+)$", re.MULTILINE)
"""A heading that opens a passage. One with a placeholder would need a run, so it does not count."""


def outline_of(
    blocks: Sequence[Passage | PreparedQuestion], index: int, submissions: Submissions
) -> list[Section]:
    """A heading may give away the result before it, so it is held back until that is predicted."""
    starts: dict[int, str] = {0: ""}
    questions: dict[int, QuestionMark] = {}
    is_safe = True
    for at, block in enumerate(blocks):
        if isinstance(block, PreparedQuestion):
            finding = submissions.finding(block)
            questions[at] = QuestionMark(len(questions) + 1, finding, at == index)
            is_safe = is_safe and submissions.prediction(block) is not None
        elif heading := _HEADING.match(block.text):
            starts[at] = heading[1].strip() if is_safe or at <= index else ""
    ends = [*list(starts)[1:], len(blocks)]
    return [
        Section(
            title,
            tuple(mark for at, mark in questions.items() if start <= at < end),
            is_current=start <= index < end,
        )
        for (start, title), end in zip(starts.items(), ends, strict=True)
    ]
