import unicodedata
from typing import Literal

from tutor import Technique, hookimpl


def strip_accents(text: str, method: Literal["unicode", "ascii"] = "unicode") -> str:
    """Take the accents off letters.

    "café" and "cafe" then share a column, which helps when writers are careless with accents. It
    also merges different words: the Spanish "año" (year) loses its tilde and its meaning. The
    results are those of scikit-learn's option of the same name.

    method: "unicode" removes only the accents; "ascii" also deletes letters such as ß, ø and я
    """
    if text.isascii():
        return text
    # This form writes "é" as "e" followed by a separate accent.
    letters = unicodedata.normalize("NFKD", text)
    if method == "ascii":
        return letters.encode("ascii", "ignore").decode()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _usual(method: str) -> str:
    name = f"strip_accents_{method}"
    return f"from sklearn.feature_extraction.text import {name}\n{name}(text)"


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(strip_accents, "text", example="a naïve café serves crème brûlée", usual=_usual)
    ]
