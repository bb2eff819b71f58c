"""Counts, lists, shares and days in words."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def some(items: Sequence[object], most: int = 5) -> str:
    """The first few items, as a phrase."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def at(unit: str, places: Sequence[object]) -> str:
    return f"{unit}{'s' if len(places) > 1 else ''} {some(places)}"


def quoted(text: str, most: int = 40) -> str:
    return f"'{text}'" if len(text) <= most else f"'{text[: most - 3]}...'"


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.0%})" if whole else "")


def in_days(days: int) -> str:
    return "now" if days < 1 else "tomorrow" if days == 1 else f"in {days} days"
