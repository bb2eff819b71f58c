from typing import Any

from tutor import Vectorizer, hookimpl


def old_vectorizer_tokens(letters: int = 2) -> Any:
    """Count the endings of words.

    This text is the step's help. The function returns any unfitted scikit-learn transformer,
    which is given a list of tokens for each document.

    letters: how many letters make an ending
    """
    # Imported here, so that the tutor starts quickly.
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=lambda tokens: [token[-letters:] for token in tokens])


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(old_vectorizer_tokens, reads="tokens", example="the dog barked and jumped")]
