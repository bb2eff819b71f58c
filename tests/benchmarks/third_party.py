"""A word-level technique from a file of one's own, beside the built-in that does the same."""

import json

from measure import cold, heading, line, median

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


def third_party(inputs):
    """Stemming IMDb with the built-in and with a --plugin file: the median of three runs."""
    (plugin := inputs.folder / "my_stem.py").write_text(PLUGIN)

    def stem(step, *more):
        return cold("matrix", f"{step} | count", "--data", inputs.dataset("imdb"), "--json", *more)

    pairs = [(stem("stem"), stem("my_stem", "--plugin", plugin)) for _ in range(inputs.pick(3, 1))]
    built_in, own = map(median, zip(*pairs, strict=True))
    if json.loads(built_in.output) != json.loads(own.output):
        raise RuntimeError("The two stemmers give different matrices.")
    heading("A third-party word step", "Built-in, s", "Plugin file, s", "Ratio")
    line(f"{built_in.seconds:.2f}", f"{own.seconds:.2f}", f"{built_in.seconds / own.seconds:.2f}x")
