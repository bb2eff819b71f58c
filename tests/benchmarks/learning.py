"""The class report, and start-up with a long history."""

import os
import random
import statistics
import time
from itertools import count, islice
from pathlib import Path

from measure import TUTOR, heading, line, measure, median, new_home
from screen import first_frame

import tutor_lessons
from tutor.course.format.catalogue import items_in
from tutor.course.format.lesson import Question
from tutor.course.format.reader import read_lesson
from tutor.course.pages import CONFIDENCES
from tutor.course.progress import logfile
from tutor.course.progress.history import REVIEW
from tutor.course.progress.journal import Journal, new_id
from tutor.course.progress.records import Completed, Place, Predicted, Revealed

LEARNERS, RECORDS, PER_RUN, RUNS = 300, 50_000, 50, 7


def history(lessons, chance):
    """The whole course and then reviews without end, with the lessons' own texts for bulk."""
    clock = count(time.time() - 600 * RECORDS, 600)

    def stamp(kind, /, **fields):
        return kind(id=new_id(), at=next(clock), **fields)

    def played(name, title, steps):
        for step in steps:
            at = {"lesson": name, "step": step.id}
            yield stamp(Place, **at)
            if isinstance(step, Question):
                said = chance.choice(["MORE", "FEWER", "THE SAME"])
                at |= {"said": said, "confidence": chance.choice([*CONFIDENCES])}
                yield (made := stamp(Predicted, kind=step.kind.name, answer=said.lower(), **at))
                yield stamp(
                    Revealed,
                    **at,
                    prediction=made.id,
                    title=title,
                    question=step.question,
                    setup="\n".join(["Data: imdb", *(a.pipeline for a in step.experiment.arms)]),
                    concept=step.concept,
                    actual="FEWER",
                    outcome="fewer",
                    mark="right" if said == "FEWER" else "wrong",
                    headline=f"You said {said}. It is FEWER.",
                    explanation=next(iter(step.explain.values()), ""),
                )
        yield stamp(Completed, lesson=name)

    for lesson in lessons:
        yield from played(lesson.id, lesson.title, lesson.blocks)
    questions = [question for lesson in lessons for question in lesson.questions]
    while True:
        yield from played(REVIEW + new_id(), "Review", chance.sample(questions, 5))


def learning(folder):
    """The report on 300 learners who have done the course, and start-up on 50,000 records."""
    lessons = [read_lesson(item.path) for item in items_in(Path(tutor_lessons.__file__).parent)]
    chance = random.Random(0)
    class_report(folder, lessons, chance)
    start_up(list(islice(history(lessons, chance), RECORDS)))


def class_report(folder, lessons, chance):
    each = sum(len(lesson.blocks) + 2 * len(lesson.questions) + 1 for lesson in lessons)
    (files := folder / "class").mkdir()
    for number in range(LEARNERS):
        records = logfile.encode(islice(history(lessons, chance), each))
        (files / f"{number}.jsonl").write_bytes(logfile.header_line(f"learner {number}") + records)
    heading(f"A class of {LEARNERS}, with {each:,} records each", "Command", "s", "CPU, s")
    as_csv = ("--csv", folder / "class.csv", "--replace")
    for name, options in (("report", ()), ("report --csv", as_csv)):
        before = children_cpu()
        seconds = median([measure(TUTOR, "report", files, *options) for _ in range(3)]).seconds
        line(f"`{name}`", f"{seconds:.2f}", f"{(children_cpu() - before) / 3:.2f}")


def children_cpu():
    return sum(os.times()[2:4])


def start_up(records):
    heading("The first frame", "History", "s", "CPU, s")
    with new_home():
        folder = Journal.open("long").folder
        for start in range(0, len(records), PER_RUN):
            run = records[start : start + PER_RUN]
            logfile.append(folder / f"{new_id()}.jsonl", run, durable=False)
        first_frame("lessons done")
        pairs = [
            [first_frame("lessons done", "--profile", name) for name in ("none", "long")]
            for _ in range(RUNS)
        ]
    empty, long = (
        [statistics.median(column) for column in zip(*runs, strict=True)]
        for runs in zip(*pairs, strict=True)
    )
    added = [more - less for less, more in zip(empty, long, strict=True)]
    name = f"{len(records):,} records in {len(records) // PER_RUN:,} files"
    for label, times in (("None", empty), (name, long), ("Added", added)):
        line(label, *(f"{seconds:.2f}" for seconds in times))
