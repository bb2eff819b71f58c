"""More helpers of exported programs: those that keep a pipeline's tokens as the tutor has them."""

from typing import Any, Self

from sklearn.base import BaseEstimator

from tutor.engine.worker.codegen.plumbing import WithCounts
from tutor.engine.worker.text.clauses import unmarked
from tutor.engine.worker.text.tokenizer import use_tokenizer


class WithCountsOfWords(WithCounts):
    """The same, where the ends of the clauses are among the tokens and must not be counted."""

    def fit(self, documents: Any, labels: Any = None) -> Self:
        return super().fit(map(unmarked, documents))


class WithTokenizer(BaseEstimator):  # type: ignore[misc]
    """Gives a vectorizer a tokenizer in place of scikit-learn's token pattern."""

    def __init__(self, vectorizer: Any, tokenizer: Any) -> None:
        self.vectorizer = vectorizer
        self.tokenizer = tokenizer

    def fit(self, texts: Any, labels: Any = None) -> Self:
        self.fit_transform(texts, labels)
        return self

    def fit_transform(self, texts: Any, labels: Any = None) -> Any:
        use_tokenizer(self.vectorizer, self.tokenizer)
        self.fitted_ = True
        return self.vectorizer.fit_transform(texts, labels)

    def transform(self, texts: Any) -> Any:
        return self.vectorizer.transform(texts)
