"""The code that a snippet shows for a question about `cooccurrence`: only the steps it needs."""

import re
from typing import Any

from tutor import ArmView

FEW = 100
"""With no more words or documents than this, the counts can stand in a dense table."""
_PATTERN = r"(?u)\b\w\w+\b"
_TOTALS = "totals = Counter(word for tokens in documents for word in tokens)"
_COMMONEST_FIRST = "sorted(totals, key=lambda word: (-totals[word], word))"


def own_step(arm: ArmView) -> Any:
    """The arm's fitted `cooccurrence`, or None. With a separate corpus, it is wrapped."""
    from ..vectorizers._word_vectors import CooccurrenceVectors

    step = arm.fitted("vectors_")
    return step if isinstance(step, CooccurrenceVectors) else None


def _documents(arm: ArmView) -> str | None:
    """The lines that make the arm's tokens, if one regular expression can."""
    for code, change in ("text", str), ("text.lower()", str.lower):
        if [re.findall(_PATTERN, change(text)) for text in arm.documents.texts] == arm.tokens:
            return f'documents = [re.findall(r"{_PATTERN}", {code}) for text in texts]'
    return None


def _pairs(arm: ArmView) -> list[str]:
    """The lines that count each pair of neighbours, in the order in which they stand."""
    if not (step := own_step(arm)) or not (documents := _documents(arm)):
        return []
    lines = [
        "import re",
        "from collections import Counter",
        "from nltk import skipgrams",
        documents,
    ]
    if len(step.vocabulary_) < len({word for tokens in arm.tokens for word in tokens}):
        known = f"{{{{word for word in totals if totals[word] >= {step.min_count}}}}}"
        if len(step.vocabulary_) == step.max_words:
            known = f"set({_COMMONEST_FIRST}[:{step.max_words}])"
        kept = "[[word for word in tokens if word in known] for tokens in documents]"
        lines += [_TOTALS, f"known = {known}", f"documents = {kept}"]
    found = f"skipgrams(tokens, 2, {step.window - 1})"
    return [*lines, f"pairs = Counter(pair for tokens in documents for pair in {found})"]


def usual_meetings(arm: ArmView, **_: object) -> str | None:
    lines = _pairs(arm)
    value = "pairs[{token}, {neighbour}] + pairs[{neighbour}, {token}]"
    return "\n".join([*lines, value]) if lines else None


def usual_ppmi(arm: ArmView, **_: object) -> str | None:
    if not (lines := _pairs(arm)):
        return None
    share = "sums[other] / sums.total()"
    if (power := own_step(arm).smoothing) != 1:
        share = f"sums[other] ** {power} / sum(n**{power} for n in sums.values())"
    return "\n".join(lines) + (
        "\nsums = Counter(word for pair in pairs.elements() for word in pair)"
        "\ndef ppmi(word, other):"
        f"\n    by_chance = sums[word] * {share}"
        "\n    return np.log(max((pairs[word, other] + pairs[other, word]) / by_chance, 1))"
        "\nppmi({token}, {neighbour})"
    )


def cosine_of_words(arm: ArmView, first: int | str, second: int | str) -> str | None:
    """For two words of a few short texts, in which every word has a neighbour and a vector."""
    if arm.reads != "tokens" or len(arm.documents) > FEW or len(arm.transformers) != 1:
        return None
    if not (lines := _pairs(arm)) or _TOTALS in lines:
        return None
    step = own_step(arm)
    words = step.vocabulary_
    if len(words) > FEW or not {first, second} <= words.keys() or not step.vectors_.any(1).all():
        return None
    smoothed, size = f"sums**{step.smoothing}", step.n_components
    return "\n".join(
        [
            "from sklearn.preprocessing import normalize",
            "from sklearn.utils.extmath import randomized_svd",
            *lines,
            _TOTALS,
            f"words = {_COMMONEST_FIRST}",
            "counts = np.array([[pairs[w, v] + pairs[v, w] for v in words] for w in words])",
            "sums = counts.sum(axis=1)",
            f"by_chance = np.outer(sums, {smoothed} / np.sum({smoothed}))",
            "ppmi = np.log(np.maximum(counts / by_chance, 1))",
            f"short, strengths, _ = randomized_svd(ppmi, {size}, n_iter=3, random_state=0)",
            "vectors = dict(zip(words, normalize(short * np.sqrt(strengths))))",
            f'vectors["{first}"] @ vectors["{second}"]',
        ]
    )


def usual_analogy(
    arm: ArmView, start: str, minus: str, plus: str, exclude: bool = True
) -> str | None:
    step = arm.fitted("vectors_")
    if not hasattr(step, "window") or len(arm.transformers) != 1:
        return None
    if not {start, minus, plus} <= step.vocabulary_.keys():
        return None
    words = "vectors.keys() - {{{start}, {minus}, {plus}}}" if exclude else "vectors"
    return f"""
        [vectors] = [step.vectors_ for step in vectorizer if hasattr(step, "vectors_")]
        target = vectors[{{start}}] - vectors[{{minus}}] + vectors[{{plus}}]
        max({words}, key=lambda word: vectors[word] @ target)
    """
