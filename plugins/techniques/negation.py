import functools
import re

from tutor import Needs, Technique, hookimpl

from ._language import if_english

# The default token pattern cuts "isn't" down to "isn". Its "can" and "won" are words of their own.
NEGATOR = re.compile(
    r"no|not|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|cant|wont|\w*n['’]t"
    r"|(?:ai|are|could|did|do|does|had|has|have|is|must|need|should|was|were|would)nt?",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(r"[.,:;!?]+$|^but$", re.IGNORECASE)


@functools.cache
def is_negator(word: str) -> bool:
    return bool(NEGATOR.fullmatch(word))


def negation(tokens: list[str], window: int | None = 3) -> list[str]:
    """Mark the words after a negation: "not good" is "not good_NEG".

    A bag of words cannot tell "good" from "not good". Marking gives the negated word a column of
    its own, at far less cost than counting every pair. The marking stops at "but", and at
    punctuation. If you name a tokenizer, choose one that keeps the punctuation: `treebank` and
    `tweet` do, and `regex` does not. Put this step before `stopwords`, which drops "not".

    window: the most words to mark after each negation; None marks to the end of the clause
    """
    if window is not None and window < 1:
        raise ValueError(f"window={window} marks no word. Use 1 or more, or None for no limit.")
    if not any(map(is_negator, tokens)):
        return list(tokens)
    marked = []
    left = 0
    for token in tokens:
        if is_negator(token):
            left = window or len(tokens)
        elif left:
            end = CLAUSE_END.search(token)
            left = 0 if end else left - 1
            # Some tokenizers leave the punctuation on the clause's last word.
            if not end or end.start():
                token += "_NEG"
        marked.append(token)
    return marked


def _needs(**_: object) -> Needs:
    return Needs(("not", "no", "never"), "Latin", "Its negations are English.")


@hookimpl
def register_techniques() -> list[Technique]:
    example = "not very funny but well acted"
    return [
        Technique(
            negation, "tokens", example=example, by_clause=True, needs=_needs, tries=if_english
        )
    ]
