"""A short form of the default tokenizer, for a snippet whose texts it cuts into the same tokens.

It knows only the commonest scripts without spaces, and gives the tokens in another order. As in
scikit-learn, a word ends at U+0307: the dot that is left when a Turkish İ is lowercased.
"""

from itertools import pairwise

import regex

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\p{M}*"  # One letter, with its marks.


def pairs_and_words(text: str) -> list[str]:
    tokens = regex.findall(r"[\p{L}\p{N}]\w+", regex.sub(f"{UNSPACED}|\u0307", " ", text))
    for run in regex.findall(f"(?:{UNSPACED})+", text):
        tokens += [a + b for a, b in pairwise(regex.findall(UNSPACED, run))] or [run]
    return list(tokens)
