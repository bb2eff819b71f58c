import functools
from typing import Any

from tutor import Technique, TrainingText, hookimpl


def tweet(
    text: str, preserve_case: bool = True, reduce_len: bool = False, strip_handles: bool = False
) -> list[str]:
    """Split casual text, keeping smileys, #hashtags and @names whole.

    In short messages, ":-)" and "!" can carry more feeling than the words do, and the default
    pattern throws them away. This is NLTK's TweetTokenizer.

    preserve_case: False lowercases everything but smileys such as ":D"
    reduce_len: shorten runs of a character to three, so that "sooooo" is "sooo"
    strip_handles: drop @names
    """
    return list(_tokenizer(preserve_case, reduce_len, strip_handles).tokenize(text))


@functools.cache
def _tokenizer(preserve_case: bool, reduce_len: bool, strip_handles: bool) -> Any:
    from nltk.tokenize import TweetTokenizer

    return TweetTokenizer(
        preserve_case=preserve_case, reduce_len=reduce_len, strip_handles=strip_handles
    )


def _usual(**options: bool) -> str:
    defaults = {"preserve_case": True, "reduce_len": False, "strip_handles": False}
    given = ", ".join(f"{key}={value}" for key, value in options.items() if value != defaults[key])
    return f"from nltk.tokenize import TweetTokenizer\nTweetTokenizer({given}).tokenize(text)"


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """It is too slow to try on much text."""
    return [{}] if data.characters <= 1_000_000 else []


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            tweet,
            "tokenizer",
            example="@cafe that's sooooo good :-) #lunch",
            usual=_usual,
            tries=_tries,
        )
    ]
