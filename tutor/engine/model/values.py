"""How measurements are written in prose."""

from collections.abc import Mapping, Sequence
from typing import Any

from tutor.engine.model.records import Value
from tutor.engine.model.syntax import literal
from tutor.wording import some


def whole(number: Any) -> Value:
    return Value(round(float(number)), f"{round(float(number)):,}")


def decimal(number: Any) -> Value:
    return Value(float(number), f"{number:.3f}")


def signed(number: Any) -> Value:
    return Value(float(number), f"{number:+.3f}" if round(number, 3) else "0.000")


def change(number: Any, sign: str = "+") -> Value:
    """A difference between scores, with more places if three would make it look like none."""
    # Two routes to one gap may differ in the last bits, and must not be rounded differently.
    shown = round(float(number), 12)
    places = next((places for places in range(3, 7) if round(shown, places)), None)
    return Value(float(number), f"{shown:{sign}.{places}f}" if places else "0.000")


def change_range(low: float, high: float) -> str:
    """The interval of such a difference."""
    return f"{change(low).text} to {change(high).text}"


def number(value: Any) -> Value:
    """A count as a count, and anything else to three places."""
    return whole(value) if float(value).is_integer() else decimal(value)


def percent(share: Any, sign: str = "") -> Value:
    """The value is in per cent, as a learner would type it."""
    size = abs(100 * float(share))
    # More places near 0 and 100, so that a share is never rounded to none or to all.
    if size == 0 or 10 <= size <= 99 or size >= 100:
        places = 0
    elif 0.995 <= size < 99.9:
        places = 1
    elif size < 0.005 or size >= 99.995:
        places = 4
    else:
        places = 2
    return Value(100 * float(share), f"{100 * share:{sign},.{places}f}%")


def word(text: str) -> Value:
    return Value(text, text)


def yes_no(truth: object) -> Value:
    return word("yes" if truth else "no")


def listed(words: Sequence[str], most: int = 12) -> Value:
    return Value(list(words), some(words, most) if words else "none")


def settings_text(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in params.items())


def excerpt(text: str, length: int = 150) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 3].rstrip() + "..."
