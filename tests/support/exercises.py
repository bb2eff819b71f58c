"""Makes exercises as a teacher does: by writing a lesson file and reading it."""

import tempfile
from pathlib import Path

from support.lessons import write_lesson
from tutor.course.format.reader import read_lesson

DOUBLE = """
solution = "def double(n): return 2 * n"
call = "double(n)"
inputs = [{ n = 1 }, { n = 7 }]
"""


def exercise_block(fields=DOUBLE, name="try-it"):
    return f'```exercise\nid = "{name}"\ntitle = "Try it"\ntask = "Do it."\n{fields.strip()}\n```\n'


def exercise_of(fields=DOUBLE):
    with tempfile.TemporaryDirectory() as folder:
        (exercise,) = read_lesson(write_lesson(Path(folder), exercise_block(fields))).exercises
    return exercise
