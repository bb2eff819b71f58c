"""Shares and days in words."""


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.0%})" if whole else "")


def in_days(days: int) -> str:
    return "now" if days < 1 else "tomorrow" if days == 1 else f"in {days} days"
