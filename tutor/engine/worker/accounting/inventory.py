"""Which columns merged, vanished or appeared between two arms, in words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tutor.engine.digest import digest
from tutor.engine.model.values import excerpt, percent
from tutor.engine.worker.accounting.meanings import (
    Forms,
    column_meanings,
    hashed_terms,
    hashes,
    is_recut,
    merging,
    plain,
    unnamed_parts,
)
from tutor.engine.worker.plugins.steps import keys
from tutor.engine.worker.probing.columns import most_used_first
from tutor.engine.worker.run import ArmRun
from tutor.wording import counted

Names = tuple[str, str]
"""What the account calls the two arms."""

EXAMPLES, KEPT_EXAMPLES = 3, 10


@dataclass(frozen=True)
class ColumnChange:
    kind: str
    """merged, split, dropped, added, recut, hashed, unnamed, reweighted or same."""
    text: str
    columns: int = 0
    examples: list[list[str]] = field(default_factory=list)


def _quoted(term: str) -> str:
    return f"'{term}'" if len(term) <= 30 else f"'{excerpt(term, 30)}'"


def shown(examples: Sequence[Forms]) -> str:
    return ", ".join("/".join(_quoted(plain(term)) for term in forms) for forms in examples)


def _first(terms: list[str]) -> list[Forms]:
    distinct: dict[Forms, None] = {}
    for term in terms:
        distinct[term,] = None
        if len(distinct) == KEPT_EXAMPLES:
            break
    return list(distinct)


def _change(kind: str, start: str, columns: int, examples: list[Forms]) -> ColumnChange:
    is_complete = sum(map(len, examples[:EXAMPLES])) == columns
    text = f"{start}{':' if is_complete else ', such as'} {shown(examples[:EXAMPLES])}."
    return ColumnChange(kind, text, columns, [[*map(plain, forms)] for forms in examples])


def column_changes(a: ArmRun, b: ArmRun, names: Names) -> list[ColumnChange]:
    """On the whole data. The change that touches the most columns comes first."""
    name = f"changes-{digest(names, a.documents.key, b.documents.key)}"
    return a.about_features(name, list[ColumnChange], lambda: _column_changes(a, b, names), b)


def _column_changes(a: ArmRun, b: ArmRun, names: Names) -> list[ColumnChange]:
    meanings = [column_meanings(arm.recipe, arm.features) for arm in (a, b)]
    if a.recipe.key == b.recipe.key and a.whole.key == b.whole.key:
        return [_same_columns(a, b)]
    if meanings == [None, None] and not (hashes(a.features) or hashes(b.features)):
        return [_both_unnamed(a, b, names)]
    if meanings == [None, None] and _hashing_steps(a) == _hashing_steps(b):
        return [_hashed_alike(a, b, names)]
    if meanings[0] is None or meanings[1] is None:
        sides = zip((a, b), names, meanings, strict=True)
        return [_unnamed(arm, name) for arm, name, own in sides if own is None]
    found = _matched(a, b, [meanings[0], meanings[1]], names)
    return sorted(found, key=lambda change: -change.columns) or [_same_columns(a, b)]


def _both_unnamed(a: ArmRun, b: ArmRun, names: Names) -> ColumnChange:
    """Told of one arm alone, it would sound like the difference between them."""
    ours, theirs = (arm.features.matrix.shape[1] for arm in (a, b))
    text = f"Both have {counted(ours, 'column')} of computed values, not named after words."
    if ours != theirs:
        text = (
            f"{names[0]} has {counted(ours, 'column')} and {names[1]} has {theirs:,}. "
            "All are computed values, not named after words."
        )
    return ColumnChange("unnamed", text, max(ours, theirs))


def _hashing_steps(arm: ArmRun) -> object:
    return keys([*arm.recipe.techniques, *arm.recipe.vectorizers])


def _hashed_alike(a: ArmRun, b: ArmRun, names: Names) -> ColumnChange:
    """Their collisions are the same, so they are no part of the difference."""
    ours, theirs = (arm.features.matrix.shape[1] for arm in (a, b))
    text = (
        f"Both hash in the same way. In the end, {names[0]} has {counted(ours, 'column')} "
        f"and {names[1]} has {theirs:,}."
    )
    return ColumnChange("unnamed", text, max(ours, theirs))


def _unnamed(arm: ArmRun, name: str) -> ColumnChange:
    width = arm.features.matrix.shape[1]
    if not hashes(arm.features):
        text = f"{name} has {counted(width, 'column')} of computed values, not named after words."
        return ColumnChange("unnamed", text, width)
    terms = hashed_terms(arm, arm.whole.rows)
    start = f"{name} hashes {counted(terms.total, 'term')} into {counted(width, 'column')}"
    if not terms.sharers:
        return ColumnChange("hashed", f"{start}, and no two share one.", width)
    least = "at least " if terms.total > len(terms.names) else ""
    first, second = next(iter(terms.sharers.items()))
    share = percent(len(terms.sharers) / terms.total).text
    text = f"{start}: {least}{share} share one, as {shown([(first,)])} and {shown([(second,)])} do."
    return ColumnChange("hashed", text, width, [[plain(first), plain(second)]])


def _same_columns(a: ArmRun, b: ArmRun) -> ColumnChange:
    from scipy.sparse import csr_array

    ours, theirs = a.features.matrix, b.features.matrix
    if ours.shape[1] != theirs.shape[1]:
        return ColumnChange("reweighted", "Both read the same things, but into different columns.")
    start = f"Both have the same {counted(ours.shape[1], 'column')}"
    if a.features.names != b.features.names:
        start = f"Both have {counted(ours.shape[1], 'column')}, which stand for the same things"
    elif ours.shape == theirs.shape:
        if ours is theirs or not (csr_array(ours) != csr_array(theirs)).nnz:
            return ColumnChange("same", f"{start}, with the same values.")
        return ColumnChange("reweighted", f"{start}, but with different values.")
    return ColumnChange("reweighted", f"{start}.")


def _letters(meaning: str) -> str:
    """Without the space, or the sign for one, that marks the edge of a word."""
    return plain(meaning).strip(" ▁Ġ")


def _matched(a: ArmRun, b: ArmRun, meanings: list[list[str]], names: Names) -> list[ColumnChange]:
    merges = merging(a, b)
    by_use = [
        most_used_first(own, arm.features.matrix) for own, arm in zip(meanings, (a, b), strict=True)
    ]
    finer, coarser = by_use[merges.finer], by_use[1 - merges.finer]
    heads, kept = merges.apply(finer), set(coarser)
    reached = {*finer, *heads}
    lone = [
        [
            term
            for term, head in zip(finer, heads, strict=True)
            if not (head in kept or term in kept)
        ],
        [term for term in coarser if term not in reached],
    ]
    dropped, added = lone[merges.finer], lone[1 - merges.finer]
    first, second = names
    found = []
    if a.whole.key == b.whole.key and is_recut(len(finer) - len(lone[0]), finer, coarser):
        # A token and a piece or a run of characters may be spelt alike, and show no difference.
        alike = {*map(_letters, meanings[0])} & {*map(_letters, meanings[1])}
        dropped, added = ([t for t in own if _letters(t) not in alike] for own in (dropped, added))
        if len(alike) > min(map(len, meanings)) / 2:
            text = (
                f"They cut the text differently: {first} has "
                f"{counted(len(meanings[0]), 'column')}, and {second} has {len(meanings[1]):,}."
            )
            return [ColumnChange("recut", text, len(dropped) + len(added))]
        if dropped and added:
            ours, theirs = (shown(_first(terms)[:EXAMPLES]) for terms in (dropped, added))
            text = f"Most of their features differ: {first} has {ours}; {second} has {theirs}."
            return [ColumnChange("recut", text, len(dropped) + len(added))]
    unnamed = unnamed_parts(a.recipe, a.features) | unnamed_parts(b.recipe, b.features)
    for kind, verb, terms in (("dropped", "lacks", dropped), ("added", "adds", added)):
        for part, width in Counter(term for term in terms if term in unnamed).items():
            text = f"{second} {verb} the {counted(width, 'unnamed column')} of {plain(part)}."
            found.append(ColumnChange(kind, text, width))
    dropped, added = ([term for term in each if term not in unnamed] for each in (dropped, added))
    if dropped:
        start = f"{second} lacks {len(dropped):,} of {first}'s columns"
        found.append(_change("dropped", start, len(dropped), _first(dropped)))
    if added:
        start = f"{second} has {counted(len(added), 'new column')}"
        found.append(_change("added", start, len(added), _first(added)))
    if merges.heads and (groups := _groups(finer, heads, kept)):
        size, forms = sum(map(len, groups)), [tuple(group[:2]) for group in groups[:KEPT_EXAMPLES]]
        if merges.finer == 0:
            start = f"{second} merges {size:,} of {first}'s columns into {len(groups):,}"
        else:
            start = f"{second} splits {len(groups):,} of {first}'s columns into {size:,}"
        found.append(_change("split" if merges.finer else "merged", start, size, forms))
    return found


def _groups(terms: list[str], heads: list[str], kept: set[str]) -> list[list[str]]:
    """The terms that share a head, ordered by how common the second of each group is."""
    members: dict[str, list[str]] = defaultdict(list)
    groups = []
    for term, head in zip(terms, heads, strict=True):
        if head in kept and term not in members[head]:
            members[head].append(term)
            if len(members[head]) == 2:
                groups.append(members[head])
    return groups
