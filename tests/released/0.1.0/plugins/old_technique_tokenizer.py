import re

from tutor import Technique, hookimpl


def old_technique_tokenizer(text: str, marks: str = "!?") -> list[str]:
    """Split into words, and keep some punctuation as tokens.

    This text is the step's help. The function is given one whole document.

    marks: the punctuation marks to keep
    """
    return [token for token in re.findall(r"\w+|\S", text) if token.isalnum() or token in marks]


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(old_technique_tokenizer, "tokenizer", example="Good, is it? No!")]
