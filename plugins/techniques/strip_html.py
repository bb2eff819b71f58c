import html
import re

from tutor import Technique, TrainingText, hookimpl

MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"  # A comment.
    r"|<(script|style)\b[^<>]*>.*?(?:</\1\s*>|\Z)"  # Code, which no reader sees.
    r"""|<[/!?]?[a-z](?:=\s*"[^"<]*"|=\s*'[^'<]*'|[^<>])*+>""",  # A tag; its values may hold ">".
    re.DOTALL | re.IGNORECASE,
)


def strip_html(text: str) -> str:
    """Remove HTML tags, and turn codes such as &amp; into characters.

    Text taken from the web is full of markup, and a vectorizer counts "br" and "amp" as words.
    Each tag becomes a space, so that the words on either side stay apart. Comments, scripts and
    styles go with their contents. A "<" that starts no tag, as in "3 < 5", stays.
    """
    return html.unescape(MARKUP.sub(" ", text))


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{}] if any("<" in text or "&" in text for text in data.texts) else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(strip_html, "text", example="<b>Fish</b> &amp; chips<br />to go", tries=_tries)
    ]
