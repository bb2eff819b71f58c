"""Prints the benchmarks as Markdown tables, each as soon as it is measured.

If a row or a section fails, the others still run, and the exit status is 1.
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))

import classroom
import encoder
import experiments
import features
import fitted
import judging
import lab
import learning
import room
import screen
import searching
import third_party
import waiting
from corpora import Inputs
from measure import TUTOR, attempt, failures, measure, new_home

import tutor
import tutor_plugins
from support.nltk_oracle import FOLDER as NLTK_DATA
from tutor.settings import models_dir

SECTIONS = {
    section.__name__: section
    for section in (
        experiments.flagship,
        experiments.steps,
        experiments.bound,
        fitted.fitted,
        waiting.reveals,
        classroom.classroom,
        features.documents,
        features.classes,
        judging.exercises,
        screen.screen,
        lab.sentence,
        learning.learning,
        experiments.others,
        experiments.formats,
        third_party.third_party,
        encoder.encoder,
        searching.candidates,
        searching.gains,
        waiting.commands,
        lab.lab,
        room.room,
        classroom.cold_classroom,
    )
}


def prepare():
    """So that no timed run compiles bytecode, or is the first to read the libraries from disk."""
    os.environ["NLTK_DATA"] = str(NLTK_DATA)
    os.environ["TEXT_TUTOR_MODELS"] = str(models_dir())
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in (tutor, tutor_plugins):
        compileall.compile_dir(Path(package.__file__).parent, quiet=2)
    with new_home():
        measure(TUTOR, "compare", "count", "stem | count", "--data", "questions", "--sample", 100)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {section.__doc__}" for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument(
        "--trial", action="store_true", help="use small inputs, only to see that the sections run"
    )
    args = parser.parse_args()
    for name in set(args.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    prepare()
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"scikit-learn {version('scikit-learn')}, NLTK {version('nltk')}"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in args.sections or SECTIONS:
            start = time.monotonic()
            with attempt(name):
                SECTIONS[name](Inputs(Path(folder), args.trial))
            print(f"\n<!-- {name}: {time.monotonic() - start:.0f} s -->", flush=True)
    if failures:
        raise SystemExit("These failed:\n" + "\n".join(failures))


if __name__ == "__main__":
    main()
