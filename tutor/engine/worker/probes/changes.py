"""Which columns merged, vanished or appeared between two arms."""

from collections import Counter, defaultdict
from itertools import takewhile

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Group, Groups
from tutor.engine.model.records import Value
from tutor.engine.model.values import listed, whole
from tutor.engine.worker.probing.columns import (
    column_use,
    largest,
)
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import from_texts
from tutor.probe_api import Probe

SHOWN_GROUPS, SHOWN_MEMBERS = 40, 30


def _use(arm: ArmRun) -> dict[str, int]:
    """Each column's name and the documents that use it, the most used first."""
    names, use = arm.features.names or [], column_use(arm.features.matrix)
    return {names[index]: int(use[index]) for index in largest(use, len(names))}


def _destinations(source: ArmRun, target: ArmRun) -> dict[str, tuple[str, int]]:
    """For each token of `source`: the token that `target` makes of the same word, and how often.

    Read off the type maps, for the arms' last steps. Empty where context decides, as in tagging.
    """
    mine, theirs = source.recipe.techniques, target.recipe.techniques
    pairs = zip(mine, theirs, strict=False)
    shared = len([*takewhile(lambda pair: pair[0].key == pair[1].key, pairs)])
    rests = mine[shared:], theirs[shared:]
    if source.whole.key != target.whole.key:
        return {}
    if any(step.shape not in ("text", "word") for rest in rests for step in rest):
        return _aligned(source, target)
    stream = chain.token_stream(mine[:shared], source.whole, source.whole.rows)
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


def _merged(source: ArmRun, target: ArmRun) -> dict[str, list[str]]:
    """The target's columns that take in other words, those that gain most first."""
    heads = set(target.features.names or [])
    counter = target.features.counter
    if counter is None or counter.analyzer != "word" or source.features.counter is None:
        return {}
    members: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name, (head, count) in _destinations(source, target).items():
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


def _renamed(source: ArmRun, target: ArmRun) -> set[str]:
    """Both names of each column that lives on in the target, as "John" does in "john"."""
    ours, theirs = set(source.features.names or []), set(target.features.names or [])
    pairs = ((name, head) for name, (head, _) in _destinations(source, target).items())
    return {name for pair in pairs if pair[0] in ours and pair[1] in theirs for name in pair}


def _only_in(arm: ArmRun, other: ArmRun) -> list[str]:
    if arm.features.parts or other.features.parts:
        own, shared = _meanings(arm), set(_meanings(other).values())
        return [name for name in _use(arm) if own[name] not in shared]
    theirs = set(other.features.names or [])
    return [name for name in _use(arm) if name not in theirs]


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


def _group(head: str, members: list[str]) -> Group:
    return Group(head, tuple(members[:SHOWN_MEMBERS]), len(members))


def merges(run: Run) -> Groups:
    """The words that share a column in B but not in A, and the columns that only one arm has."""
    a, b = run.pair
    if a.features.names is None or b.features.names is None:
        return Groups((), 0, note="Columns without names cannot be matched up.")
    merged, backward = _merged(a, b), False
    if len(other_way := _merged(b, a)) > len(merged):
        merged, backward = other_way, True
    explained = {*merged, *(name for members in merged.values() for name in members)}
    groups = [_group(head, members) for head, members in list(merged.items())[:SHOWN_GROUPS]]
    lone = [
        (f"only in {arm.name.upper()}", [n for n in _only_in(arm, other) if n not in explained])
        for arm, other in ((a, b), (b, a))
    ]
    extra = [_group(head, names) for head, names in lone if names]
    if not merged:
        note = "" if extra else "Both have exactly the same columns."
        return Groups(tuple(extra), len(extra), link=":", note=note)
    # Columns that simply vanished lead, when they are the larger part of the story.
    if any(group.size > len(explained) for group in extra):
        renamed = _renamed(b, a) if backward else _renamed(a, b)
        extra = [_group(head, [n for n in names if n not in renamed]) for head, names in lone]
    leading = [group for group in extra if group.size > len(explained)]
    title = f"Merged in {'A' if backward else 'B'}"
    return Groups((*leading, *groups), len(merged) + len(leading), noun="merges", title=title)


def rescued(run: Run, count: int = 6) -> Groups:
    """B's columns that merge words too rare for a column in A, with the documents of each."""
    a, b = run.pair
    use, kept = _use(b), set(a.features.names or [])
    destinations = _destinations(a, b)
    documents = Counter(token for tokens in a.stream.documents() for token in set(tokens))
    groups = []
    for head, others in _merged(a, b).items():
        forms = [head, *others] if destinations.get(head, ("",))[0] == head else others
        if kept.isdisjoint(forms):
            forms = sorted(forms, key=lambda form: (-documents[form], form))
            members = [f"{form}({documents[form]:,})" for form in forms]
            groups.append(_group(f"{head}({use[head]:,})", members))
    return Groups(
        tuple(groups[:count]),
        len(groups),
        noun="columns",
        title="New columns in B. In brackets, how many documents hold each word",
    )


def merge_count(run: Run) -> Value:
    """How many of B's columns take in several of A's words."""
    return whole(len(_merged(*run.pair)))


def merged_into(run: Run, name: str) -> Value:
    """The other words that B counts in that column."""
    return listed(_merged(*run.pair).get(name, []))


def dropped(run: Run) -> Value:
    """A's columns that B lacks, the most used first."""
    names = _only_in(*run.pair)
    return Value(names[:1000], listed(names, 8).text)


def gained(run: Run) -> Value:
    """B's columns that A lacks, the most used first."""
    names = _only_in(*reversed(run.pair))
    return Value(names[:1000], listed(names, 8).text)


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(merges, "features"),
        Probe(rescued, "features"),
        Probe(merge_count, "features", seed=False, unit="count"),
        Probe(merged_into, "features", seed=False),
        Probe(dropped, "features", seed=False),
        Probe(gained, "features", seed=False),
    ]
