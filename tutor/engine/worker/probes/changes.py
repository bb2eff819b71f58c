"""Which columns merged, vanished or appeared between two arms."""

from collections import Counter

from tutor.api import hookimpl
from tutor.engine.model.figures import Group, Groups
from tutor.engine.model.records import Value
from tutor.engine.model.values import listed, whole
from tutor.engine.worker.accounting.vocabulary import (
    destinations_of,
    merged_words,
    only_in,
    renamed_columns,
    use_by_name,
)
from tutor.engine.worker.run import ArmRun, Run
from tutor.probe_api import Probe

SHOWN_GROUPS, SHOWN_MEMBERS = 40, 30


def _group(head: str, members: list[str]) -> Group:
    return Group(head, tuple(members[:SHOWN_MEMBERS]), len(members))


def merges(run: Run) -> Groups:
    """The words that share a column in B but not in A, and the columns that only one arm has."""
    a, b = run.pair
    return a.about_features("merges", Groups, lambda: _merges(a, b), b)


def _merges(a: ArmRun, b: ArmRun) -> Groups:
    if a.features.names is None or b.features.names is None:
        return Groups((), 0, note="Columns without names cannot be matched up.")
    merged, backward = merged_words(a, b), False
    if len(other_way := merged_words(b, a)) > len(merged):
        merged, backward = other_way, True
    explained = {*merged, *(name for members in merged.values() for name in members)}
    groups = [_group(head, members) for head, members in list(merged.items())[:SHOWN_GROUPS]]
    lone = [
        (f"only in {arm.name.upper()}", [n for n in only_in(arm, other) if n not in explained])
        for arm, other in ((a, b), (b, a))
    ]
    extra = [_group(head, names) for head, names in lone if names]
    if not merged:
        note = "" if extra else "Both have exactly the same columns."
        return Groups(tuple(extra), len(extra), link=":", note=note)
    # Columns that simply vanished lead, when they are the larger part of the story.
    if any(group.size > len(explained) for group in extra):
        renamed = renamed_columns(b, a) if backward else renamed_columns(a, b)
        extra = [_group(head, [n for n in names if n not in renamed]) for head, names in lone]
    leading = [group for group in extra if group.size > len(explained)]
    title = f"Merged in {'A' if backward else 'B'}"
    return Groups((*leading, *groups), len(merged) + len(leading), noun="merges", title=title)


def rescued(run: Run, count: int = 6) -> Groups:
    """B's columns that merge words too rare for a column in A, with the documents of each."""
    a, b = run.pair
    use, kept = use_by_name(b), set(a.features.names or [])
    destinations = destinations_of(a, b)
    documents = Counter(token for tokens in a.stream.documents() for token in set(tokens))
    groups = []
    for head, others in merged_words(a, b).items():
        forms = [head, *others] if destinations.get(head, ("",))[0] == head else others
        if kept.isdisjoint(forms):
            forms = sorted(forms, key=lambda form: (-documents[form], form))
            members = [f"{form}({documents[form]:,})" for form in forms]
            groups.append(_group(f"{head}({use[head]:,})", members))
    return Groups(
        tuple(groups[:count]),
        len(groups),
        noun="columns",
        title="New columns in B. In brackets, how many documents contain each word",
    )


def merge_count(run: Run) -> Value:
    """How many of B's columns take in several of A's words."""
    return whole(len(merged_words(*run.pair)))


def merged_into(run: Run, name: str) -> Value:
    """The other words that B counts in that column."""
    return listed(merged_words(*run.pair).get(name, []))


def dropped(run: Run) -> Value:
    """A's columns that B lacks, the most used first."""
    names = only_in(*run.pair)
    return Value(names[:1000], listed(names, 8).text)


def gained(run: Run) -> Value:
    """B's columns that A lacks, the most used first."""
    names = only_in(*reversed(run.pair))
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
