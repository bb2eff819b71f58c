"""Edits one pipeline: a step at a time from lists, or typed with completion."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Container

from tutor.engine.model.manifest import Option
from tutor.engine.model.pipeline import check_pipeline, phase
from tutor.engine.model.records import Arm, arm_name
from tutor.engine.model.syntax import Step, literal, parse_pipeline
from tutor.errors import TutorError
from tutor.lab import completion, steps
from tutor.lab.completion import Suggestion
from tutor.lab.lab import Lab
from tutor.lab.tracing import Trace
from tutor.ui.app.lab.base import LiveScreen
from tutor.ui.app.lab.prompt import Prompt, among, ask, help_lines
from tutor.ui.app.lab.widgets import Filling, Traces
from tutor.ui.app.widgets.controls import Picklist, entry, key
from tutor.ui.app.widgets.text import Panel
from tutor.ui.render.figures.parts import arm_style
from tutor.ui.render.text import Line, Span, Style, cells, clip_line, pad, shown

ADD = "+ add a step"
ADD_HELP = "pick a step from a list, with its help"


def _listed(step: Step) -> str:
    return shown(f"  + {step}" if step.joined else str(step))


def _step_lines(name: str, summary: str, names: int, style: Style, width: int) -> list[Line]:
    line = [Span(pad(name, min(names, width * 3 // 5)), style), Span(f"  {summary}", "faint")]
    return [clip_line(line, width)]


class _Steps(Picklist):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is left to the screen, which knows what it does on each row."""
        return action != "select" and super().check_action(action, parameters)


