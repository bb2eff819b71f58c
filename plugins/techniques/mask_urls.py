import re

from tutor import Technique, TrainingText, hookimpl

# Punctuation at the end belongs to the sentence, not to the address.
URL = re.compile(r"""\b(?:(?:https?|ftp)://|www\.)[^\s<>"]*[^\s<>"'.,;:!?)\]]""", re.IGNORECASE)


def mask_urls(text: str) -> str:
    """Replace each web address by the word URL_TOKEN.

    An address falls apart into rare scraps that say little, while the fact that a message holds
    a link can say a lot. With one token for them all, the model can learn that. An address
    starts with http://, https://, ftp:// or www.
    """
    return URL.sub("URL_TOKEN", text)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{}] if any("://" in text or "www." in text for text in data.texts) else []


@hookimpl
def register_techniques() -> list[Technique]:
    example = "claim your prize at https://example.com/win?id=7 today"
    return [Technique(mask_urls, "text", example=example, markers=("URL_TOKEN",), tries=_tries)]
