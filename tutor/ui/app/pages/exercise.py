"""An exercise: the task, the learner's code and the result of its check, all in view together."""

import dataclasses
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from tutor.course.pages import Coding
from tutor.ui.app.pages.base import PageView
from tutor.ui.app.widgets.controls import key
from tutor.ui.app.widgets.editor import CodeEditor
from tutor.ui.app.widgets.text import Drawing, Panel, literal
from tutor.ui.render.exercises.rulings import ruling_lines
from tutor.ui.render.pages import hint_lines, solution_lines
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, Span, at_most, pad, paragraph, stacked

FEWEST_CODE_ROWS, FEWEST_TASK_ROWS, SPARE_CODE_ROWS = 4, 3, 4
BESIDE = 48
"""The width of the task's column in a wide window, as in the stylesheet."""
_OWN_EDITOR = "write it in your own editor, and then check it"
_ZOOM = "give the code the whole window, until the next check"
_KEYS = {
    "ctrl+r": "check your code",
    "ctrl+g": "get a hint",
    "ctrl+z": "undo",
    "tab": "indent; shift+tab goes back",
    "esc": "stop writing. Then:",
    "  s": "skip, and see a solution",
    "  e": "use your own editor",
    "  n": "go on, and do this later",
}


class ExercisePage(PageView):
    """It opens with the focus outside the editor, so that keys which turn pages write no code."""

    BINDINGS = [
        key("enter", "payoff", "run it on real data", "predict, and run your code on a corpus"),
        key("enter,space", "next", "next", "go on"),
        key("enter,w,tab", "begin", "write", "write your code"),
        key("w,tab", "resume", "write", "change your code"),
        key("ctrl+r,f5", "check_while_writing", "check", "check your code"),
        key("c", "while_open('check')", "check", "check your code"),
        key("ctrl+r,f5,c,r", "screen.check", help="check your code"),
        key("ctrl+g", "hint(True)", "hint", "a hint; each says a little more"),
        key("h", "hint(False)", "hint", "a hint; each says a little more"),
        key("s", "skip", "skip", "give up, and see a solution"),
        key("e", "while_open('own_editor')", "editor", _OWN_EDITOR),
        key("e", "screen.own_editor", help=_OWN_EDITOR),
        # It comes before the editor's keys, as Textual 8.2.5 deletes a word with this one.
        dataclasses.replace(key("ctrl+f", "zoom", "more room", _ZOOM), priority=True),
        key("d", "details", help="the task, the hints and the result in full"),
        key("x", "start_again", help="go back to the starter; ctrl+z undoes that"),
        key("n,right", "later", "later", "go on; your code is kept"),
        key("right,n", "screen.forward", help="go on; your code is kept"),
        key("escape", "cancel", "stop", "stop the check"),
        key("escape", "stop_writing", "skip, go on, more keys", "leave the editor"),
        key("f1", "app.help", help="help"),
    ]

    def __init__(self, page: Coding, code: str) -> None:
        super().__init__()
        self.page, self.editor = page, CodeEditor(code)
        self._resting_page = page
        """The page as it was when no check was running."""
        self._is_fresh, self._results = True, 1 if page.ruling else 0
        self._task_text, self._result_text = Drawing(partial(prose, page.task)), Drawing()
        self._task_box = Panel(f"Exercise: {page.title}", self._task_text, id="task")
        self._keys_box = Panel("Keys", Drawing(_key_lines))
        self._keys_box.display = False  # Until the page knows that it has room.
        self._code_box = Panel("Your code", self.editor, id="code")
        self._result_box = Panel("", self._result_text, id="result", classes="empty")

    def compose(self) -> ComposeResult:
        yield Vertical(self._task_box, self._keys_box, id="brief")
        yield from (self._code_box, self._result_box)

    @property
    def is_writing(self) -> bool:
        return self.screen.focused is self.editor

    @property
    def _is_over(self) -> bool:
        return self.page.status in ("passed", "skipped")

    @property
    def _is_settled(self) -> bool:
        """Whether it is over, and no check has failed since."""
        ruling = self._resting_page.ruling
        return self._is_over and (ruling is None or ruling.passed)

    def update(self, page: Coding, *, is_current: bool) -> None:
        """`is_current` is false if the code has been changed since its check began."""
        before, self.page = self.page, page
        if not page.checking:
            self._resting_page = page
        self.remove_class("zoomed")
        is_new = page.ruling is not before.ruling
        if page.ruling and is_new:
            self._results += 1
        if page.ruling and is_new and is_current:
            if page.ruling.passed:
                self.take_focus()
            else:
                self._write()
                self.editor.mark(page.ruling.line)
        self.fit()

    def fit(self) -> None:
        if not (self.is_attached and self.size):
            return
        self._label()
        if self.screen.has_class("-wide"):
            self._fit_side_by_side(self.size.height)
        else:
            self._fit_stacked(self.size.height)
        self.refresh_bindings()
        self.call_after_refresh(self.editor.scroll_cursor_visible)

    def _fit_side_by_side(self, height: int) -> None:
        """The result stands close beneath the code, and has the rows that are left."""
        self.remove_class("zoomed", "comparing")
        task = self._fit_task(BESIDE, height)
        self._keys_box.display = task + len(_KEYS) + Panel.ROWS <= height
        wanted = max(self.editor.document.line_count + SPARE_CODE_ROWS, height // 3)
        code = min(wanted, height * 3 // 5) + Panel.ROWS
        result = self._fit_result(self.width - BESIDE - 1, height - code)
        self._code_box.styles.height = code if result else "1fr"

    def _fit_stacked(self, height: int) -> None:
        """The latest hint comes first, then the result, then the task. The code has the rest."""
        self._keys_box.display, self._code_box.styles.height = False, "1fr"
        room = height - FEWEST_CODE_ROWS - Panel.ROWS
        # In a low window, a solution takes the place of the task.
        is_comparing = self._is_settled and not self.is_writing and self.screen.has_class("-short")
        self.set_class(is_comparing, "comparing")
        if is_comparing:
            self._fit_result(self.width, room)
            return
        hint = self._latest_hint(self.width - Panel.COLUMNS)
        task = max(FEWEST_TASK_ROWS, len(hint) + 1) + Panel.ROWS
        result = self._fit_result(self.width, room - task)
        self._fit_task(self.width, max(task, room - (result or FEWEST_CODE_ROWS)))

    def _latest_hint(self, width: int) -> list[Line]:
        hints = () if self._is_over else self.page.hints
        return hint_lines(hints, width, start=len(hints) - 1)

    def _fit_task(self, width: int, room: int) -> int:
        """Gives the rows that it takes. With too few, the task gives way to the latest hint."""
        width, room = width - Panel.COLUMNS, max(1, room - Panel.ROWS)
        task, latest = prose(self.page.task, width), self._latest_hint(width)
        hints = hint_lines(self.page.hints, width) if latest else []
        lines = _within(stacked(task, hints), room)
        is_cut = len(lines) > room
        if is_cut:
            task = at_most(_within(task, 0), room - len(latest), width)
            lines = at_most(task + latest, room, width)
        return self._fill(self._task_box, self._task_text, lines, is_cut)

    def _fit_result(self, width: int, room: int) -> int:
        width, room = width - Panel.COLUMNS, max(1, room - Panel.ROWS)
        # While a check runs, the last result stays, so that the boxes do not jump.
        lines = result_lines(self._resting_page, width)
        if self.page.checking and not lines:
            lines = paragraph("Running your code.", width, "faint")
        is_squeezed = self.screen.has_class("-short") and not self._is_settled
        lines = _within(lines, 0 if is_squeezed else room)
        self._result_box.set_class(not lines, "empty")
        shown = at_most(lines, room, width)
        return self._fill(self._result_box, self._result_text, shown, len(lines) > room)

    def _fill(self, box: Panel, text: Drawing, lines: list[Line], is_cut: bool) -> int:
        keys = "esc, then d" if self.is_writing else "d"
        box.border_subtitle = literal(f"{keys} shows it all") if is_cut else None
        text.show(lambda width: lines)
        return len(lines) + Panel.ROWS if lines else 0

    def _label(self) -> None:
        page, title, look = self.page, "A solution", ""
        if page.checking:
            title = "Checking ..."
        elif page.trouble:
            title, look = "Not checked", "problem"
        elif page.ruling and not page.ruling.passed:
            # A check may be too quick to see. The number shows that it ran.
            title, look = f"Result {self._results}", "wrong"
        elif page.status == "passed":
            title, look = "It works", "right"
        self._result_box.retitle(title)
        for name in ("problem", "wrong", "right"):
            self._result_box.set_class(name == look, name)
        self._code_box.set_class(look == "right" and not self.is_writing, "right")
        remark = "saved as you type" if self.is_writing else "press enter to write"
        self._code_box.border_subtitle = None if self._is_over else literal(remark)

    def on_descendant_focus(self) -> None:
        self.fit()

    def on_descendant_blur(self) -> None:
        self.fit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page, is_writing, is_settled = self.page, self.is_writing, self._is_settled
        available = {
            "payoff": page.has_payoff and not is_writing,
            "next": is_settled and not is_writing,
            "begin": not (is_settled or is_writing),
            "resume": not is_writing,
            "hint": page.hints_left > 0 and parameters == (is_writing,),
            "skip": not self._is_over,
            "later": not (is_settled or is_writing),
            "while_open": not is_settled,
            "check_while_writing": is_writing,
            "zoom": is_writing and not self.screen.has_class("-wide"),
            "cancel": page.checking is not None,
            "stop_writing": is_writing,
        }
        return available.get(action, True)

    def _write(self) -> None:
        if self._is_fresh:
            self._is_fresh = False
            self.editor.go_to_gap()
        self.screen.set_focus(self.editor, scroll_visible=False)

    def on_mouse_down(self) -> None:
        self._is_fresh = self._is_fresh and not self.is_writing

    def action_begin(self) -> None:
        self._write()

    def action_resume(self) -> None:
        self._write()

    def action_stop_writing(self) -> None:
        self.remove_class("zoomed")
        self.take_focus()

    def action_start_again(self) -> None:
        self.editor.put(self.page.starter)
        self._is_fresh = True
        self._write()

    def action_zoom(self) -> None:
        self.toggle_class("zoomed")
        self.call_after_refresh(self.editor.scroll_cursor_visible)

    async def action_while_open(self, action: str) -> None:
        """For keys that always work, but leave the footer once the exercise is over."""
        await self.run_action(f"screen.{action}")

    async def action_check_while_writing(self) -> None:
        await self.run_action("screen.check")

    async def action_payoff(self) -> None:
        await self.run_action("screen.payoff")

    async def action_next(self) -> None:
        await self.run_action("screen.forward")

    async def action_later(self) -> None:
        await self.run_action("screen.forward")

    async def action_hint(self, is_writing: bool) -> None:
        await self.run_action("screen.code_hint")

    async def action_skip(self) -> None:
        await self.run_action("screen.give_up")

    async def action_cancel(self) -> None:
        await self.run_action("screen.stop_check")

    async def action_details(self) -> None:
        await self.run_action("screen.read_all")


def _within(lines: list[Line], room: int) -> list[Line]:
    """Without the blank lines, if they would not all fit."""
    return lines if len(lines) <= room else [line for line in lines if line]


def result_lines(page: Coding, width: int) -> list[Line]:
    """The latest check and, unless that failed, the solution."""
    if page.trouble:
        return paragraph(page.trouble, width)
    if page.ruling and not page.ruling.passed:
        # The editor marks the faulty line, so it is not quoted.
        return ruling_lines(replace(page.ruling, source=""), width)
    lines = ruling_lines(page.ruling, width) if page.ruling else []
    if page.status == "passed":
        lines += paragraph(page.remark, width, "" if lines else "right")
        return stacked(lines, solution_lines(page, width, "Compare it with this solution:"))
    return solution_lines(page, width)


def whole_exercise(page: Coding) -> list[Widget]:
    """All of it, with nothing cut for want of height."""
    parts: list[Widget] = [Drawing(partial(prose, page.task))]
    if page.hints:
        parts.append(Drawing(partial(hint_lines, page.hints)))
    if page.ruling:
        parts.append(Panel("The latest check", Drawing(partial(ruling_lines, page.ruling))))
    if page.trouble:
        parts.append(Drawing(partial(paragraph, page.trouble)))
    if page.solution:
        parts.append(Panel("A solution", Drawing(partial(solution_lines, page))))
    return parts


def _key_lines(width: int) -> list[Line]:
    return [[Span(pad(cap, 8), "key"), Span(words, "faint")] for cap, words in _KEYS.items()]
