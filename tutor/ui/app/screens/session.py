"""Plays a session page by page. A lesson is one; so is a review."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import TypeVar

from tutor.course.pages import (
    Asking,
    Challenge,
    Consent,
    Finished,
    Page,
    Reading,
    Reveal,
    Trial,
    Trouble,
    Waiting,
)
from tutor.course.play.session import Session
from tutor.engine.client.task import Task
from tutor.ui.app.screens.frame import Frame
from tutor.ui.app.screens.reveal import details_key, reveal_keys
from tutor.ui.app.views.answers import DraftAnswer, TypeView
from tutor.ui.app.views.asking import AskingView
from tutor.ui.app.views.base import Key, View
from tutor.ui.app.views.challenge import ChallengeView, step_lines
from tutor.ui.app.views.fitting import capped
from tutor.ui.app.views.reading import (
    ReadingView,
    TextView,
    consent_lines,
    finished_lines,
    trouble_lines,
)
from tutor.ui.app.views.reveal import RevealView, provenance
from tutor.ui.render.text import paragraph

T = TypeVar("T")
INSPECTION_KEYS = "xyzwvut"
SKIPPING = "Skip this question and see the result? It is recorded as a skip."


class SessionScreen(Frame):
    """Owns its session, and closes it on leaving."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.lesson.title)
        self.session = session
        self.page: Page | None = None
        self._asking: AskingView | None = None
        self._skipping = False
        self.turn()

    def on_unmount(self) -> None:
        self.session.close()

    def turn(self, move: Callable[[], object] | None = None) -> None:
        """Makes a move in the session, and shows the page that it leads to."""
        if move:
            move()
        session, before, self._skipping = self.session, self.page, False
        page = self.page = session.page()
        self.notices += session.take_notices()
        at = session.position
        self.heading, self.status = (
            session.lesson.title,
            f"page {min(at.block, at.blocks)} of {at.blocks}",
        )
        match page:
            case Reading() if page != before:
                self.show(ReadingView(page))
            case Asking():
                self.status = f"question {at.question} of {at.questions}"
                self.show(self._ask(page))
            case Reveal():
                self._asking = None
                self.status = ", ".join(
                    filter(None, (f"{at.question} of {at.questions}", provenance(page)))
                )
                self.show(RevealView(page))
            case Waiting():
                if page.said:
                    self.status = f"question {at.question} of {at.questions}"
                self.wait(page.work, self.turn, page.said, partial(self.turn, session.cancel))
            case Trouble():
                self.show(TextView(partial(trouble_lines, page)))
            case Consent():
                self.show(TextView(partial(consent_lines, page)))
            case Finished():
                self.status = ""
                self.show(self.finished_view(page))

    def finished_view(self, page: Finished) -> View:
        return TextView(partial(finished_lines, page))

    def restart(self, move: Callable[[], object] | None = None) -> None:
        """As `turn`, but forgets any half-made answer."""
        self._asking = None
        self.turn(move)

    def _ask(self, page: Asking) -> AskingView:
        if self._asking and self._asking.page.id == page.id:
            self._asking.update(page)
            return self._asking
        inspections = [
            Key(letter, name, partial(self._inspect, name), f"inspect: {name}")
            for letter, name in zip(INSPECTION_KEYS, page.inspections, strict=False)
        ]
        self._asking = AskingView(
            page, self._read, self._predict, attempt=self._attempt, inspections=inspections
        )
        return self._asking

    def _read(self, bet: DraftAnswer) -> str:
        return self.session.read_answer(bet.answer, pipeline=bet.pipeline)

    def _predict(self, bet: DraftAnswer) -> None:
        self.turn(lambda: self.session.predict(bet.answer, bet.confidence, pipeline=bet.pipeline))

    def _aside(self, work: Task[T], then: Callable[[T], object]) -> None:
        """Work that the learner asks for in mid-question. However it ends, the question returns."""

        def finish() -> None:
            try:
                then(work.result())
            except CancelledError:
                pass
            finally:
                self.turn()

        self.page = Waiting(work)
        self.wait(work, finish)

    def _inspect(self, name: str) -> None:
        def read(page: Reading) -> None:
            self.app.push_screen(Frame("Inspecting", ReadingView(page)))

        self._aside(self.session.inspect(name), read)

    def _attempt(self, pipeline: str) -> None:
        def tried(trial: Trial) -> None:
            assert self._asking and isinstance(self._asking.form, ChallengeView)
            self._asking.form.tried(trial)

        self._aside(self.session.try_pipeline(pipeline), tried)

    def _hint(self) -> None:
        self.turn(self.session.hint)
        if self._asking and isinstance(self._asking.form, TypeView):
            self._asking.form.typing = True

    def _list_steps(self) -> None:
        lines = partial(step_lines, self.tutor.course.engine.manifest())
        self.app.push_screen(Frame("Steps, joined by |", TextView(lines)))

    def _offer_skip(self) -> None:
        self._skipping = True
        self.show(TextView(lambda width: paragraph(SKIPPING, width, "strong")))

    def finished_keys(self) -> list[Key]:
        return [Key("enter", "close", self.close, "leave")]

    def keys(self) -> list[Key]:
        session, page = self.session, self.page
        if self._skipping:
            return [
                Key("enter y", "skip", partial(self.turn, session.skip), "skip the question"),
                Key("escape n", "keep trying", self.turn, "go back to the question"),
            ]
        if isinstance(self.view, AskingView) and self.view.confirming:
            return []
        onward = partial(self.turn, session.forward)
        ahead = [Key("enter space", "next", onward, "go on")]
        keys: list[Key] = []
        match page:
            case Reading():
                keys = [*ahead, Key("right n", "", onward, "go on, even with more to read")]
            case Asking():
                if page.hints_left:
                    keys.append(Key("h", "hint", self._hint, "a hint; each says a little more"))
                if isinstance(page.form, Challenge):
                    keys.append(Key("l", "list steps", self._list_steps, "the steps there are"))
                keys.append(Key("s", "skip", self._offer_skip, "see the result without predicting"))
            case Reveal():
                keys = [*ahead, Key("right n", "", onward), *reveal_keys(self, page)]
                if page.cached:
                    again = partial(self.turn, session.recompute)
                    keys.append(Key("r", "rerun", again, "run it again, without the cache"))
            case Trouble():
                keys = [
                    Key("enter r", "retry", partial(self.turn, session.retry), "run it again"),
                    Key("right n", "go on", onward, "go on without this result"),
                ]
            case Consent():
                # Not enter, which a learner presses without reading.
                keys = [
                    Key("y", "allow", partial(self.turn, session.allow), "let it read them"),
                    Key("n right", "do not allow", onward, "go on without this page"),
                ]
            case Finished():
                keys = self.finished_keys()
                keys.append(keys[0]._replace(names="right n", label="", help=""))
        if self.scroll.below and isinstance(page, Reading | Reveal | Finished):
            keys.insert(0, self.page_down())
        if isinstance(self.view, ReadingView | AskingView) and self.view.cut:
            keys.append(details_key(self, partial(capped, self.view.page.figures)))
        if session.position.block > 1:
            label = "" if self.view.typing else "back"
            keys.append(Key("left p", label, partial(self.turn, session.back), "reread a page"))
        label = "" if isinstance(page, Reveal | Asking) else "home"
        return [*keys, Key("escape", label, self.close, "leave; your place is kept")]
