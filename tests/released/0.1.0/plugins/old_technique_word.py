from tutor import Technique, hookimpl


def old_technique_word(word: str, letters: int = 5) -> str | None:
    """Keep only the first letters of each word.

    This text is the step's help. Return None to drop a word.

    letters: how many letters to keep
    """
    return word[:letters]


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(old_technique_word, "word", example="connected connections connect us")]
