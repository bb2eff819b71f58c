from tutor import Technique, hookimpl


def whitespace(text: str) -> list[str]:
    """Split at spaces, tabs and line breaks.

    The simplest tokenizer loses nothing, but punctuation sticks to its neighbour: "good", "good,"
    and "good!" get three columns.
    """
    return text.split()


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            whitespace,
            "tokenizer",
            example="I don't want a so-so meal!",
            usual=lambda: "text.split()",
        )
    ]
