import functools
import re

from tutor import Technique, TrainingText, hookimpl


def regex(text: str, pattern: str = r"(?u)\b\w\w+\b") -> list[str]:
    r"""Take each match of a regular expression as a token.

    The default is scikit-learn's token pattern: two or more letters or digits. It drops "I" and
    "a", and cuts "don't" down to "don". regex(pattern=r"\w+") keeps the short words, and
    r"[\w']+" the apostrophes too. In Latin, Greek and Cyrillic script, a pipeline that names no
    tokenizer gets the same tokens. But this pattern cuts Hindi words at their vowel signs, and
    takes a whole Chinese clause for one word.

    pattern: what a token looks like; with one (group), the token is that part of the match
    """
    return [token for token in _compiled(pattern).findall(text) if token]


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    if "\b" in pattern:
        raise ValueError(
            r'Between plain quotes, \b is a backspace. Put an r before them: pattern=r"\b\w+\b".'
        )
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise ValueError(
            f"The pattern is not a regular expression: {error}. "
            r"To match a sign such as ( or * itself, put \ before it."
        ) from None
    if compiled.groups > 1:
        raise ValueError(
            f"The pattern has {compiled.groups} groups, and only one can be the token. "
            "Write the others as (?:...)."
        )
    return compiled


def _usual(pattern: str) -> str:
    is_simple = pattern.isprintable() and '"' not in pattern and not pattern.endswith("\\")
    written = f'r"{pattern}"' if is_simple else repr(pattern)
    return f"import re\n[token for token in re.findall({written}, text) if token]"


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """Keeps single letters and punctuation. In other scripts, the pattern would cut words up."""
    suits = data.script in ("Latin", "Cyrillic", "Greek")
    return [{"pattern": r"\w+|[^\w\s]"}] if suits else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            regex, "tokenizer", example="I don't want a so-so meal!", usual=_usual, tries=_tries
        )
    ]
