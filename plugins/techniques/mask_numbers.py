import re

from tutor import Technique, TrainingText, hookimpl

NUMBER = re.compile(r"(?<!\w)(?<!\d[.,])\d++(?:[.,]\d++)*+(?!\w)")


def mask_numbers(text: str) -> str:
    """Replace each number by the word NUMBER_TOKEN.

    Most numbers are rare, so each gets a column that teaches the model nothing. One token for all
    keeps the fact that there was a number, and loses its size: "10 stars" and "2 stars" become
    the same. "1,250.50" is one number, and digits inside a word, as in "mp3", are left alone.
    """
    return NUMBER.sub("NUMBER_TOKEN", text)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    return [{}] if any(any(map(str.isdigit, text)) for text in data.texts) else []


@hookimpl
def register_techniques() -> list[Technique]:
    example = "win 1,000 pounds or 2 mp3 players"
    return [
        Technique(mask_numbers, "text", example=example, markers=("NUMBER_TOKEN",), tries=_tries)
    ]
