"""The searches of the browser, as jobs, and the pages that they find."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor.decoding import with_joined_accents
from tutor.engine.model.records import Experiment, Job, Result
from tutor.engine.model.syntax import Step

ORDERS = {"commonest": "commonest first", "rarest": "rarest first", "columns": "in column order"}


class Found(Struct, frozen=True):
    rows: tuple[tuple[Any, ...], ...]
    """A document's number, label and text; or a feature's column, name, documents and total."""
    found: int
    total: int


class Search(Struct, frozen=True):
    """Of the documents; of an `arm`'s vocabulary; or of the documents that use its `column`."""

    arm: str = ""
    column: int | None = None
    query: str = ""
    order: str = "commonest"

    @property
    def is_vocabulary(self) -> bool:
        return bool(self.arm) and self.column is None

    def job(self, experiment: Experiment, start: int, count: int) -> Job:
        query = with_joined_accents(self.query)
        options: dict[str, Any] = {"query": query, "start": start, "count": count}
        if not self.arm:
            return Job(replace(experiment, arms=()), (str(Step("find_documents", options)),))
        if self.is_vocabulary:
            call = Step("find_features", options | {"order": self.order})
        else:
            call = Step("find_holders", options | {"column": self.column})
        return Job(experiment, (f"{self.arm}.{call}",))


def found_in(result: Result) -> Found:
    return msgspec.convert(result.value(next(iter(result.answers))), Found)
