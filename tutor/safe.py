"""Keeps users' text as text, on a terminal and in a spreadsheet."""

import re

# Control codes, line and paragraph separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, newlines: bool = False) -> str:
    """The text with white space as spaces, and anything a terminal would obey spelt out."""

    def spell(match: re.Match[str]) -> str:
        if newlines and match[0] == "\n":
            return "\n"
        return " " if match[0].isspace() else ascii(match[0])[1:-1]

    return _UNPRINTABLE.sub(spell, text)


def spreadsheet_cell(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
