from pathlib import Path
from typing import Any

from tutor import Vectorizer, hookimpl

EXAMPLE = Path(__file__).parent / "_data" / "tiny-vectors.txt"


def vector_file(path: Path, max_words: int | None = 100_000, scale: bool = True) -> Any:
    """Average word vectors from a GloVe, word2vec or fastText file.

    Someone else learned the vectors, so a model can tell that two words are alike without having
    met both. A document's row is the mean of its words' vectors, so their order is lost. Words that
    the file lacks are passed over. Many files hold only small letters: then put `lowercase` first.

    path: a text file, or word2vec's binary file. It may be packed as .gz, .bz2, .xz or .zip
    max_words: read only this many words; such files start with the commonest. None reads all
    scale: multiply all rows by one number, so that they differ about as much as TF-IDF's do
    """
    from sklearn.pipeline import make_pipeline

    from ._word_vectors import EvenScale, FileVectors

    if max_words is not None and max_words < 1:
        raise ValueError(f"max_words={max_words} leaves no word. Use 1 or more, or None for all.")
    vectors = FileVectors(path, max_words)
    return make_pipeline(vectors, EvenScale()) if scale else vectors


def _read(path: Path, max_words: int | None, scale: bool) -> None:
    """The file is read once, before the splits start."""
    vector_file(path, max_words, scale=False).fit([])


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            vector_file,
            reads="tokens",
            example="the dog chased the ball",
            example_options={"path": EXAMPLE},
            prepare=_read,
        )
    ]
