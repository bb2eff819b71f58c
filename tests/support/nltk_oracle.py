"""Plain NLTK, reading the bundled word data through its own loaders.

Importing this module is enough for `nltk.pos_tag`, `nltk.corpus` and `WordNetLemmatizer` to work.
For another process, set NLTK_DATA to `FOLDER`.
"""

import atexit
import functools
import shutil
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

import nltk
from nltk import pos_tag
from nltk.corpus import opinion_lexicon, stopwords
from nltk.stem import WordNetLemmatizer

__all__ = ["FOLDER", "WordNetLemmatizer", "lemma", "opinion_lexicon", "pos_tag", "stopwords"]

FOLDER = Path(tempfile.mkdtemp(prefix="nltk-oracle-"))
_SHELVES = {
    "wordnet": "corpora",
    "stopwords": "corpora",
    "opinion_lexicon": "corpora",
    "tagger": "taggers",
}


def _unpack():
    for name, shelf in _SHELVES.items():
        with zipfile.ZipFile(files("tutor_plugins.techniques") / "_data" / f"{name}.zip") as bundle:
            bundle.extractall(FOLDER / shelf)
    # NLTK refuses files that others can write, and the umask may allow that.
    for path in FOLDER.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)


atexit.register(shutil.rmtree, FOLDER)
_unpack()
nltk.data.path.insert(0, str(FOLDER))


@functools.cache
def lemma(word, pos="auto"):
    """NLTK's lemma; for "auto", the first of the verb, noun and adjective lemmas that differs."""
    lemmas = (WordNetLemmatizer().lemmatize(word, p) for p in ("vna" if pos == "auto" else pos))
    return next((base for base in lemmas if base != word), word)
