"""Finding and writing out glossary entries, for the app and for plain mode."""

import re
from collections.abc import Mapping

from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, paragraph


def mentioned(glossary: Mapping[str, str], text: str) -> list[str]:
    text = " ".join(text.split())
    return [term for term in glossary if re.search(rf"(?i)\b{re.escape(term)}(e?s)?\b", text)]


def matching(glossary: Mapping[str, str], query: str) -> list[str]:
    """The terms that start with the query, then those that hold it, then their definitions."""
    query = query.strip().casefold()
    found = [term for term, text in glossary.items() if query in f"{term} {text}".casefold()]
    return sorted(
        found, key=lambda t: (not t.casefold().startswith(query), query not in t.casefold())
    )


def entry_lines(term: str, definition: str, width: int) -> list[Line]:
    return paragraph(term, width, "strong") + prose(definition, width, lead=[Span("  ")])
