import re
import unicodedata
from typing import Literal

from tutor import Needs, Technique, TrainingText, hookimpl

# The scripts of South and South-East Asia, and the two voicing marks of Japanese.
SPELLING_MARKS = re.compile(r"[\u0900-\u109f\u1700-\u1aaf\u1b00-\u1c4f\u3099\u309a]")


def strip_accents(text: str, method: Literal["unicode", "ascii"] = "unicode") -> str:
    """Take the accents off letters.

    "café" and "cafe" then share a column, which helps when writers are careless with accents. It
    also merges different words: the Spanish "año" (year) loses its tilde and its meaning. The
    results are those of scikit-learn's option of the same name.

    Like that option, it also removes marks that are not accents, in Japanese, Thai and the scripts
    of India. The Japanese word for glass then becomes the word for crow.

    method: "unicode" removes only the accents; "ascii" also deletes letters such as ß, ø and я
    """
    if text.isascii():
        return text
    # This form writes "é" as "e" followed by a separate accent.
    letters = unicodedata.normalize("NFKD", text)
    if method == "ascii":
        return letters.encode("ascii", "ignore").decode()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _loses_spelling(text: str) -> bool:
    if text.isascii():
        return False
    marks = SPELLING_MARKS.findall(unicodedata.normalize("NFKD", text))
    return any(map(unicodedata.combining, marks))


def _needs(**_: object) -> Needs:
    return Needs(
        damages=_loses_spelling,
        advice="As in scikit-learn, it also removes marks that are not accents, so different "
        "words can become one. Leave it out for text in this script.",
    )


def _usual(method: str) -> str:
    name = f"strip_accents_{method}"
    return f"from sklearn.feature_extraction.text import {name}\n{name}(text)"


def _tries(data: TrainingText) -> list[dict[str, object]]:
    has_accents = data.script == "Latin" and not all(map(str.isascii, data.texts))
    return [{}] if has_accents else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            strip_accents,
            "text",
            example="a naïve café serves crème brûlée",
            needs=_needs,
            usual=_usual,
            tries=_tries,
        )
    ]
