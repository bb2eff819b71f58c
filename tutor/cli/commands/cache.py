"""`text-tutor cache`: how large the caches are, and a way to empty the personal one."""

import argparse
import shutil

from tutor.cli.shared import add_json_argument, megabytes, print_json
from tutor.engine.cache import Cache
from tutor.engine.export import NLTK_FOLDER
from tutor.errors import TutorError
from tutor.safe import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=["show", "clear"],
        default="show",
        help="clear empties the personal cache; your progress and datasets are not in it",
    )
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    cache = Cache.personal()
    freed = _clear(cache) if args.action == "clear" else None
    shared = next(map(Cache, cache.read_also), None)
    if args.json:
        cleared = {} if freed is None else {"freed": freed}
        limit = {"limit": int(cache.limit or 0), "shared": shared and _facts(shared)}
        print_json(_facts(cache) | limit | cleared)
    elif freed is not None:
        print(printable(f"Cleared {megabytes(freed)} from {cache.folder}"))
    else:
        size = f"{megabytes(cache.size())} of {megabytes(cache.limit or 0)}"
        print(printable(f"Personal cache: {size}, in {cache.folder}"))
        if shared:
            print(printable(f"Shared cache:   {megabytes(shared.size())}, in {shared.folder}"))
        print("To empty the personal cache: text-tutor cache clear")
    return 0


def _clear(cache: Cache) -> int:
    before = cache.size()
    cache.trim(-1)  # Less than nothing, so that empty files go too.
    shutil.rmtree(cache.folder / NLTK_FOLDER, ignore_errors=True)
    if cache.entries():
        raise TutorError(f"Cannot delete the files in {cache.folder}. Check its permissions.")
    return before


def _facts(cache: Cache) -> dict[str, object]:
    return {"path": str(cache.folder), "bytes": cache.size(), "entries": len(cache.entries())}
