from tutor import Needs, Technique, hookimpl


def lowercase(text: str) -> str:
    """Turn capitals into small letters.

    "Good" and "good" then share a column, so the model has more examples of each word. The price
    is whatever the capitals said: "US" becomes "us", and shouting looks like speech.

    Like scikit-learn, it does not know Turkish. "İ" becomes "i" and a separate dot, at which the
    default tokenizer cuts: "İstanbul" gives "stanbul". And "I" becomes "i", not the dotless letter.
    """
    return text.lower()


def _needs() -> Needs:
    return Needs(
        damages=lambda text: "İ" in text,
        advice="As in scikit-learn, 'İ' becomes 'i' and a separate dot, at which the default "
        "tokenizer cuts the word. To keep it whole, put strip_accents first.",
    )


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            lowercase,
            "text",
            example="The US team told us THE news.",
            needs=_needs,
            usual=lambda: "text.lower()",
        )
    ]
