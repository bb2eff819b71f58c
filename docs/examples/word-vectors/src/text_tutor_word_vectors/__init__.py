from pathlib import Path
from typing import Any

from tutor import LessonPack, Vectorizer, hookimpl

LESSONS = Path(__file__).parent / "lessons"


def word_vectors(path: Path, limit: int | None = None) -> Any:
    """Average the vectors of a document's words.

    The vectors were learned beforehand, so a model can tell that two words are alike without
    having met both. Words that the file lacks are passed over, and the order of the words is
    lost. Most files hold lower-case words only, so put `lowercase` first.

    path: a GloVe or word2vec text file, with a word and its numbers on each line
    limit: read only this many words; such files start with the commonest
    """
    from ._mean import MeanVector

    if limit is not None and limit < 1:
        raise ValueError(f"limit={limit} leaves no word. Use 1 or more, or None for all.")
    return MeanVector(path, limit)


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    tiny = {"path": LESSONS / "tiny-vectors.txt"}
    return [Vectorizer(word_vectors, reads="tokens", example="a scary film", example_options=tiny)]


@hookimpl
def register_lessons() -> list[LessonPack]:
    return [LessonPack("word-vectors", LESSONS)]
