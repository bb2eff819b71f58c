"""Prints the benchmarks as Markdown tables: python tests/benchmarks/run.py [SECTION...]"""

import argparse
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))

import classroom
import encoder
import experiments
import lab
import learning
import room
import screen
import searching
import third_party
import waiting

SECTIONS = {
    section.__name__: section
    for section in (
        experiments.flagship,
        experiments.steps,
        experiments.running,
        experiments.bound,
        experiments.sizes,
        experiments.formats,
        third_party.third_party,
        searching.candidates,
        searching.gains,
        encoder.encoder,
        waiting.commands,
        waiting.reveals,
        waiting.slowest,
        lab.lab,
        lab.sentence,
        learning.learning,
        screen.screen,
        classroom.classroom,
        classroom.cold_classroom,
        room.room,
    )
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {section.__doc__}" for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    chosen = parser.parse_args().sections or SECTIONS
    for name in set(chosen) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    experiments.use_bundled_nltk_data()
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"scikit-learn {version('scikit-learn')}, NLTK {version('nltk')}"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            SECTIONS[name](Path(folder))


if __name__ == "__main__":
    main()
