"""Keeps, drops or merges classes, as in `negative=1,2; positive=4,5`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from msgspec import Struct

from tutor.api import Corpus
from tutor.data.reading.cells import label_key
from tutor.errors import TutorError, UnknownNameError
from tutor.wording import counted, quoted, some

OTHERS = "*"
_HOW = 'Write "a,b" to keep classes, "drop=c" to drop one, or "low=1,2; high=4,5" to merge.'
_NAME = r"""\s*(?:"([^"]+)"|'([^']+)'|([^\s=,;"'][^=,;]*?))\s*([=,;]|\Z)"""


class ClassRule(Struct, frozen=True):
    """Some classes, or `OTHERS`, and what becomes of them."""

    members: tuple[str, ...]
    merged_as: str = ""
    drops: bool = False


def parse_classes(text: str) -> list[ClassRule]:
    """A name that holds a comma, a semicolon or an equals sign goes in quotes."""
    rules: list[ClassRule] = []
    members: list[str] = []
    head, drops, rest = "", False, text.strip().removesuffix(";")
    while True:
        found = re.match(_NAME, rest)
        if not found or (found[4] == "=" and (head or members)):
            raise TutorError(f"Cannot read the classes {quoted(text, 80)}.", _HOW)
        name, mark, rest = found[1] or found[2] or found[3], found[4], rest[found.end() :]
        if mark == "=":
            # In quotes, "drop" is the name of a class.
            head, drops = name, (found[3] or "").lower() == "drop"
            continue
        members.append(name)
        if mark != ",":
            rules.append(ClassRule(tuple(members), "" if drops else head, drops))
            head, drops, members = "", False, []
        if not mark:
            return rules


def class_mapping(text: str, classes: Sequence[str], *, strict: bool = True) -> dict[str, str]:
    """The new name of each class that stays. Test data need not have every class: not `strict`."""
    if not classes:
        raise TutorError("The data has no labels, so there are no classes to keep, drop or merge.")
    rules = parse_classes(text)
    spellings = {label_key(name): name for name in classes}
    chosen: dict[str | None, ClassRule] = {}
    for rule in rules:
        for member in rule.members:
            name = member if member in classes else spellings.get(label_key(member))
            if name is None and member != OTHERS:
                if strict:
                    raise UnknownNameError("class", member, classes)
            elif chosen.setdefault(name, rule) != rule:
                raise TutorError(f"The class {quoted(member)} is named twice. Name it once.")
    others = chosen.get(None) or ClassRule((), drops=not all(rule.drops for rule in rules))
    # A class that already has one of the new names stays in it.
    by_new_name = {label_key(rule.merged_as): rule for rule in rules if rule.merged_as}
    mapping = {}
    for name in classes:
        rule = chosen.get(name) or by_new_name.get(label_key(name), others)
        if not rule.drops:
            mapping[name] = rule.merged_as or name
    if not mapping:
        raise TutorError(f"The classes {quoted(text, 80)} leave no document.", _HOW)
    return mapping


def mapping_note(mapping: dict[str, str], sizes: Counter[str]) -> str:
    merged: dict[str, list[str]] = {}
    for old, new in mapping.items():
        merged.setdefault(new, []).append(old)
    sentences = [
        f"{quoted(new)} is {some([*map(quoted, old)])}."
        for new, old in merged.items()
        if old != [new]
    ]
    if dropped := sorted(sizes.keys() - mapping):
        documents = counted(sum(sizes[name] for name in dropped), "document")
        sentences.append(f"Left out {some([*map(quoted, dropped)])} ({documents}).")
    return f"Classes: {' '.join(sentences) or 'all were kept.'}"


def with_classes(corpus: Corpus, text: str | None) -> Corpus:
    if not text:
        return corpus
    labels = corpus.labels or ()
    mapping = class_mapping(text, sorted(set(labels)))
    keep = [label in mapping for label in labels]
    return replace(
        corpus,
        texts=list(compress(corpus.texts, keep)),
        labels=[mapping[label] for label in compress(labels, keep)],
        columns={name: list(compress(cells, keep)) for name, cells in corpus.columns.items()},
        groups=corpus.groups and list(compress(corpus.groups, keep)),
        notes=(*corpus.notes, mapping_note(mapping, Counter(labels))),
    )
