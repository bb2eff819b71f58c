from tutor import Technique, hookimpl


def lowercase(text: str) -> str:
    """Turn capitals into small letters.

    "Good" and "good" then share a column, so the model has more examples of each word. The price
    is whatever the capitals said: "US" becomes "us", and shouting looks like speech.
    """
    return text.lower()


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            lowercase, "text", example="The US team told us THE news.", usual=lambda: "text.lower()"
        )
    ]
