from tutor import Technique, TrainingText, hookimpl


def delimiter(text: str, separator: str = ",") -> list[str]:
    """Split at a separator, so that a phrase can be one token.

    In a list of ingredients, "soy sauce" is one thing and deserves one column. Spaces around each
    item are trimmed. Where a field of your own file is a list, its items are joined by "; ", so
    write delimiter(separator=";").

    separator: the text between two items
    """
    if not separator:
        raise ValueError('The separator is empty. Give the text between two items, such as ",".')
    return [token for item in text.split(separator) if (token := item.strip())]


def _usual(separator: str) -> str:
    return f"[item.strip() for item in text.split({separator!r}) if item.strip()]"


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """Only for texts that look like lists: a comma to every few words."""
    text = " ".join(data.texts)
    return [{}] if 5 * text.count(",") > len(text.split()) else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            delimiter,
            "tokenizer",
            example="soy sauce, spring onions, rice",
            usual=_usual,
            tries=_tries,
        )
    ]
