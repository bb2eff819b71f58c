"""How long a learner waits: for a command, for a reveal, and for the slowest experiments."""

import time
from concurrent.futures import wait

from measure import TUTOR, heading, line, measure, median, new_home, percentile

from support.lessons import answer_somehow
from tutor.course.pages import Asking, Finished, Trouble
from tutor.course.play.course import Course
from tutor.course.play.prepared import PreparedQuestion
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine

READING_SECONDS = 10


def commands(_folder):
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
            first, *again = (measure(TUTOR, *arguments) for _ in range(6))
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


def lesson_ids():
    with new_home(), Engine() as engine:
        return [listing.name for listing in Course(engine, Journal()).listings()]


def reveals(_folder):
    """From answer to reveal over the course, each lesson begun with an empty cache."""
    waits = [seconds for lesson in lesson_ids() for seconds in lesson_waits(lesson)]
    heading("Answer to reveal", "Questions", "Within 100 ms", "95th percentile", "Longest")
    share = sum(seconds <= 0.1 for seconds in waits) / len(waits)
    line(
        len(waits),
        f"{share:.1%}",
        f"{1000 * percentile(waits, 0.95):.0f} ms",
        f"{max(waits):.1f} s",
    )


def seconds_for(engine, job):
    start = time.perf_counter()
    engine.run(job, fresh=True)
    return time.perf_counter() - start


def slowest(_folder):
    """Every question's experiment from scratch, then the slowest again in a new worker."""
    timed = []
    with new_home(), Engine() as engine:
        for lesson in lesson_ids():
            with Course(engine, Journal()).open(lesson) as session:
                questions = [each for each in session.lesson.questions if not each.part]
            for question in questions:
                if (job := PreparedQuestion(question, engine.manifest()).reveal_job()).probes:
                    timed.append((seconds_for(engine, job), f"{lesson}: {question.id}", job))
    heading(f"The slowest of {len(timed)} lesson experiments", "Question", "Empty cache, s")
    for _, name, job in sorted(timed, key=lambda each: -each[0])[:6]:
        with new_home(), Engine() as engine:
            line(name, f"{seconds_for(engine, job):.1f}")
