from typing import Any, Literal

from tutor import Vectorizer, hookimpl


def old_vectorizer_text(min_df: int = 1, norm: Literal["l1", "l2", "max"] = "l1") -> Any:
    """Count the words, and scale each row so that long documents weigh no more.

    This text is the step's help. The function returns any unfitted scikit-learn transformer.

    min_df: drop words in fewer documents than this
    norm: scale each row to sum 1 ("l1"), length 1 ("l2") or a largest cell of 1 ("max")
    """
    # Imported here, so that the tutor starts quickly.
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    # With lowercase=False, the engine does the counting from the tokens that it already has.
    return make_pipeline(CountVectorizer(lowercase=False, min_df=min_df), Normalizer(norm))


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [Vectorizer(old_vectorizer_text, example="the dog chased the ball")]
