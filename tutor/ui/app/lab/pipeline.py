"""Edits one pipeline: a step at a time from lists, or typed with completion."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tutor.engine.model.manifest import Option
from tutor.engine.model.pipeline import check_pipeline, phase
from tutor.engine.model.records import Arm, arm_name
from tutor.engine.model.syntax import Step, literal, parse_pipeline
from tutor.errors import TutorError
from tutor.lab import completion, steps
from tutor.lab.completion import Suggestion
from tutor.lab.lab import Lab
from tutor.lab.tracing import Trace
from tutor.ui.app.lab.base import LabFrame
from tutor.ui.app.lab.prompt import Prompt, among, ask
from tutor.ui.app.lab.trace import at_most, trace_lines, trace_problem
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.text import Line, Span, cells, clip_line, pad, paragraph, shown, stacked

ADD = "+ add a step"


def _listed(step: Step) -> str:
    return f"  + {step}" if step.joined else str(step)


class StepsView(View):
    def __init__(self, screen: "PipelineScreen") -> None:
        self._screen, self._top = screen, 0
        self.menu = Menu(0)
        self.select(len(screen.steps))

    def select(self, index: int) -> None:
        size = len(self._screen.steps) + 1
        self.menu = Menu(size, min(index, size - 1))

    def press(self, key: str) -> bool:
        return self.menu.press(key)

    def click(self, row: int) -> None:
        if (index := self.menu.at(row - self._top)) is not None:
            self.select(index)
            self._screen.press("enter")

    def layout(self, width: int, height: int) -> Layout:
        screen, lab = self._screen, self._screen.lab
        names = [*(shown(_listed(step)) for step in screen.steps), ADD]
        entries = [steps.entry_of(step, lab.manifest) for step in screen.steps]
        room = min(width * 3 // 5, max(map(cells, names)))
        summaries = [*(shown(entry.summary) for entry in entries), ""]
        listed = self.menu.layout(
            [
                [clip_line([Span(pad(name, room), "code"), Span(f"  {text}", "faint")], width - 2)]
                for name, text in zip(names, summaries, strict=True)
            ]
        )
        traces = lab.traces()
        about = [*map(completion.step_help, entries), "Pick from every step that there is."]
        problem = paragraph(trace_problem(traces), width, "problem")
        rows = max(3, height // 5)
        text = at_most(problem or paragraph(about[self.menu.selected or 0], width), rows, width)
        sentence = [Span("Sentence: ", "faint"), Span(shown(lab.sentence))]
        lines: list[Line] = stacked(listed.lines, text + [[]] * (rows - len(text)))
        traced = trace_lines(traces, width, height - len(lines) - 2)
        return Layout([*lines, [], clip_line(sentence, width), *traced], listed.focus)


class PipelineScreen(LabFrame):
    """Every edit goes straight to the bench, and can be undone."""

    def __init__(self, lab: Lab, index: int) -> None:
        super().__init__(lab, f"Pipeline {arm_name(index).upper()}")
        self._index = index
        self._earlier: list[Arm] = []
        self.view = self._list = StepsView(self)

    @property
    def pipeline(self) -> str:
        return self.lab.experiment.arms[self._index].pipeline

    @property
    def steps(self) -> tuple[Step, ...]:
        return parse_pipeline(self.pipeline)

    @property
    def _at(self) -> int:
        return self._list.menu.selected or 0

    def _with(self, arm: Arm) -> tuple[Arm, ...]:
        arms = self.lab.experiment.arms
        return (*arms[: self._index], arm, *arms[self._index + 1 :])

    def _set(self, pipeline: str, at: int) -> None:
        before = self.lab.experiment.arms[self._index]
        self.lab.set(arm_name(self._index), pipeline)
        self._earlier.append(before)
        self._list.select(at)

    def _undo(self) -> None:
        self.lab.experiment = replace(self.lab.experiment, arms=self._with(self._earlier.pop()))
        self._list.select(self._at)

    def _tracing(self, make: Callable[[str], str]) -> Callable[[str], list[Trace]]:
        """Traces the pipeline that the typed text would make."""

        def traces(text: str) -> list[Trace]:
            pipeline = self.pipeline
            with suppress(TutorError):
                pipeline = make(text)
            return self.lab.traces(replace(self.lab.experiment, arms=self._with(Arm(pipeline))))

        return traces

    def _type(self) -> None:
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

    def _add(self, joining: bool = False) -> None:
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
            verb="add",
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

    def _options(self) -> None:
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
            verb="change",
        )
        then = partial(self._fill_in, self.pipeline, self._at)
        ask(self, self.lab, prompt, lambda name: then([options[name.strip()]]))

    def _remove(self) -> None:
        self._set(steps.removed(self.pipeline, self._at, self.lab.manifest), self._at)

    def _move(self, by: int) -> None:
        self._set(steps.moved(self.pipeline, self._at, by, self.lab.manifest), self._at + by)

    def own_keys(self) -> list[Key]:
        add = "pick a step from a list, with its help"
        keys = [Key("enter a +", "add a step", self._add, add)]
        if self._at < len(self.steps):
            keys = [
                Key("enter", "options", self._options, "change this step's options"),
                Key("a +", "add", self._add, add),
                Key("x delete backspace", "remove", self._remove, "take this step out"),
                Key("[ shift+up", "earlier", partial(self._move, -1), "move this step up"),
                Key("] shift+down", "later", partial(self._move, 1), "move this step down"),
            ]
            if phase(steps.entry_of(self.steps[self._at], self.lab.manifest)) == "vectorizer":
                join = "join another vectorizer to this one, with +"
                keys.insert(2, Key("w", "with", partial(self._add, joining=True), join))
        keys.append(Key("t", "type it", self._type, "type the whole pipeline, with completion"))
        if self._earlier:
            keys.append(Key("u", "undo", self._undo, "take back the last change"))
        return [*keys, Key("escape left", "done", self.close, "go back; the changes stay")]
