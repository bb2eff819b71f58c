"""Groups what a class said. Typed numbers go into ranges, since each learner may give another."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from tutor.course.progress.records import Predicted, Record, Revealed

MOST_GROUPS, MOST_RANGES = 5, 7
Numbers = dict[str, float]
"""The answers that are numbers, by the id of the prediction."""
Groups = list[tuple[str, list[Revealed]]]
"""Each group's label, and the tries in it."""


def commonest(texts: Iterable[str]) -> str:
    """The words of a question or an exercise may have been edited between two learners' tries."""
    return Counter(texts).most_common(1)[0][0]


def typed_numbers(records: Iterable[Record]) -> Numbers:
    found = {each.id: _number(each.answer) for each in records if type(each) is Predicted}
    return {key: number for key, number in found.items() if number is not None}


def is_numeric(tries: Sequence[Revealed], numbers: Numbers) -> bool:
    return all(each.prediction in numbers and not each.is_task for each in tries)


def needs_ranges(tries: Sequence[Revealed], numbers: Numbers) -> bool:
    return is_numeric(tries, numbers) and len({each.said for each in tries}) > MOST_GROUPS


def around_the_result(tries: Sequence[Revealed], numbers: Numbers) -> Groups:
    """Those that were too low, those that were right, and those that were too high."""

    def side(each: Revealed) -> Hashable:
        is_low = numbers[each.prediction] < (_number(each.outcome) or 0)
        return each.mark, each.mark == "wrong" and is_low

    return _ranges(tries, numbers, side)


def in_even_ranges(tries: Sequence[Revealed], numbers: Numbers) -> Groups:
    """Ranges of a round width. They depend on the answers alone, and so give nothing away."""
    values = {numbers[each.prediction] for each in tries}
    if len(values) <= MOST_RANGES:
        return _ranges(tries, numbers, lambda each: numbers[each.prediction])
    widths = (digit * 10.0**power for power in range(-6, 101) for digit in (1, 2, 5))
    width = next(w for w in widths if len({_step(value, w) for value in values}) <= MOST_RANGES)
    return _ranges(tries, numbers, lambda each: _step(numbers[each.prediction], width))


def _step(value: float, width: float) -> int:
    return math.floor(round(value / width, 9))


def _ranges(
    tries: Sequence[Revealed], numbers: Numbers, key: Callable[[Revealed], Hashable]
) -> Groups:
    groups = defaultdict(list)
    for each in sorted(tries, key=lambda each: numbers[each.prediction]):
        groups[key(each)].append(each)
    return [
        (" to ".join(dict.fromkeys((group[0].said, group[-1].said))), group)
        for group in groups.values()
    ]


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if abs(number) < 1e100 else None
