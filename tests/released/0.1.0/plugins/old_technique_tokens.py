from tutor import Technique, hookimpl


def old_technique_tokens(tokens: list[str], count: int = 5) -> list[str]:
    """Keep only the first words of each document.

    This text is the step's help. The function is given one document's tokens, in order, and
    returns a new list.

    count: how many words to keep
    """
    return tokens[:count]


@hookimpl
def register_techniques() -> list[Technique]:
    return [Technique(old_technique_tokens, "tokens", example="it starts well but then it drags on")]
