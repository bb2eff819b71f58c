"""The bench: the experiment's settings, a sentence through its steps, and all that can be run."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import partial

from msgspec.structs import replace

from tutor.engine.model.studies import Study
from tutor.errors import TutorError
from tutor.lab import bench, files
from tutor.lab.history import HistoryEntry
from tutor.lab.lab import Lab, StudyPlan, Survey
from tutor.ui.app.lab import editors
from tutor.ui.app.lab.base import LabFrame, aside
from tutor.ui.app.lab.browser import BrowserScreen
from tutor.ui.app.lab.history import HistoryScreen
from tutor.ui.app.lab.picker import pick_data, preview_file
from tutor.ui.app.lab.pipeline import PipelineScreen
from tutor.ui.app.lab.run import RunScreen
from tutor.ui.app.lab.saving import output_keys
from tutor.ui.app.lab.trace import at_most, trace_lines, trace_problem
from tutor.ui.app.views.base import Key, Layout, View
from tutor.ui.app.views.menu import Menu
from tutor.ui.render.text import Line, Span, clip, line_cells, pad, pad_line, paragraph, shown, wrap

LABELS = 12
WIDE = 112
"""From this width on, each setting has its help beside it."""


class BenchView(View):
    def __init__(self, screen: "LabScreen") -> None:
        self._screen, self._lab = screen, screen.lab
        self._menu = Menu(len(self._names), 0)

    @property
    def _names(self) -> list[str]:
        return [*bench.setting_names(self._lab.experiment), "sentence"]

    @property
    def selected(self) -> str:
        self._menu.size = len(self._names)
        return self._names[min(self._menu.selected or 0, self._menu.size - 1)]

    def press(self, key: str) -> bool:
        return self._menu.press({"tab": "down", "shift+tab": "up"}.get(key, key))

    def click(self, row: int) -> None:
        if (index := self._menu.at(row)) is not None:
            self._menu.selected = index
            self._screen.press("enter")

    def _entry(self, name: str, width: int, facts: str) -> list[Line]:
        lab, is_arm = self._lab, len(name) == 1
        label = Span(pad(bench.title(name), LABELS), "strong")
        text = shown(lab.sentence if name == "sentence" else bench.text_of(lab.experiment, name))
        if is_arm:
            return at_most(wrap([Span(text, "code")], width, [label]), 3, width)
        line = [label, Span(clip(text, width - LABELS))]
        if name == "data":
            line.append(Span(clip(f"  {shown(facts)}", width - line_cells(line)), "faint"))
        return [line]

    def layout(self, width: int, height: int) -> Layout:
        selected, (survey, problem) = self.selected, self._screen.surveyed()
        facts = survey.text if survey else "" if problem else "reading ..."
        wide = width >= WIDE
        room = width - 2 - 48 * wide
        entries = [self._entry(name, room, facts) for name in self._names]
        listed = self._menu.layout(entries)
        lines, traces = [*listed.lines], self._lab.traces()
        row = 0
        for name, entry in zip(self._names, entries, strict=True) if wide else ():
            about = Span(clip(bench.BRIEFS.get(name, ""), 46), "faint")
            lines[row], row = [*pad_line(lines[row], room + 4), about], row + len(entry)
        problem = problem or trace_problem(traces)
        about_it = problem or bench.HELP.get(selected, bench.HELP["b"])
        foot = at_most(paragraph(about_it, width, "problem" if problem else "faint"), 3, width)
        traced = trace_lines(traces, width - 2, height - len(lines) - len(foot) - 1)
        lines += [[], *([Span("  "), *line] for line in traced)]
        lines += [[]] * (height - len(lines) - len(foot))
        return Layout(lines, listed.focus, foot)


class LabScreen(LabFrame):
    """Owns its lab, and closes it on leaving."""

    def __init__(self, lab: Lab, *, previewing: bool = False) -> None:
        super().__init__(lab, "Lab: ask your own question")
        self._previewing = previewing
        self.view = self._bench = BenchView(self)

    def on_unmount(self) -> None:
        self.tutor.bench = self.lab.experiment
        self.lab.close()

    def surveyed(self) -> tuple[Survey | None, str]:
        """What the data holds, or what is wrong with it; neither while it is being read."""
        work = self.lab.survey()
        if not work.ready.done():
            self.watch_for(work)
            return None, ""
        try:
            return work.result(), ""
        except TutorError as error:
            return None, f"{error} Press enter on Data to choose again."
        except CancelledError:
            return None, "Reading the data was stopped."

    def _with_survey(self, then: Callable[[Survey], object]) -> None:
        self.lab.refresh()
        aside(self, self.lab.survey(), then)

    def _with_study(self, plan: StudyPlan, then: Callable[[Study], object]) -> None:
        self._with_survey(lambda survey: then(self.lab.study(plan, survey)))

    def _run(self, plan: StudyPlan, warnings: Sequence[str] = ()) -> None:
        def play(study: Study) -> None:
            screen = RunScreen(self.lab, self.lab.run(study))
            screen.notices += warnings
            self.app.push_screen(screen)

        self._with_study(plan, play)

    def _change(self) -> None:
        lab, name = self.lab, self._bench.selected
        if (index := bench.arm_index(name)) is not None:
            if index >= len(lab.experiment.arms):
                lab.set(name, lab.experiment.arms[0].pipeline)
            self.app.push_screen(PipelineScreen(lab, index))
        elif name == "data":
            pick_data(self, lab)
        elif name == "sentence":
            editors.edit_sentence(self, self.surveyed()[0])
        else:
            editors.edit_setting(self, name)

    def on_mount(self) -> None:
        """A file given on the command line is previewed, so that doubt is settled at once."""
        data = self.lab.experiment.data
        if self._previewing and data.name and files.is_file(data, self.lab.manifest):
            self.act(partial(preview_file, self, self.lab, data))

    def _clear(self, index: int) -> None:
        self.lab.experiment = bench.cleared(self.lab.experiment, index)

    def _take(self, entry: HistoryEntry, rerun: bool) -> None:
        plan, warnings = self.lab.load(entry)
        if rerun:
            self._run(plan, warnings)
        else:
            self.notices += warnings

    def _one(self, heading: str, plan: StudyPlan) -> None:
        editors.choose_arm(self, heading, lambda arm: self._run(replace(plan, arm=arm)))

    def own_keys(self) -> list[Key]:
        lab, push = self.lab, self.app.push_screen
        sweep = partial(self._with_survey, lambda found: editors.plan_sweep(self, found, self._run))
        ablate = partial(self._one, "Ablation", StudyPlan("ablate"))
        score = partial(self._one, "Score one pipeline", StudyPlan("score"))
        history = partial(HistoryScreen, lab, lambda *taken: self.act(partial(self._take, *taken)))

        def label_text() -> None:
            push(editors.LabelScreen(lab))

        keys = [
            Key("enter right", "change", self._change, "change the selected setting"),
            Key("up down", "", None, "choose a setting"),
            Key(
                "r",
                "run",
                partial(self._run, StudyPlan()),
                "compare: predict if you like, then see",
            ),
            Key("s", "sweep", sweep, "vary an option or the training fraction, and see the curve"),
            Key("a", "ablate", ablate, "leave out each step of a pipeline in turn"),
            Key("o", "score one", score, "score one pipeline alone, and see its mistakes"),
            Key("t", "label a text", label_text, "have each model label your text, and see why"),
            Key("b", "browse", lambda: push(BrowserScreen(lab)), "search documents and vocabulary"),
            Key("h", "history", lambda: push(history()), "earlier runs, to load or run again"),
            *output_keys(self, lab, partial(self._with_study, StudyPlan())),
        ]
        index, arms = bench.arm_index(self._bench.selected), lab.experiment.arms
        if index is not None and index < len(arms):
            what = "this pipeline's own settings" if arms[index].changes else "this pipeline"
            label = "drop" * bool(arms[index].changes)
            keys.append(Key("x delete", label, partial(self._clear, index), f"remove {what}"))
        return [*keys, Key("escape", "leave", self.close, "go back to where you were")]
