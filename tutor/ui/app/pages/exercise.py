"""An exercise: the task, the learner's code and the result of its check, all in view together."""

from functools import partial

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
_MORE = literal("esc, d: read it all")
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
        key("ctrl+r,f5", "while_open('check')", "check", "check your code"),
        key("ctrl+r,f5,c,r", "screen.check", help="check your code"),
        key("ctrl+g", "hint(True)", "hint", "a hint; each says a little more"),
        key("h", "hint(False)", "hint", "a hint; each says a little more"),
        key("s", "skip", "skip", "give up, and see a solution"),
        key("e", "while_open('own_editor')", "editor", _OWN_EDITOR),
        key("e", "screen.own_editor", help=_OWN_EDITOR),
        key("ctrl+f", "zoom", "more room", "give the code the whole window, until the next check"),
        key("d", "details", help="the task, the hints and the result in full"),
        key("x", "start_again", help="go back to the starter; ctrl+z undoes that"),
        key("right,n", "later", "later", "go on; your code is kept"),
        key("right,n", "screen.forward", help="go on; your code is kept"),
        key("escape", "cancel", "stop", "stop the check"),
        key("escape", "stop_writing", "skip, go on, more keys", "leave the editor"),
        key("f1", "app.help", help="help"),
    ]

    def __init__(self, page: Coding, code: str) -> None:
        super().__init__()
        self.page, self.editor = page, CodeEditor(code)
        self._settled, self._is_fresh = page, True
        self._task_text, self._result_text = Drawing(), Drawing()
        self._task_box = Panel(f"Exercise: {page.title}", self._task_text, id="task")
        self._code_box = Panel("Your code", self.editor, id="code")
        self._result_box = Panel("", self._result_text, id="result", classes="empty")

    def compose(self) -> ComposeResult:
        keys = Panel("Keys", Drawing(_key_lines), id="editor-keys")
        yield Vertical(self._task_box, keys, id="brief")
        yield from (self._code_box, self._result_box)

    @property
    def is_writing(self) -> bool:
        return self.screen.focused is self.editor

    @property
    def _is_over(self) -> bool:
        return self.page.status in ("passed", "skipped")

    def update(self, page: Coding, *, is_current: bool = True) -> None:
        """`is_current` is false if the code has been changed since its check began."""
        before, self.page = self.page, page
        if not page.checking:
            self._settled = page
        self.remove_class("zoomed")
        if page.ruling and page.ruling is not before.ruling and is_current:
            if page.ruling.passed:
                self.take_focus()
            else:
                self._write()
                self.editor.mark(page.ruling.line)
        self.fit()

    def fit(self) -> None:
        if not self.size:
            return
        self._label()
        height = self.size.height
        if self.screen.has_class("-wide"):
            task = self._task_lines(BESIDE - Panel.COLUMNS, height - Panel.ROWS)
            self.query_one("#editor-keys").display = (
                len(task) + len(_KEYS) + 2 * Panel.ROWS <= height
            )
            # The result stands close beneath the code, and has the rows that are left.
            wanted = max(self.editor.document.line_count + SPARE_CODE_ROWS, height // 3)
            rows = min(wanted, height * 3 // 5) + Panel.ROWS
            has_result = bool(self._fit_result(self.width - BESIDE - 1, height - rows))
            self._code_box.styles.height = rows if has_result else "1fr"
        else:
            self.query_one("#editor-keys").display = False
            self._code_box.styles.height = "1fr"
            # The code has what is left. First comes the result, and then the task.
            room = height - FEWEST_CODE_ROWS - 2 * Panel.ROWS
            result = self._fit_result(self.width, room - FEWEST_TASK_ROWS)
            if result:
                room -= len(result) + Panel.ROWS
            else:
                room = max(FEWEST_TASK_ROWS, room - FEWEST_CODE_ROWS)
            task = self._task_lines(self.width - Panel.COLUMNS, max(1, room))
        self._task_text.show(lambda width: task)
        self.refresh_bindings()
        self.call_after_refresh(self.editor.scroll_cursor_visible)

    def _task_lines(self, width: int, room: int) -> list[Line]:
        """With too little room, the latest hint stays, and the task gives way."""
        task, hints = prose(self.page.task, width), () if self._is_over else self.page.hints
        whole = stacked(task, hint_lines(hints, width))
        self._task_box.border_subtitle = _MORE if len(whole) > room else None
        if len(whole) <= room:
            return whole
        latest = hint_lines(hints, width, start=len(hints) - 1)
        task = [line for line in task if line]
        return at_most(at_most(task, room - len(latest), width) + latest, room, width)

    def _fit_result(self, width: int, room: int) -> list[Line]:
        width, room = width - Panel.COLUMNS, max(1, room - Panel.ROWS)
        # While a check runs, the last result stays, so that the boxes do not jump.
        whole = result_lines(self._settled, width)
        if self.page.checking and not whole:
            whole = paragraph("Running your code.", width, "faint")
        lines = whole if len(whole) <= room else at_most([*filter(None, whole)], room, width)
        is_cut = len([*filter(None, whole)]) > room
        self._result_box.border_subtitle = _MORE if is_cut else None
        self._result_box.set_class(not lines, "empty")
        self._result_text.show(lambda width: lines)
        return lines

    def _label(self) -> None:
        page, title, look = self.page, "A solution", ""
        if page.checking:
            title = "Checking ..."
        elif page.trouble:
            title, look = "Not checked", "problem"
        elif page.ruling and not page.ruling.passed:
            title, look = "Result", "wrong"
        elif page.status == "passed":
            title, look = "It works", "right"
        self._result_box.retitle(title)
        for name in ("problem", "wrong", "right"):
            self._result_box.set_class(name == look, name)
        self._code_box.set_class(look == "right" and not self.is_writing, "right")
        remark = "saved as you type" if self.is_writing else "press enter to write"
        self._code_box.border_subtitle = None if self._is_over else literal(remark)

    def on_descendant_focus(self) -> None:
        self._label()

    def on_descendant_blur(self) -> None:
        self._label()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page, is_writing = self.page, self.is_writing
        has_failed = page.ruling is not None and not page.ruling.passed
        is_settled = self._is_over and not has_failed
        available = {
            "payoff": page.has_payoff and not is_writing,
            "next": is_settled and not is_writing,
            "begin": not (is_settled or is_writing),
            "resume": not is_writing,
            "hint": page.hints_left > 0 and parameters == (is_writing,),
            "skip": not self._is_over,
            "later": not (is_settled or is_writing),
            "while_open": is_writing or not is_settled,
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


def result_lines(page: Coding, width: int) -> list[Line]:
    """The latest check and, unless that failed, the solution."""
    if page.trouble:
        return paragraph(page.trouble, width)
    if page.ruling and not page.ruling.passed:
        return ruling_lines(page.ruling, width)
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
