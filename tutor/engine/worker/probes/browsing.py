"""Searches of the documents and the vocabulary. Only a page of what is found leaves the worker."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from tutor.api import hookimpl
from tutor.engine.model.figures import Lines
from tutor.engine.model.records import Value
from tutor.engine.model.values import excerpt, number, whole
from tutor.engine.worker.probing.columns import column_use, dense
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text.documents import Documents, Ints
from tutor.engine.worker.text.tokenizer import default_tokens
from tutor.errors import TutorError
from tutor.probe_api import Probe

LABEL = "label:"
EXCERPT, LEAD = 160, 25


def _page(rows: list[list[Any]], found: int, total: int) -> Value:
    return Value({"rows": rows, "found": found, "total": total}, f"{found:,} of {total:,}")


def _line(data: Documents, row: int, word: str) -> str:
    """The document from just before the word that was looked for, or else its numbers."""
    text, facts = data.texts[row], data.facts
    if not text.strip():
        cells = zip(facts.column_names, facts.columns[row], strict=True)
        return "  ".join(f"{name}={value:g}" for name, value in cells)
    place = text.lower().find(word)
    start = 0
    if place > 2 * LEAD:
        space = text.find(" ", place - LEAD, place)
        start = space + 1 if space >= 0 else place - 2 * LEAD
    shown = excerpt(text[start:], EXCERPT)
    return f"...{shown}" if start else shown


def classes_named(data: Documents, wanted: str) -> list[int]:
    """The class with that name or else those that start so. A space may be written as `_`."""
    names = [name.lower().replace(" ", "_") for name in data.facts.classes]
    fits = str.__eq__ if wanted in names else str.startswith
    return [index for index, name in enumerate(names) if fits(name, wanted)]


def matching_rows(data: Documents, rows: Ints, terms: list[str]) -> list[int]:
    """The rows that hold every word among the terms, and have any label that they name."""
    words = [term for term in terms if not term.startswith(LABEL)]
    for term in {*terms} - {*words}:
        rows = rows[np.isin(data.facts.labels[rows], classes_named(data, term.removeprefix(LABEL)))]
    found: list[int] = rows.tolist()
    for word in words:
        lower = store.remember(f"lower-{data.key}", lambda: [*map(str.lower, data.texts)])
        found = [row for row in found if word in lower[row]]
    return found


def _documents(
    data: Documents, rows: Ints, query: str, start: int, count: int, around: str = ""
) -> Value:
    terms, classes, total = query.lower().split(), data.facts.classes, len(rows)
    words = [term for term in terms if not term.startswith(LABEL)]
    found = matching_rows(data, rows, terms)
    page = [
        [
            row + 1,
            classes[data.facts.labels[row]] if classes else "",
            _line(data, row, words[0] if words else around.lower()),
        ]
        for row in found[start : start + count]
    ]
    return _page(page, len(found), total)


def find_documents(run: Run, query: str = "", start: int = 0, count: int = 20) -> Value:
    """A page of the documents that hold every word of a query. `label:NAME` picks a class."""
    return _documents(run.data, run.data.rows, query, start, count)


def find_holders(
    arm: ArmRun, column: int, query: str = "", start: int = 0, count: int = 20
) -> Value:
    """As `find_documents`, among those whose cell is not zero in a column, counted from 0."""
    matrix, names = arm.features.matrix, arm.features.names
    if not 0 <= column < matrix.shape[1]:
        last = matrix.shape[1] - 1
        raise TutorError(f"There is no column {column:,}. The columns go from 0 to {last:,}.")
    rows = store.remember(
        f"holders-{arm.whole_key(arm.recipe)}-{column}",
        lambda: np.flatnonzero(dense(matrix[:, [column]])[: len(arm.data)]),
    )
    return _documents(arm.data, rows, query, start, count, names[column] if names else "")


@dataclass(frozen=True)
class _Vocabulary:
    """All the names as one array of bytes, so that a search is a few passes of NumPy."""

    columns: Ints
    names: list[str]
    letters: Any
    """Each name in lower case, with a line break before and after it."""
    breaks: Ints
    use: Ints
    totals: Any
    commonest: Ints

    def holding(self, text: str) -> Any:
        """For each name, whether the text is in it."""
        wanted = np.frombuffer(_bytes(text), np.uint8)
        span = max(0, len(self.letters) - len(wanted) + 1)
        hits = self.letters[:span] == wanted[0]
        # After three letters, so few places are left that it is quicker to look at only those.
        for offset, letter in enumerate(wanted[1:3], 1):
            hits &= self.letters[offset : offset + span] == letter
        places = np.flatnonzero(hits)
        for offset, letter in enumerate(wanted[3:], 3):
            places = places[self.letters[places + offset] == letter]
        held = np.zeros(len(self.names), dtype=bool)
        held[np.searchsorted(self.breaks, places) - 1] = True
        return held


def _bytes(text: str) -> bytes:
    return text.lower().encode(errors="replace")


def _vocabulary(arm: ArmRun) -> _Vocabulary:
    matrix, names = arm.features.matrix, arm.features.names
    use = column_use(matrix)
    # Most columns of a hashed matrix are empty, and have no name to be found by.
    columns = np.arange(len(use)) if names else np.flatnonzero(use)
    names = names or [f"#{column}" for column in columns.tolist()]
    joined = "\n".join(["", *(name.replace("\n", " ") for name in names), ""])
    letters = np.frombuffer(_bytes(joined), np.uint8)
    totals = np.asarray(matrix.sum(axis=0)).ravel()[columns]
    breaks, use = np.flatnonzero(letters == ord("\n")), use[columns]
    return _Vocabulary(
        columns, names, letters, breaks, use, totals, np.argsort(-use, kind="stable")
    )


def find_features(
    arm: ArmRun,
    query: str = "",
    start: int = 0,
    count: int = 20,
    order: Literal["commonest", "rarest", "columns"] = "commonest",
) -> Value:
    """A page of the features whose names hold a query, with any that equal it first."""
    known = store.remember(f"vocabulary-{arm.whole_key(arm.recipe)}", lambda: _vocabulary(arm))
    found = known.commonest
    if order == "rarest":
        found = found[::-1]
    elif order == "columns":
        found = np.arange(len(found))
    if query and len(found):
        found = found[known.holding(query)[found]]
        exact = known.breaks[found + 1] - known.breaks[found] == len(_bytes(query)) + 1
        found = np.concatenate([found[exact], found[~exact]])
    page = [
        [int(known.columns[i]), known.names[i], f"{known.use[i]:,}", number(known.totals[i]).text]
        for i in found[start : start + count].tolist()
    ]
    return _page(page, len(found), len(known.names))


def _nearest(arm: ArmRun, query: str, count: int) -> list[tuple[int, float]]:
    from tutor.engine.worker.probing.nearest import nearest_to

    return nearest_to(arm, query, count)


def nearest_documents(arm: ArmRun, query: str, count: int = 5, length: int = EXCERPT) -> Lines:
    """A search: the documents whose rows have the highest cosine with the row of a query."""
    found = _nearest(arm, query, count)
    lines = [(f"{cosine:.2f}", excerpt(arm.data.texts[row], length)) for row, cosine in found]
    return Lines(
        tuple(lines) or (("", "No document has a cosine above 0."),),
        title=f"{arm.title}: nearest to '{excerpt(query, 40)}'",
    )


def top_document(arm: ArmRun, query: str) -> Value:
    """The number of the document that a search puts first; 0 if no cosine is above 0."""
    found = _nearest(arm, query, 1)
    return whole(found[0][0] + 1 if found else 0)


def found_with(arm: ArmRun, query: str, words: tuple[str, ...], count: int = 5) -> Value:
    """How many of the nearest documents to a query hold one of some words."""
    wanted = {word.casefold() for word in words}
    texts = [arm.data.texts[row].casefold() for row, _ in _nearest(arm, query, count)]
    return whole(sum(not wanted.isdisjoint(default_tokens(text)) for text in texts))


_TOP_DOCUMENT = "cosine_similarity(vectorizer.transform([{query}]), matrix).argmax() + 1"


def _usual_found_with(
    arm: ArmRun, query: str, words: tuple[str, ...], count: int = 5
) -> str | None:
    """Spaces alone may not part the words, and a sparse matrix may have too few near documents."""
    texts = [arm.data.texts[row] for row, _ in _nearest(arm, query, count)]
    by_spaces = sum(not set(words).isdisjoint(text.lower().split()) for text in texts)
    if len(texts) < count or by_spaces != found_with(arm, query, words, count).value:
        return None
    return """
        cosines = cosine_similarity(vectorizer.transform([{query}]), matrix)[0]
        nearest = [texts[i] for i in np.argsort(-cosines, kind="stable")[:{count}]]
        wanted = set({words})
        sum(not wanted.isdisjoint(text.lower().split()) for text in nearest)
    """


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(find_documents, "nothing"),
        Probe(find_holders, "features"),
        Probe(find_features, "features"),
        Probe(nearest_documents, "features"),
        Probe(top_document, "features", usual=_TOP_DOCUMENT),
        Probe(found_with, "features", usual=_usual_found_with),
    ]
