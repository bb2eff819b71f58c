"""How the documents are divided into training and test parts."""

from msgspec import Struct

from tutor.engine.model.syntax import parse_call
from tutor.errors import TutorError, UnknownNameError

MAX_SPLITS = 100
_DEFAULTS: dict[str, dict[str, float]] = {
    "kfold": {"n_splits": 5, "repeats": 1},
    "shuffle": {"train": 0.8, "repeats": 5},
}


class Split(Struct, frozen=True):
    count: int
    train: float | None = None
    """For `shuffle`: a fraction of the documents or, as an int, their number. None for `kfold`."""
    repeats: int = 1
    """For `kfold`: how many times the documents are dealt into `count` folds."""

    @property
    def least_per_class(self) -> int:
        """How many documents a class needs, so that every part can have one."""
        return self.count if self.train is None else 2

    def __str__(self) -> str:
        if self.train is None:
            again = f", repeats={self.repeats}" if self.repeats > 1 else ""
            return f"kfold({self.count}{again})"
        return f"shuffle(train={self.train}, repeats={self.count})"


def parse_split(text: str) -> Split:
    call = parse_call(text, "split", "kfold(5) or shuffle(train=0.1, repeats=5)")
    if call.name not in _DEFAULTS:
        raise UnknownNameError("split", call.name, _DEFAULTS)
    defaults = _DEFAULTS[call.name]
    for name in call.options.keys() - defaults:
        raise UnknownNameError("option", name, defaults, f"for {call.name}")
    given = dict(zip(defaults, call.arguments, strict=False))
    if len(call.arguments) > len(defaults) or given.keys() & call.options:
        raise TutorError(f"{call} has too many values: {call.name} takes {', '.join(defaults)}.")
    options = defaults | given | call.options
    if call.name == "kfold":
        folds = _count(options["n_splits"], "folds", least=2)
        repeats = _count(options["repeats"], "repeats", least=1)
        if folds * repeats > MAX_SPLITS:
            raise TutorError(
                f"{call} makes {folds * repeats:,} splits, and the limit is {MAX_SPLITS}. "
                "Use fewer folds or repeats."
            )
        return Split(folds, repeats=repeats)
    train = options["train"]
    if not ((type(train) is float and 0 < train < 1) or (type(train) is int and train >= 2)):
        raise TutorError(
            f"train={train!r} must be a fraction between 0 and 1, such as 0.1, "
            "or a number of documents, such as 200."
        )
    return Split(_count(options["repeats"], "repeats", least=1), train)


def _count(value: object, what: str, least: int) -> int:
    if type(value) is not int or not least <= value <= MAX_SPLITS:
        raise TutorError(
            f"The number of {what} must be a whole number from {least} to {MAX_SPLITS}, "
            f"not {value!r}."
        )
    return value
