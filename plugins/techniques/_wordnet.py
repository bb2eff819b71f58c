"""WordNet's lemmas: the answers of NLTK's WordNetLemmatizer, without its slow start."""

import functools
import re
import zipfile
from pathlib import Path

WORDNET = Path(__file__).parent / "_data" / "wordnet.zip"
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}

# Each regular ending, and what the lemma may have in its place.
ENDINGS = {
    "n": (
        ("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
        ("shes", "sh"), ("men", "man"), ("ies", "y"),
    ),
    "v": (
        ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"),
        ("ing", ""),
    ),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}  # fmt: skip


def lemma(word: str, pos: str) -> str:
    """The shortest entry that the word can be a form of, or else the word itself."""
    entries, irregular, endings = _dictionary(pos)
    if word in irregular:
        forms = irregular[word]
    elif word.endswith(endings):
        forms = [word.removesuffix(old) + new for old, new in ENDINGS[pos] if word.endswith(old)]
    else:
        return word
    return min(filter(entries.__contains__, [word, *forms]), key=len, default=word)


@functools.cache
def _dictionary(pos: str) -> tuple[frozenset[str], dict[str, list[str]], tuple[str, ...]]:
    """The entries, irregular forms and regular endings of one part of speech."""
    with zipfile.ZipFile(WORDNET) as archive:
        index = archive.read(f"wordnet/index.{PARTS[pos]}").decode()
        exceptions = archive.read(f"wordnet/{PARTS[pos]}.exc").decode()
    # An entry is the first field of its line. The licence's lines, at the top, start with a space.
    entries = frozenset(re.findall(r"\n([^ ]+)", index))
    irregular = {form: lemmas for form, *lemmas in map(str.split, exceptions.splitlines())}
    return entries, irregular, tuple(old for old, _ in ENDINGS[pos])
