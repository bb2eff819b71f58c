"""A word-level technique from a file of one's own, beside the built-in that does the same."""

import json

from measure import TUTOR, heading, line, measure, median, new_home

PLUGIN = '''
from functools import cache

from tutor import Technique, hookimpl


@cache
def stemmer():
    from nltk.stem import PorterStemmer

    return PorterStemmer()


def my_stem(word: str) -> str:
    """Porter's stemmer."""
    return stemmer().stem(word)


@hookimpl
def register_techniques():
    return [Technique(my_stem, "word")]
'''


def third_party(folder):
    """Stemming IMDb with the built-in and with a --plugin file: the median of three runs."""
    (plugin := folder / "my_stem.py").write_text(PLUGIN)

    def cold(step, *more):
        with new_home():
            return measure(TUTOR, "matrix", f"{step} | count", "--data", "imdb", "--json", *more)

    pairs = [(cold("stem"), cold("my_stem", "--plugin", plugin)) for _ in range(3)]
    built_in, own = map(median, zip(*pairs, strict=True))
    if json.loads(built_in.output) != json.loads(own.output):
        raise SystemExit("The two stemmers give different matrices.")
    heading("A third-party word step", "Built-in, s", "Plugin file, s", "Ratio")
    line(f"{built_in.seconds:.2f}", f"{own.seconds:.2f}", f"{built_in.seconds / own.seconds:.2f}x")
