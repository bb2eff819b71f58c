"""Finding and writing out glossary entries, for the app and for plain mode."""

import re
from collections.abc import Mapping

from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, paragraph


def mentioned(glossary: Mapping[str, str], text: str) -> list[str]:
    text = " ".join(text.split())
    return [term for term in glossary if re.search(_pattern(term), text)]


def _pattern(term: str) -> str:
    """A lone letter may be a vitamin, an arm or a key, so it is a term only as an option: `C=1`."""
    if len(term) == 1 and term.isascii():
        return rf"\b{re.escape(term)} ?="
    return rf"(?i)\b{re.escape(term)}(e?s)?\b"


def matching(glossary: Mapping[str, str], query: str) -> list[str]:
    """Terms that start with the query, then those that hold it, then those whose text does."""
    query = query.strip().casefold()
    found = [term for term, text in glossary.items() if query in f"{term} {text}".casefold()]
    return sorted(
        found, key=lambda t: (not t.casefold().startswith(query), query not in t.casefold())
    )


def entry_lines(term: str, definition: str, width: int) -> list[Line]:
    return paragraph(term, width, "strong") + prose(definition, width, lead=[Span("  ")])
