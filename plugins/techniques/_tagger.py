"""Parts of speech, from NLTK's averaged perceptron tagger."""

import functools
import json
import zipfile
from pathlib import Path
from typing import Any

TAGGER = Path(__file__).parent / "_data" / "tagger.zip"

# The Penn Treebank's tags by their first two letters, as WordNet's parts of speech.
WORDNET_POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


def parts_of_speech(tokens: list[str]) -> list[str | None]:
    """For each token "n", "v", "a" or "r", or None if it is no noun, verb, adjective or adverb."""
    return [WORDNET_POS.get(tag[:2]) for _, tag in _tagger().tag(tokens)]


@functools.cache
def _tagger() -> Any:
    from nltk.tag.perceptron import PerceptronTagger

    # NLTK's own loader refuses files that are hard links or group-writable, as installs often are.
    name = "averaged_perceptron_tagger_eng"
    with zipfile.ZipFile(TAGGER) as archive:
        return PerceptronTagger.decode_json_obj(
            json.loads(archive.read(f"{name}/{name}.{part}.json"))
            for part in ("weights", "tagdict", "classes")
        )
