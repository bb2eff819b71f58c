"""Lets code that calls NLTK itself, as a learner's does, use the bundled data with no download."""

import functools
import shutil
import tempfile
from pathlib import Path

import platformdirs

from . import _wordnet

DATA = Path(__file__).parent / "_data"
PACKAGES = {
    "corpora/stopwords.zip": "stopwords.zip",
    "corpora/wordnet.zip": "wordnet.zip",
    "corpora/opinion_lexicon.zip": "opinion_lexicon.zip",
    "taggers/averaged_perceptron_tagger_eng.zip": "tagger.zip",
}


@functools.cache
def offer_data_to_nltk() -> None:
    """After this, `nltk.download` does nothing, so code that starts with it works offline."""
    import nltk

    try:
        folder = _copied_to(platformdirs.user_cache_path("text-tutor-nltk"))
    except OSError:
        folder = _copied_to(Path(tempfile.mkdtemp()))
    nltk.data.path.insert(0, str(folder))
    nltk.download = lambda *_, **__: True
    slow = nltk.WordNetLemmatizer.lemmatize

    def lemmatize(self: object, word: str, pos: str = "n") -> object:
        """The same answers, without the second and the memory that NLTK's reader takes to start."""
        return _wordnet.lemma(word, pos) if pos in _wordnet.PARTS else slow(self, word, pos)

    nltk.WordNetLemmatizer.lemmatize = lemmatize


def _copied_to(folder: Path) -> Path:
    """NLTK refuses files that are hard links or group-writable, as installs often are."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, bundled in PACKAGES.items():
        source, target = DATA / bundled, folder / name
        if not (target.is_file() and target.stat().st_size == source.stat().st_size):
            target.parent.mkdir(mode=0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
                shutil.copyfile(source, copy.name)
            Path(copy.name).replace(target)
    return folder
