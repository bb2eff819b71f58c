"""Every experiment that the lab has run. It is kept as progress is: a file for each process."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tutor.course.progress import logfile
from tutor.course.progress.journal import new_id
from tutor.engine.locate import source_digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Experiment
from tutor.errors import TutorError


class HistoryEntry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """docs/lab.md describes it. Of two with one id, the later holds more of the run's reveals."""

    id: str
    at: Annotated[float, Meta(ge=0, le=1e11)]
    kind: Literal["compare", "score", "sweep", "ablate", "rank", "tune"]
    experiment: Experiment
    scored: bool = True
    over: str = ""
    values: tuple[str, ...] = ()
    """As pipelines write them, since JSON cannot tell a tuple from a grid."""
    contents: tuple[str, ...]
    """The digests of the data and of any fixed test set, as they then were."""
    findings: tuple[str, ...]
    predictions: tuple[str, ...] = ()


LOG = logfile.LogFormat("text-tutor-history", 1, msgspec.json.Decoder(HistoryEntry))


def contents_of(experiment: Experiment, manifest: Manifest) -> tuple[str, ...]:
    sources = filter(None, (experiment.data, experiment.test_data))
    return tuple(source_digest(data, manifest) for data in sources)


def _conditions(entry: HistoryEntry) -> dict[str, object]:
    """What must be equal in two entries for their figures to be compared."""
    experiment, data, test = entry.experiment, entry.experiment.data, entry.experiment.test_data

    def varied(*keys: str) -> list[str]:
        own = {repr(a.changes[key]) for a in experiment.arms for key in keys if key in a.changes}
        return [*sorted(own), *(entry.values if entry.over in keys else ())]

    drawn = experiment.seed if data.sample or data.shuffle_labels else None
    rows = data.classes, data.part, data.sample, data.shuffle_labels, drawn
    split = (entry.contents[1:], test.part) if test else (experiment.split, experiment.seed)
    return {
        "data": (entry.contents[:1], rows, varied("data", "sample")),
        "splits": (
            split,
            experiment.duplicates,
            varied("train", "split", "seed", "test_data", "duplicates"),
        ),
        "metric": (experiment.metric, experiment.positive, varied("metric", "positive")),
    }


def differences(first: HistoryEntry, second: HistoryEntry) -> list[str]:
    """What keeps two entries' figures from being compared: `data`, `splits` or `metric`."""
    ours, theirs = _conditions(first), _conditions(second)
    names = ours if first.scored and second.scored else ["data"]
    return [name for name in names if ours[name] != theirs[name]]


class History:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing outlives the object."""
        self._folder, self._name = folder, f"{new_id()}.jsonl"
        self._unsaved: list[HistoryEntry] = []
        self._notices: list[str] = []

    def add(self, entry: HistoryEntry) -> None:
        self._unsaved.append(entry)
        if self._folder is None:
            return
        try:
            logfile.append(self._folder / self._name, self._unsaved, log=LOG)
            self._unsaved = []
        except OSError as error:
            self._notices.append(f"The history is not saved in {self._folder}: {error.strerror}.")

    def entries(self) -> list[HistoryEntry]:
        """Those of every terminal, the latest first."""
        found: list[HistoryEntry] = []
        for path in sorted(self._folder.glob("*.jsonl")) if self._folder else ():
            try:
                contents = logfile.decode(path.read_bytes(), path, LOG)
            except OSError as error:
                self._notices.append(f"Cannot read {path}: {error.strerror}.")
            except TutorError as error:
                self._notices.append(str(error))
            else:
                found += contents.records
                if contents.damaged:
                    self._notices.append(f"{path} is damaged. The rest of the history is intact.")
        latest = {entry.id: entry for entry in (*found, *self._unsaved) if entry.experiment.arms}
        return sorted(latest.values(), key=lambda entry: (entry.at, entry.id), reverse=True)

    def take_notices(self) -> list[str]:
        """What the learner should be told, each once, however often the files were read."""
        notices, self._notices = list(dict.fromkeys(self._notices)), []
        return notices
