"""Pieces of words: how `bpe` makes them, how many a word needs, and what stays unknown."""

from collections import Counter
from itertools import chain, islice

from tutor import (
    ArmView,
    Bar,
    Bars,
    Lines,
    Probe,
    RunView,
    Table,
    TutorError,
    Value,
    hookimpl,
    listed,
    percent,
    whole,
    word,
)

from ..techniques._merges import LONGEST_TRACED_WORD, characters, merge_numbers, merges
from ..techniques.bpe import PieceCutter

EXAMPLE = "lowercase | bpe(vocab_size=300) | count"
MOST_LISTED_MERGES = 100


def _merge_numbers(arm: ArmView) -> dict[str, int]:
    _, tokenizer = arm.tokenizing
    if not isinstance(tokenizer, PieceCutter):
        raise TutorError(f"{arm.pipeline} has no bpe step, so it learns no merges.")
    return merge_numbers(tokenizer)


def merge_total(arm: ArmView) -> Value:
    """How many merges `bpe` learned from the whole data."""
    return whole(len(_merge_numbers(arm)))


def merged_piece(arm: ArmView, number: int = 1) -> Value:
    """The piece that one merge of `bpe` makes. The first merge is number 1."""
    pieces = list(_merge_numbers(arm))
    if not 1 <= number <= len(pieces):
        raise ValueError(f"there is no merge {number:,}: bpe learned {len(pieces):,}.")
    return word(pieces[number - 1])


def merge_table(arm: ArmView, count: int = 8) -> Table:
    """The first merges that `bpe` learned, and how often each pair occurred at that moment."""
    if not 1 <= count <= MOST_LISTED_MERGES:
        raise ValueError(f"count={count} must be from 1 to {MOST_LISTED_MERGES}.")
    numbers, (texts, _) = _merge_numbers(arm), arm.tokenizing
    totals = Counter(each for text in texts for each in text.split())
    words, rows = {each: characters(each) for each in totals}, []
    for piece, number in islice(numbers.items(), count):
        pairs: Counter[tuple[str, str]] = Counter()
        for each in [each for each, pieces in words.items() if piece in "".join(pieces)]:
            words[each] = _apply(piece, words[each], pairs, totals[each])
        pair = " + ".join(pairs.most_common(1)[0][0]) if pairs else "(none left)"
        rows.append((f"{number}", pair, piece, f"{pairs.total():,}"))
    first = "The first" if len(rows) == 1 else f"The first {len(rows)}"
    title = f"{first} of {len(numbers):,} merges" if count < len(numbers) else "Merges"
    return Table(("merge", "pair", "new piece", "times"), tuple(rows), title=title)


def _apply(piece: str, pieces: list[str], pairs: Counter[tuple[str, str]], times: int) -> list[str]:
    """A word after one merge. Each pair that it joins is counted in `pairs`."""
    result = pieces[:1]
    for right in pieces[1:]:
        if result[-1] + right == piece:
            pairs[result[-1], right] += times
            result[-1] = piece
        else:
            result.append(right)
    return result


def merge_steps(arm: ArmView, text: str) -> Lines:
    """One word, from its characters to its pieces, with a line for each merge of `bpe`."""
    numbers = _merge_numbers(arm)
    words = arm.cleaned(text).split()
    if len(words) != 1 or len(words[0]) > LONGEST_TRACED_WORD:
        raise ValueError(f"give one word, of at most {LONGEST_TRACED_WORD} characters.")
    start = characters(words[0])
    lines = [("characters", " ".join(start))]
    for merge in merges(start, numbers):
        label = f"merge {merge.number:,}: {merge.left} + {merge.right}"
        lines.append((label, " ".join(merge.result)))
    return Lines(tuple(lines))


def pieces_per_word(arm: ArmView) -> Value:
    """The number of tokens, divided by the number of words between spaces."""
    words = sum(len(text.split()) for text in arm.documents.texts)
    if not words:
        return Value(None, "undefined")
    ratio = arm.ask("tokens").value / words
    return Value(ratio, f"{ratio:.2f}")


def piece_bars(run: RunView) -> Bars:
    """A bar for each arm's pieces per word."""
    found = [(arm, pieces_per_word(arm)) for arm in run.arms]
    bars = tuple(Bar(arm.title, each.value or 0, each.text, arm=arm.index) for arm, each in found)
    return Bars(bars, title="Pieces per word")


def _unknown(arm: ArmView) -> tuple[Counter[str], int]:
    """The first split's test tokens that its training part lacks, and the number of all of them."""
    if any(part.counter and part.counter.analyzer != "word" for part in arm.parts):
        raise TutorError(f"{arm.pipeline} counts runs of characters, and not tokens.")

    def count() -> tuple[Counter[str], int]:
        training, test = arm.split_tokens(0)
        known, tested = set(chain.from_iterable(training)), list(chain.from_iterable(test))
        return Counter(token for token in tested if token not in known), len(tested)

    return arm.remember("unknown", count)


def unknown_share(arm: ArmView) -> Value:
    """The percentage of the first split's test tokens that are not in its training part."""
    unknown, total = _unknown(arm)
    return percent(unknown.total() / total) if total else Value(None, "undefined")


def unknown_tokens(arm: ArmView, count: int = 5) -> Value:
    """The commonest of the first split's test tokens that are not in its training part."""
    return listed([token for token, _ in _unknown(arm)[0].most_common(count)], count)


def unknown_bars(run: RunView) -> Bars:
    """A bar for each arm's share of unknown test tokens."""
    bars = []
    for arm in run.arms:
        share, (unknown, total) = unknown_share(arm), _unknown(arm)
        note = f"{unknown.total():,} of {total:,}"
        bars.append(Bar(arm.title, share.value or 0, share.text, note, arm.index))
    return Bars(tuple(bars), title="Test tokens that are not in the training part")


_USUAL_MERGED = """
    pieces = vectorizer.analyzer.__self__
    pieces.id_to_piece({number})
"""


def _usual_unknown(arm: ArmView) -> str | None:
    """For single words, cut by scikit-learn's own pattern and counted as they are."""
    if arm.pipeline not in ("count", "lowercase | count"):
        return None
    return """
        train, test = next(splits.split(texts, labels))
        analyzer = model[0].build_analyzer()
        known = {{word for i in train for word in analyzer(texts[i])}}
        100 * np.mean([word not in known for i in test for word in analyzer(texts[i])])
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(merge_total, "nothing", seed=False, unit="count", example_pipeline=EXAMPLE),
        Probe(merged_piece, "nothing", seed=False, example_pipeline=EXAMPLE, usual=_USUAL_MERGED),
        Probe(merge_table, "nothing", example_pipeline=EXAMPLE),
        Probe(
            merge_steps, "nothing", example_options={"text": "batteries"}, example_pipeline=EXAMPLE
        ),
        Probe(pieces_per_word, "nothing", seed=False, example_pipeline=EXAMPLE),
        Probe(piece_bars, "nothing", example_pipeline=EXAMPLE),
        Probe(unknown_share, "splits", unit="percent", usual=_usual_unknown),
        Probe(unknown_tokens, "splits"),
        Probe(unknown_bars, "splits"),
    ]
