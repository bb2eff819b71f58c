"""Times the check of an exercise: for one learner, and for a class that all press the key at once.

python tests/benchmarks/judging.py [LEARNERS]
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
from measure import pss

from tutor.course.format.catalogue import Catalogue
from tutor.course.format.reader import read_lesson
from tutor.course.judging.examiner import Examiner
from tutor.engine.client.scheduler import Engine


def seconds(examiner, exercise, code):
    start = time.perf_counter()
    examiner.check(exercise, code).result()
    return time.perf_counter() - start


def main(learners):
    with Engine() as engine, ExitStack() as stack:
        exercise = read_lesson(Catalogue(engine.manifest()).named("1").path).exercises[0]
        codes = {"right": exercise.solution, "wrong": exercise.rubric.wrong[-1].code}
        examiners = [stack.enter_context(Examiner(engine)) for _ in range(learners)]
        print(
            f"First check, nothing loaded: {seconds(examiners[0], exercise, codes['right']):.2f} s"
        )
        for name, code in codes.items():
            times = [seconds(examiners[0], exercise, code) for _ in range(10)]
            print(
                f"One learner, {name}: {statistics.median(times):.3f} s, at most {max(times):.3f}"
            )
        for task in [each.warm([exercise]) for each in examiners]:
            task.result()
        with ThreadPoolExecutor(learners) as pool:
            for name, code in codes.items():
                checks = [pool.submit(seconds, each, exercise, code) for each in examiners]
                times = sorted(check.result() for check in checks)
                print(f"{learners} at once, {name}: 95% in {times[int(0.95 * learners)]:.2f} s")
        print(f"All their judges: {sum(map(pss, psutil.Process().children())):,.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
