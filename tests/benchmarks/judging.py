"""Times the check of every exercise, from the request to the ruling."""

import statistics
import time

from measure import heading, line, new_home, percentile

from tutor.course.format.catalogue import Catalogue
from tutor.course.format.reader import read_lesson
from tutor.course.judging.examiner import Examiner
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine


def read_lessons(*names):
    """Those that are named, or else the whole course."""
    with Engine() as engine:
        names = names or [each.name for each in Course(engine, Journal()).listings()]
        catalogue = Catalogue(engine.manifest())
        return [read_lesson(catalogue.named(name).path) for name in names]


def exercises_of(*names):
    return [exercise for lesson in read_lessons(*names) for exercise in lesson.exercises]


def timed(examiner, exercise, code):
    start = time.perf_counter()
    ruling = examiner.check(exercise, code).result()
    seconds = time.perf_counter() - start
    assert ruling.passed == (code == exercise.solution), (exercise.id, ruling)
    return seconds, exercise.id


def report(name, checks):
    times, (slowest, where) = [seconds for seconds, _ in checks], max(checks)
    usual = (f"{each:.2f}" for each in (statistics.median(times), percentile(times, 0.95)))
    line(name, len(times), *usual, f"{slowest:.2f}, `{where}`")


def exercises(inputs):
    """Each exercise's solution, and one of its wrong answers, with the libraries loaded."""
    heading("Checking an exercise", "Case", "Checks", "Median, s", "95%, s", "Slowest, s")
    with new_home(), Engine() as engine, Examiner(engine) as examiner:
        every, right, wrong = exercises_of(), [], []
        report("The first, with nothing loaded", [timed(examiner, every[0], every[0].solution)])
        for each in inputs.pick(every, every[::12]):
            examiner.warm([each]).result()
            right.append(timed(examiner, each, each.solution))
            wrong += [timed(examiner, each, answer.code) for answer in each.rubric.wrong[:1]]
        report("A right answer", right)
        report("A wrong answer", wrong)
