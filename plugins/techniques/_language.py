"""Which language some texts are in, so that a search tries only the steps that suit them."""

import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from tutor import TrainingText

from ._word_lists import bundled_words

STOP_LISTS = Path(__file__).parent / "_data" / "stopwords.zip"
LEAST_SHARE = 0.15
"""In running text, a language's stop words are a quarter to a half of all the words."""


def language_of(data: TrainingText) -> str:
    """NLTK's name for the language whose stop words are the commonest; empty if none is common."""
    words = Counter(re.findall(r"\w+", " ".join(text[:300] for text in data.texts).lower()))
    with zipfile.ZipFile(STOP_LISTS) as archive:
        members = sorted(set(archive.namelist()) - {"stopwords/README"})
    found = {
        member.rpartition("/")[2]: sum(words[word] for word in bundled_words(STOP_LISTS, member))
        for member in members
    }
    language = max(found, key=found.__getitem__)
    return language if found[language] > LEAST_SHARE * words.total() else ""


def if_english(data: TrainingText) -> Sequence[Mapping[str, object]]:
    return [{}] if language_of(data) == "english" else []
