"""Keeps the ends of clauses, which the default tokenizer drops, for a step that needs them.

Each end travels through the earlier steps as a token that none of them is shown. Exported programs
are given the source of what they use here.
"""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

TokensStep = Callable[[list[str]], list[str]]

END_OF_CLAUSE = "__clause_end__"
# The signs in 3.5, 1,000 and 12:30 end nothing.
PUNCTUATION = re.compile(r"[.,:;!?…。，：；！？।،؟](?!(?<=\d[.,:])\d)")


def mark_clauses(text: str) -> str:
    """Writes the end of each clause as a word, so that the tokenizer keeps it."""
    return PUNCTUATION.sub(f" {END_OF_CLAUSE} ", text)


def unmarked(tokens: list[str]) -> list[str]:
    return [token for token in tokens if token != END_OF_CLAUSE]


def split_clauses(tokens: list[str]) -> list[list[str]]:
    """The tokens of each clause that has any."""
    found = []
    tokens, start = [*tokens, END_OF_CLAUSE], 0
    while start < len(tokens):
        end = tokens.index(END_OF_CLAUSE, start)
        if end > start:
            found.append(tokens[start:end])
        start = end + 1
    return found


def each_clause(step: TokensStep, tokens: list[str]) -> list[str]:
    """Runs a step on one clause at a time."""
    result: list[str] = []
    for clause in split_clauses(tokens):
        result += step(clause)
        result.append(END_OF_CLAUSE)
    return result


def across_clauses(step: TokensStep, tokens: list[str]) -> list[str]:
    """Runs a step on the whole document, and then puts the ends of the clauses back."""
    before, after = unmarked(tokens), step(unmarked(tokens))
    # For each old token, the place of the new token that it became, or of the next one.
    places = list(range(len(before)))
    if len(after) != len(before):
        changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        for _, start, stop, new_start, new_stop in changes:
            places[start:stop] = [min(new_start + i, new_stop) for i in range(stop - start)]
    places.append(len(after))
    ends = [index for index, token in enumerate(tokens) if token == END_OF_CLAUSE]
    result = list(after)
    for earlier_ends, index in enumerate(ends):
        result.insert(places[index - earlier_ends] + earlier_ends, END_OF_CLAUSE)
    return result
