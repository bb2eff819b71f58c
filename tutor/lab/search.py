"""The searches of the browser, as jobs, and the pages that they find."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor.decoding import with_joined_accents
from tutor.engine.export.documents import MistakePage, mistakes_probe
from tutor.engine.model.records import Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.lab.bench import arm_names

ORDERS = {"commonest": "commonest first", "rarest": "rarest first", "columns": "in column order"}


class Found(Struct, frozen=True):
    rows: tuple[tuple[Any, ...], ...]
    """A document's number, label and text; or a feature's column, name, documents and total."""
    found: int
    total: int
    mistakes: MistakePage | None = None
    """For a search of mistakes, all that is known of those in `rows`."""


class Search(Struct, frozen=True):
    """Of the documents; of an `arm`'s vocabulary; or of the documents that use its `column`."""

    arm: str = ""
    column: int | None = None
    query: str = ""
    order: str = "commonest"
    of_mistakes: bool = False
    """Among the documents that the `arm` gets wrong."""

    @property
    def is_vocabulary(self) -> bool:
        return bool(self.arm) and self.column is None and not self.of_mistakes

    def job(self, experiment: Experiment, start: int, count: int) -> Job:
        query = with_joined_accents(self.query)
        options: dict[str, Any] = {"query": query, "start": start, "count": count}
        if not self.arm:
            return Job(replace(experiment, arms=()), (str(Step("find_documents", options)),))
        if self.of_mistakes:
            arm = experiment.arms[arm_names(experiment).index(self.arm)]
            alone = replace(experiment, arms=(arm,))
            return Job(alone, (mistakes_probe(query, start, count),))
        if self.is_vocabulary:
            call = Step("find_features", options | {"order": self.order})
        else:
            call = Step("find_holders", options | {"column": self.column})
        return Job(experiment, (f"{self.arm}.{call}",))


def found_in(result: Result) -> Found:
    found = msgspec.convert(result.value(next(iter(result.answers))), dict)
    if "mistakes" not in found:
        return msgspec.convert(found, Found)
    page = msgspec.convert(found, MistakePage)
    rows = tuple((each.document, each.label, each.text) for each in page.mistakes)
    return Found(rows, page.found, page.total, page)
