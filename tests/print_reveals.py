"""Prints whole reveals as text, so that a reader can check each reason against its figures.

    python tests/print_reveals.py --count 50                # review variants, from every lesson
    python tests/print_reveals.py --count 50 --skip 50      # the next fifty
    python tests/print_reveals.py 9 10 --data reviews.csv   # those lessons, as in learn --data

Each question is played in a real session, and skipped. No progress is recorded.
"""

import argparse
import random
import sys
from itertools import islice, zip_longest

from msgspec.structs import replace

from tutor.cli.shared import add_column_arguments, data_from, print_answers, print_wrapped
from tutor.course.format.catalogue import Catalogue
from tutor.course.format.lesson import Lesson, Question
from tutor.course.format.needs import missing_plugins, playable_blocks
from tutor.course.format.own_data import on_own_data
from tutor.course.format.reader import read_lesson
from tutor.course.format.variants import all_variants
from tutor.course.pages import Asking, Choose, Consent, Reading, Reveal
from tutor.course.play.fingerprint import gist
from tutor.course.play.session import Session
from tutor.course.template import unescape
from tutor.engine.client.scheduler import Engine
from tutor.errors import TutorError


def review_questions(lessons, manifest, seed):
    """One variant of each question, then a second of each, and so on. None comes twice."""
    chance, piles, seen = random.Random(seed), [], set()
    for lesson in lessons:
        for block in playable_blocks(lesson, manifest):
            if isinstance(block, Question) and block.kind.can_vary:
                seen.add(gist(block, manifest))
                pile = [(lesson.id, each) for each in all_variants(block)]
                piles.append(chance.sample(pile, len(pile)))
    chance.shuffle(piles)
    for turn in zip_longest(*piles):
        for name, question in filter(None, turn):
            if (found := gist(question, manifest)) not in seen:
                seen.add(found)
                yield name, question


def own_data_questions(lessons, data, seed):
    """With a seed other than 0, they come in a random order and have other splits."""
    found = []
    for lesson in lessons:
        try:
            found += [(lesson.id, each) for each in on_own_data(lesson, data).questions]
        except TutorError as error:
            print(error, file=sys.stderr)
    if not seed:
        return found
    random.Random(f"{seed} {data.name}").shuffle(found)
    return [
        (name, replace(each, experiment=replace(each.experiment, seed=seed)))
        for name, each in found
    ]


def print_question(question, engine, details):
    """Returns whether the question was asked."""
    with Session(Lesson(id="reveals", title="", blocks=(question,)), engine) as session:
        page = session.wait()
        while not isinstance(page, Reveal):
            if isinstance(page, Asking):
                print_answers([*filter(None, [page.setup]), *page.figures])
                print_wrapped(f"QUESTION: {unescape(page.question)}")
                if isinstance(page.form, Choose):
                    print_wrapped(f"OPTIONS: {' / '.join(c.label for c in page.form.choices)}")
                session.skip()
            elif isinstance(page, Reading):
                print_wrapped(f"NOT ASKED: {unescape(page.text)}")
                return False
            elif isinstance(page, Consent):
                session.allow()
            else:
                print_wrapped(f"FAILED: {page.message}")
                return False
            page = session.wait()
    print_wrapped(f"RESULT: {page.headline.removeprefix('You skipped this one. ')}")
    print()
    print_answers(page.figures)
    for paragraph in page.explanation.split("\n\n"):
        print_wrapped(f"WHY: {unescape(paragraph)}")
    for note in page.notes:
        print_wrapped(f"NOTE: {note}")
    if details:
        print()
        print_answers(page.details)
    return True


def main(arguments=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lessons", nargs="*", help="numbers, ids or paths (default: the course)")
    parser.add_argument("--data", metavar="FILE", help="ask of this data, and not review variants")
    parser.add_argument("--count", type=int, default=200, help="at most this many reveals")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many at the start")
    parser.add_argument("--seed", type=int, default=0, help="other variants, or other splits")
    parser.add_argument("--details", action="store_true", help="print the details too")
    add_column_arguments(parser)
    args = parser.parse_args(arguments)
    with Engine() as engine:
        manifest = engine.manifest()
        catalogue = Catalogue(manifest)
        items = [item for name in args.lessons for item in catalogue.find(name)]
        lessons = [read_lesson(item.path) for item in items or catalogue.playlist]
        lessons = [each for each in lessons if not missing_plugins(each, manifest)]
        if args.data:
            questions = own_data_questions(lessons, data_from(args, args.data), args.seed)
        else:
            questions = review_questions(lessons, manifest, args.seed)
        asked = 0
        chosen = islice(enumerate(questions, 1), args.skip, None)
        for number, (name, question) in chosen:
            print(f"\n===== {number}. {name}/{question.id}\n", flush=True)
            if print_question(question, engine, args.details):
                asked += 1
            if asked == args.count:
                break
    print(f"\nReveals: {asked}")


if __name__ == "__main__":
    main()
