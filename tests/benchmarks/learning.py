"""The class report, and start-up with a long history."""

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

LEARNERS, RECORDS, PER_RUN, RUNS = 30, 50_000, 50, 5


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


def learning(inputs):
    """The report on learners who have done the course, and start-up on 50,000 records."""
    lessons = [read_lesson(item.path) for item in items_in(Path(tutor_lessons.__file__).parent)]
    chance, runs = random.Random(0), inputs.pick(RUNS, 1)
    class_report(inputs, lessons, chance)
    start_up(list(islice(history(lessons, chance), inputs.pick(RECORDS, 500))), runs)


def class_report(inputs, lessons, chance):
    each = sum(len(lesson.blocks) + 2 * len(lesson.questions) + 1 for lesson in lessons)
    few = inputs.pick(LEARNERS, 2)
    classes = {size: inputs.folder / f"class-of-{size}" for size in (few, 10 * few)}
    for size, files in classes.items():
        files.mkdir()
        for number in range(size):
            records = logfile.encode(islice(history(lessons, chance), each))
            header = logfile.header_line(f"learner {number}")
            (files / f"{number}.jsonl").write_bytes(header + records)
    columns = (f"{size} learners, s" for size in classes)
    heading(f"The class report, with {each:,} records a learner", "Command", *columns, "Ratio")
    as_csv = ("--csv", inputs.folder / "class.csv", "--replace")
    for name, options in (("report", ()), ("report --csv", as_csv)):
        with new_home():
            small, large = (
                median([measure(TUTOR, "report", files, *options) for _ in range(3)]).seconds
                for files in classes.values()
            )
        line(f"`{name}`", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}x")


def start_up(records, runs):
    heading("The first frame, with a long history", "History", "s", "CPU, s")
    with new_home():
        folder = Journal.open("long").folder
        for start in range(0, len(records), PER_RUN):
            run = records[start : start + PER_RUN]
            logfile.append(folder / f"{new_id()}.jsonl", run, durable=False)
        first_frame("lessons done")
        pairs = [
            [first_frame("lessons done", "--profile", name) for name in ("none", "long")]
            for _ in range(runs)
        ]
    empty, long = (
        [statistics.median(column) for column in zip(*timed, strict=True)]
        for timed in zip(*pairs, strict=True)
    )
    added = [more - less for less, more in zip(empty, long, strict=True)]
    name = f"{len(records):,} records in {len(records) // PER_RUN:,} files"
    for label, times in (("None", empty), (name, long), ("Added", added)):
        line(label, *(f"{seconds:.2f}" for seconds in times))
