"""What the commands that read progress have in common."""

import argparse
import sys
from collections.abc import Iterable

from tutor.safe import printable


def add_profile_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", default="", metavar="NAME", help="whose progress, on a shared account"
    )


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(notice), file=sys.stderr)
