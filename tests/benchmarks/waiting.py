"""How long a learner waits: for a command, and for a reveal."""

import time
from concurrent.futures import wait

from measure import TUTOR, attempt, heading, line, measure, median, new_home, percentile

from support.lessons import answer_somehow
from tutor.course.pages import Asking, Finished, Trouble
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine

READING_SECONDS = 10


def commands(inputs):
    """`--help`, the listings and a repeated command: the median of five runs."""
    heading("Commands", "Command", "Empty cache, s", "Again, s")
    for arguments in (
        ["--help"],
        ["lessons"],
        ["plugins"],
        ["datasets"],
        ["progress"],
        ["matrix", "count", "--text", "a small test"],
        ["compare", "count", "tfidf", "--data", "questions"],
    ):
        with new_home():
            first, *again = (measure(TUTOR, *arguments) for _ in range(inputs.pick(6, 2)))
        line(f"`{arguments[0]}`", f"{first.seconds:.2f}", f"{median(again).seconds:.2f}")


def watch(engine):
    """A list that gains a future for each job that is submitted to the engine."""
    futures, submit = [], engine.submit

    def watched(*arguments, **options):
        task = submit(*arguments, **options)
        futures.append(task.ready)
        return task

    engine.submit = watched
    return futures


def lesson_waits(lesson):
    """Seconds from each answer to its reveal. No time at all is spent on prose or reveals."""
    waits = []
    with new_home(), Engine() as engine:
        futures = watch(engine)
        session = Course(engine, Journal.open()).open(lesson)
        while not isinstance(page := session.wait(), Finished):
            assert not isinstance(page, Trouble), page.message
            if isinstance(page, Asking):
                # Once all the work is done, reading any longer changes nothing.
                wait(futures, timeout=READING_SECONDS)
                start = time.perf_counter()
                answer_somehow(session, page.form)
                session.wait()
                waits.append(time.perf_counter() - start)
            session.forward()
    return waits


def reveals(inputs):
    """From answer to reveal over the course, each lesson begun with an empty cache."""
    with new_home(), Engine() as engine:
        lessons = [listing.name for listing in Course(engine, Journal()).listings()]
    timed = []
    for lesson in inputs.pick(lessons, lessons[:1]):
        with attempt(f"reveals: {lesson}"):
            timed += [(seconds, lesson) for seconds in lesson_waits(lesson)]
    waits, (longest, where) = [seconds for seconds, _ in timed], max(timed)
    columns = "Lessons", "Questions", "Within 100 ms", "95th percentile", "Longest"
    heading("Answer to reveal", *columns)
    line(
        len({lesson for _, lesson in timed}),
        len(waits),
        f"{sum(seconds <= 0.1 for seconds in waits) / len(waits):.1%}",
        f"{1000 * percentile(waits, 0.95):.0f} ms",
        f"{longest:.1f} s, in {where}",
    )