class PipelineScreen(LiveScreen):
    """Every edit goes straight to the bench, and can be undone."""

    BINDINGS = [
        key("enter", "options", "options", "change this step's options"),
        key("a,plus,enter", "add", "add", ADD_HELP),
        key("w", "join", "with", "join another vectorizer to this one, with +"),
        key("x,delete,backspace", "remove", "remove", "take this step out"),
        key("left_square_bracket,shift+up", "move(-1)", "move", "move it up, or down", cap="[ ]"),
        key("right_square_bracket,shift+down", "move(1)"),
        key("t", "type", "type it", "type the whole pipeline, with completion"),
        key("u", "undo", "undo", "take back the last change"),
        key("escape,left", "app.leave", "done", "go back; the changes stay"),
    ]

    def __init__(self, lab: Lab, index: int) -> None:
        super().__init__(lab, f"Pipeline {arm_name(index).upper()}")
        self._index = index
        self._earlier: list[Arm] = []
        self._list, self._about, self._traces = _Steps(), Filling(), Traces()

    def body(self) -> ComposeResult:
        choice = Panel("Steps", self._list, id="choice")
        yield Container(choice, Panel("About", self._about, id="explanation"), id="upper")
        yield self._traces

    def on_mount(self) -> None:
        self.add_class("explained")
        self._list_steps(len(self.steps))

    def _list_steps(self, at: int) -> None:
        rows = [
            (_listed(step), shown(steps.entry_of(step, self.lab.manifest).summary))
            for step in self.steps
        ]
        names = max(len(ADD), *(cells(name) for name, _ in rows))
        style = arm_style(self._index)
        options = [entry(partial(_step_lines, *row, names, style)) for row in rows]
        self._list.fill([*options, entry(partial(_step_lines, ADD, "", names, "faint"))])
        self._list.highlighted = min(at, len(rows))

    def draw(self) -> None:
        about = "Pick from every step that there is."
        if self._at < len(self.steps):
            about = completion.step_help(steps.entry_of(self.steps[self._at], self.lab.manifest))
        self._about.fill(partial(help_lines, about))
        self._traces.show(self.lab.traces())
        self.refresh_bindings()

    def on_option_list_option_highlighted(self) -> None:
        self.update()

    def on_option_list_option_selected(self) -> None:
        if self._at < len(self.steps):
            self.action_options()
        else:
            self.action_add()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        on_a_step = self._at < len(self.steps)
        if action == "join" and on_a_step:
            return phase(steps.entry_of(self.steps[self._at], self.lab.manifest)) == "vectorizer"
        if action == "undo":
            return bool(self._earlier)
        return on_a_step or action not in ("options", "join", "remove", "move")

    @property
    def pipeline(self) -> str:
        return self.lab.experiment.arms[self._index].pipeline

    @property
    def steps(self) -> tuple[Step, ...]:
        return parse_pipeline(self.pipeline)

    @property
    def _at(self) -> int:
        return self._list.highlighted or 0

    def _with(self, arm: Arm) -> tuple[Arm, ...]:
        arms = self.lab.experiment.arms
        return (*arms[: self._index], arm, *arms[self._index + 1 :])

    def _set(self, pipeline: str, at: int) -> None:
        before = self.lab.experiment.arms[self._index]
        self.lab.set(arm_name(self._index), pipeline)
        self._earlier.append(before)
        self._list_steps(at)

    def action_undo(self) -> None:
        self.lab.experiment = replace(self.lab.experiment, arms=self._with(self._earlier.pop()))
        self._list_steps(self._at)

    def _tracing(self, make: Callable[[str], str]) -> Callable[[str], list[Trace]]:
        """Traces the pipeline that the typed text would make."""

        def traces(text: str) -> list[Trace]:
            pipeline = self.pipeline
            with suppress(TutorError):
                pipeline = make(text)
            return self.lab.traces(replace(self.lab.experiment, arms=self._with(Arm(pipeline))))

        return traces

    def action_type(self) -> None:
        manifest = self.lab.manifest
        prompt = Prompt(
            f"{self.heading}: type it",
            "Steps joined by |, as in: lowercase | stopwords | tfidf(min_df=2)",
            self.pipeline,
            partial(completion.complete, entries=completion.in_order(manifest)),
            check=lambda text: steps.check_whole(text, manifest),
            so_far=lambda text: check_pipeline(completion.closed(text), manifest),
            traces=self._tracing(str),
        )
        ask(self, self.lab, prompt, lambda text: self._set(text, len(parse_pipeline(text))))

    def action_join(self) -> None:
        self.action_add(joining=True)

    def action_add(self, joining: bool = False) -> None:
        """When `joining`, the step is a vectorizer that goes beside those that are there."""
        manifest = self.lab.manifest
        offered = (
            Suggestion(e.name, e.name, f"{phase(e):12} {e.summary}", completion.step_help(e))
            for e in completion.in_order(manifest)
            if phase(e) == "vectorizer" or not joining
        )

        def typed(text: str) -> list[Step]:
            first, *others = parse_pipeline(text)
            return [replace(first, joined=joining), *others]

        def made(text: str) -> str:
            pipeline = self.pipeline
            for step in typed(text):
                pipeline = steps.added(pipeline, step, manifest)
            return pipeline

        def add(text: str) -> None:
            step = typed(text)[-1]
            options = steps.entry_of(step, manifest).options
            needed = [o for o in options if o.default is None and o.name not in step.options]
            new = [*parse_pipeline(pipeline := made(text))]
            self._fill_in(pipeline, len(new) - 1 - new[::-1].index(step), needed)

        intro = "Choose a step, or type part of its name. It goes where its kind belongs."
        if joining:
            intro = "Choose a vectorizer. Its columns go beside those that the pipeline has."
        prompt = Prompt(
            f"{self.heading}: {'join a vectorizer' if joining else 'add a step'}",
            intro,
            suggest=among(offered),
            check=made,
            traces=self._tracing(made),
            choosing=True,
        )
        ask(self, self.lab, prompt, add)

    def _fill_in(self, pipeline: str, at: int, options: list[Option]) -> None:
        """Asks for each option in turn, and then takes the pipeline."""
        if not options:
            self._set(pipeline, at)
            return
        option, step = options[0], parse_pipeline(pipeline)[at]
        made = partial(steps.with_option, pipeline, at, option.name)
        values = (Suggestion(value, value) for value in completion.option_values(option))
        prompt = Prompt(
            f"{step.name}: {option.name}",
            completion.option_help(option),
            literal(step.options[option.name]) if option.name in step.options else "",
            among(values, "A list, such as [1, 2, 5], tries each value and keeps the best."),
            check=made if options[1:] else lambda t: check_pipeline(made(t), self.lab.manifest),
            so_far=lambda text: made(completion.closed(text)),
            traces=self._tracing(made),
            replacing=True,
        )
        ask(self, self.lab, prompt, lambda text: self._fill_in(made(text), at, options[1:]))

    def action_options(self) -> None:
        step = self.steps[self._at]
        options = {each.name: each for each in steps.entry_of(step, self.lab.manifest).options}
        if not options:
            raise TutorError(f"{step.name} has no options.")
        now = {name: literal(value) for name, value in step.options.items()}
        offered = (
            Suggestion(
                f"{name}={now.get(name, o.default)}", name, o.help, completion.option_help(o)
            )
            for name, o in options.items()
        )
        prompt = Prompt(
            f"{step.name}: options",
            "Choose the option to change.",
            suggest=among(offered),
            check=partial(steps.option_of, step, manifest=self.lab.manifest),
            choosing=True,
        )
        then = partial(self._fill_in, self.pipeline, self._at)
        ask(self, self.lab, prompt, lambda name: then([options[name.strip()]]))

    def action_remove(self) -> None:
        self._set(steps.removed(self.pipeline, self._at, self.lab.manifest), self._at)

    def action_move(self, by: int) -> None:
        self._set(steps.moved(self.pipeline, self._at, by, self.lab.manifest), self._at + by)
