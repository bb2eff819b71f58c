from tutor import Technique, hookimpl


def length(word: str, min: int = 3, max: int | None = None) -> str | None:
    """Drop words that are too short or too long.

    The commonest words tend to be short, so this is a rough stop list for any language, and as
    blunt: "no" goes along with "of". Very long tokens are mostly codes and typing accidents.

    min: the fewest characters that a word may have
    max: the most characters that a word may have
    """
    if max is not None and max < min:
        raise ValueError(f"No word has at least min={min} and at most max={max} characters.")
    return word if len(word) >= min and (max is None or len(word) <= max) else None


def _usual(min: int, max: int | None) -> str:
    fits = f"len(word) >= {min}" if max is None else f"{min} <= len(word) <= {max}"
    return f"word if {fits} else None"


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            length, "word", example="it is no fun to sit in the rain", usual=_usual, tries=[{}]
        )
    ]
