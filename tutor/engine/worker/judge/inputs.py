"""The functions that an exercise's `generate` may call. docs/exercises.md lists them."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

_WORDS = """the a is was not and of it to very no cat cats dog dogs film films plot food story
stories good bad great dull runs running walked walking played plays slowly kindly boxes classes
sing bed red us go ox happy happiness""".split()  # noqa: SIM905
_ODD_WORDS = """I don't it's so-so 7 42 3.5 10/10 B2B café Éclair naïve snake_case U.S. :-) e-mail
Straße""".split()  # noqa: SIM905
_ENDINGS = ("", "", "", "", ",", ".", "!", "?", "...", ";")
_SPACES = (" ",) * 12 + ("  ", "\n", "\t")
_TELLING = (
    ("bad", "dull", "awful", "boring"),
    ("good", "great", "lovely", "fun"),
    ("long", "old", "quiet", "plain"),
    ("loud", "new", "fast", "strange"),
)
NAMES = (
    *("word", "text", "tokens", "texts", "documents", "labels", "reviews", "integer", "number"),
    *("vector", "counts", "matrix", "one_of", "some_of"),
)


class InputMaker:
    """Makes one input. All its words come from a few, so that they repeat and are shared."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._words = self._random.sample(_WORDS, 7)

    def word(self) -> str:
        return self._random.choice(self._words)

    def tokens(self, low: int = 1, high: int = 8) -> list[str]:
        return [self.word() for _ in range(self.integer(low, high))]

    def text(self, plain: bool = False) -> str:
        words = self.tokens(2, 8)
        if plain:
            return " ".join(words)
        words.insert(self.integer(0, len(words)), self.one_of(_ODD_WORDS))
        pieces = []
        for word in words:
            spelt = self.one_of([word, word, word, word, word.capitalize(), word.upper()])
            pieces += [spelt, self.one_of(_ENDINGS), self.one_of(_SPACES)]
        return "".join(pieces[:-1])

    def texts(self, n: int | None = None, plain: bool = False) -> list[str]:
        return [self.text(plain) for _ in self._some(n)]

    def documents(self, n: int | None = None) -> list[list[str]]:
        return [self.tokens() for _ in self._some(n)]

    def labels(self, n: int, classes: Sequence[Any] = ("neg", "pos")) -> list[Any]:
        return self._random.sample([classes[index % len(classes)] for index in range(n)], n)

    def reviews(self, labels: Sequence[Any]) -> list[str]:
        classes = sorted(set(labels))
        reviews = []
        for label in labels:
            own = _TELLING[classes.index(label) % len(_TELLING)]
            other = self.one_of(_TELLING[: len(classes)])
            words = [*self.tokens(2, 5), self.one_of(own), self.one_of([*own, *other])]
            reviews.append(" ".join(self._random.sample(words, len(words))))
        return reviews

    def integer(self, low: int, high: int) -> int:
        return self._random.randint(low, high)

    def number(self, low: float, high: float) -> float:
        return min(high, max(low, round(self._random.uniform(low, high), 2)))

    def vector(self, n: int | None = None) -> list[float]:
        return self._not_all_zero([round(self.number(-5, 5), 1) for _ in self._some(n)])

    def counts(self, n: int | None = None) -> list[int]:
        return self._not_all_zero([self.one_of([0, 0, 1, 1, 2, 3, 5]) for _ in self._some(n)])

    def matrix(self, rows: int | None = None, columns: int | None = None) -> list[list[int]]:
        width = len(self._some(columns))
        matrix = [self.counts(width) for _ in self._some(rows)]
        for column in range(width):
            if not any(row[column] for row in matrix):
                self.one_of(matrix)[column] = 1
        return matrix

    def one_of(self, items: Iterable[Any]) -> Any:
        return self._random.choice(list(items))

    def some_of(self, items: Iterable[Any]) -> list[Any]:
        return [item for item in items if self._random.random() < 0.5]

    def _some(self, n: int | None) -> range:
        return range(self.integer(2, 6) if n is None else n)

    def _not_all_zero(self, numbers: list[Any]) -> list[Any]:
        if numbers and not any(numbers):
            numbers[self.integer(0, len(numbers) - 1)] += 1
        return numbers
