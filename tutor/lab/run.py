"""One study being played as a lesson of a question or two. Each reveal goes into the history."""

import time
from collections.abc import Collection

from msgspec.structs import replace

from tutor.course.format.lesson import Lesson
from tutor.course.pages import Asking, Page, Reveal
from tutor.course.play.session import Session
from tutor.course.progress.journal import new_id
from tutor.course.template import unescape
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.studies import Study
from tutor.engine.model.syntax import literal
from tutor.lab.bench import anchored
from tutor.lab.history import History, HistoryEntry, contents_of
from tutor.lab.questions import questions

TITLES = {"compare": "Comparison", "score": "Score", "sweep": "Sweep", "ablate": "Ablation"}


class LabRun(Session):
    def __init__(
        self, study: Study, engine: Engine, history: History, previewed: Collection[str]
    ) -> None:
        engine.validate(study.job())
        self.study, self._history, manifest = study, history, engine.manifest()
        self._predicting = True
        self._revealed: set[str] = set()
        self._entry = HistoryEntry(
            id=new_id(),
            at=time.time(),
            kind=study.kind,
            experiment=anchored(study.experiment, manifest),
            scored=study.scored,
            over=study.over,
            values=tuple(map(literal, study.values)),
            contents=contents_of(study.experiment, manifest),
            findings=(),
        )
        title = TITLES[study.kind] + ("" if study.scored else ": features only, with no labels")
        lesson = Lesson(id="lab", title=title, blocks=tuple(questions(study)))
        # How a messy file was read can fill half a screen, and bury the run's own warnings.
        super().__init__(lesson, engine, notes_read=previewed)

    def decline(self) -> None:
        """Go on to every reveal without a prediction."""
        self._predicting = False

    def page(self) -> Page:
        page = super().page()
        if isinstance(page, Asking) and not self._predicting:
            self.skip()
            page = super().page()
        if isinstance(page, Reveal) and page.id not in self._revealed:
            self._revealed.add(page.id)
            said = [f"{page.headline} {page.remark}"] if page.said else []
            self._entry = replace(
                self._entry,
                findings=(*self._entry.findings, unescape(page.explanation)),
                predictions=(*self._entry.predictions, *said),
            )
            self._history.add(self._entry)
        return page

    def take_notices(self) -> list[str]:
        return super().take_notices() + self._history.take_notices()
