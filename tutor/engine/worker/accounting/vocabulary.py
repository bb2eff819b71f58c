"""Matches the columns of two arms: which merged, vanished or appeared."""

from collections import Counter, defaultdict
from itertools import takewhile

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.worker.plugins.steps import keys
from tutor.engine.worker.probing.columns import column_use, most_used_first
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, from_texts


def use_by_name(arm: ArmRun) -> dict[str, int]:
    """Each column's name and the documents that use it."""
    use = column_use(arm.features.matrix).tolist()
    return dict(zip(arm.features.names or [], use, strict=False))


def destinations_of(
    source: ArmRun, target: ArmRun, with_test_set: bool = False
) -> dict[str, tuple[str, int]]:
    """For each token of `source`: the token that `target` makes of the same word, and how often.

    Where a step reads the context, as tagging does, tokens are matched by their places. That gives
    nothing unless both arms keep every token. `with_test_set` also reads a fixed test set's words.
    """
    data = source.documents if with_test_set else source.whole
    sides = [(arm.recipe.key, arm.whole.key) for arm in (source, target)]
    key = digest("destinations", sides, data.key)
    return store.remember(key, lambda: _destinations(source, target, data))


def merging_destinations(source: ArmRun, target: ArmRun) -> dict[str, tuple[str, int]]:
    """As `destinations_of`, but empty and quick where `target` cannot merge any two tokens.

    That is so where `source` only adds word steps to it, because a word step splits no column.
    """
    steps, shared = source.recipe.techniques, len(target.recipe.techniques)
    starts_alike = keys(steps[:shared]) == keys(target.recipe.techniques)
    if starts_alike and all(step.shape == "word" for step in steps[shared:]):
        return {}
    return destinations_of(source, target)


def _destinations(source: ArmRun, target: ArmRun, data: Documents) -> dict[str, tuple[str, int]]:
    mine, theirs = source.recipe.techniques, target.recipe.techniques
    pairs = zip(mine, theirs, strict=False)
    shared = len([*takewhile(lambda pair: pair[0].key == pair[1].key, pairs)])
    rests = mine[shared:], theirs[shared:]
    if source.whole.key != target.whole.key:
        return {}
    if any(step.shape not in ("text", "word") for rest in rests for step in rest):
        return _aligned(source, target)
    stream = chain.token_stream(mine[:shared], data, data.rows)
    markers = chain.markers(mine[:shared])
    ends = []
    for rest in rests:
        if chain.text_steps(rest):
            words = from_texts(stream.types)
            documents = chain.token_stream(rest, words, words.rows).documents()
            ends.append([tokens[0] if len(tokens) == 1 else None for tokens in documents])
        else:
            ends.append(chain.map_types(rest, stream.types, markers))
    found: dict[str, tuple[str, int]] = {}
    for ours, other, count in zip(*ends, stream.counts().tolist(), strict=True):
        if ours and other and count > found.get(ours, ("", 0))[1]:
            found[ours] = other, count
    return found


def _aligned(source: ArmRun, target: ArmRun) -> dict[str, tuple[str, int]]:
    """Where both arms keep every token, the commonest token at the same places."""
    ours, theirs = source.stream, target.stream
    if not np.array_equal(ours.offsets, theirs.offsets):
        return {}
    width = len(theirs.types)
    pairs, counts = np.unique(ours.ids.astype(np.int64) * width + theirs.ids, return_counts=True)
    order = counts.argsort(kind="stable")
    return {
        ours.types[pair // width]: (theirs.types[pair % width], count)
        for pair, count in zip(pairs[order].tolist(), counts[order].tolist(), strict=True)
    }


def merged_words(source: ArmRun, target: ArmRun) -> dict[str, list[str]]:
    """The target's columns that take in other words, those that gain most first."""
    counter = target.features.counter
    if counter is None or counter.analyzer != "word" or source.features.counter is None:
        return {}
    heads = set(target.features.names or [])
    members: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name, (head, count) in merging_destinations(source, target).items():
        if head in heads:
            members[head].append((count, name))
    gains = {
        head: sum(count for count, name in group if name != head)
        for head, group in members.items()
        if len(group) > 1
    }
    return {
        head: [name for _, name in sorted(members[head], reverse=True) if name != head]
        for head in sorted(gains, key=lambda head: (-gains[head], head))
    }


def renamed_columns(source: ArmRun, target: ArmRun) -> set[str]:
    """Both names of each column that lives on in the target, as "John" does in "john"."""
    ours, theirs = set(source.features.names or []), set(target.features.names or [])
    pairs = ((name, head) for name, (head, _) in destinations_of(source, target).items())
    return {name for pair in pairs if pair[0] in ours and pair[1] in theirs for name in pair}


def only_in(arm: ArmRun, other: ArmRun) -> list[str]:
    """The columns that the other arm lacks, the most used first."""
    names = most_used_first(arm.features.names or [], arm.features.matrix)
    if arm.features.parts or other.features.parts:
        own, shared = _meanings(arm), set(_meanings(other).values())
        return [name for name in names if own[name] not in shared]
    theirs = set(other.features.names or [])
    return [name for name in names if name not in theirs]


def _meanings(arm: ArmRun) -> dict[str, tuple[str | None, str, int]]:
    """What each column stands for, whichever part it is in, so that `salt` is `tfidf__salt`.

    That is its kind of n-gram, its term, and how many columns so far stand for the same.
    """
    features, meanings = arm.features, {}
    seen: Counter[tuple[str | None, str]] = Counter()
    for name in features.names or []:
        is_of_part = name.startswith(tuple(f"{part}__" for part in features.parts))
        part, term = features.holder(name) if is_of_part else (features, name)
        analyzer = getattr(part.counter, "analyzer", None)
        seen[analyzer, term] += 1
        meanings[name] = analyzer, term, seen[analyzer, term]
    return meanings
