"""The bench: the experiment's settings, a sentence through its steps, and all that can be run."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Literal

from textual.app import ComposeResult
from textual.containers import HorizontalGroup

from tutor.engine.client.searching import PipelineSearch
from tutor.engine.client.task import Task
from tutor.engine.model.search import Budget
from tutor.engine.model.studies import Study
from tutor.errors import TutorError
from tutor.lab import bench, files
from tutor.lab.history import HistoryEntry
from tutor.lab.lab import Lab, StudyPlan, Survey
from tutor.ui.advice import error_for_app
from tutor.ui.app.lab import editors, saving
from tutor.ui.app.lab.base import LiveScreen, back_on
from tutor.ui.app.lab.browser import BrowserScreen, show_mistakes
from tutor.ui.app.lab.history import HistoryScreen
from tutor.ui.app.lab.picker import pick_data, pick_new_file, preview_file
from tutor.ui.app.lab.pipeline import PipelineScreen
from tutor.ui.app.lab.probing import ask_for_probe
from tutor.ui.app.lab.run import RunScreen, SearchScreen
from tutor.ui.app.lab.trial import TrialScreen
from tutor.ui.app.lab.widgets import Filling, Traces
from tutor.ui.app.widgets.controls import KeyHints, Picklist, entry, key
from tutor.ui.app.widgets.text import Panel, Words, literal
from tutor.ui.render.figures.parts import arm_style
from tutor.ui.render.lab import recent_lines
from tutor.ui.render.text import (
    Line,
    Span,
    at_most,
    clip_line,
    line_cells,
    pad,
    paragraph,
    shown,
    stacked,
    wrap,
)

LABELS = 12
_MORE = [
    key("s", "sweep", "sweep", "vary an option or the training fraction, and see the curve"),
    key("a", "one('ablate')", "ablate", "leave out each step of a pipeline in turn"),
    key("o", "one('score')", "score one", "score one pipeline alone, and see each class"),
    key("p", "probe", "probe", "measure or draw something, such as a word's neighbours"),
    key("m", "mistakes", "mistakes", "the documents that a pipeline gets wrong, and why"),
    key("n", "label", "label new", "train a pipeline on all the data, and label a new file"),
    key("g", "classes", "classes", "keep, drop or merge classes"),
    key("v", "rank", "rank", "put many pipelines or models in order"),
    key("u", "tune", "tune", "bet a pipeline against a search for the best one"),
    key("c", "output('code')", "code", "the scikit-learn code for this: view, save, copy"),
    key("e", "output('results')", "export", "save the results as Markdown, CSV or JSON"),
    key("w", "output('question')", "write lesson", "save it as a question in a lesson file"),
]
_OUTPUTS = {
    "code": saving.show_code,
    "results": saving.export_results,
    "question": saving.save_question,
}


def _more_keys(width: int) -> list[Line]:
    """Up to two more rows of keys, since the footer cannot hold them all."""
    rows: list[Line] = [[]]
    for each in _MORE:
        hint = [Span(each.key, "key"), Span(f" {each.description}  ")]
        if len(rows) == 1 and line_cells([*rows[0], *hint]) > width:
            rows.append([])
        rows[-1] += hint
    return [clip_line(row, width) for row in rows]


def _setting_lines(name: str, text: str, facts: str, width: int) -> list[Line]:
    title = pad(bench.title(name), LABELS)
    if (index := bench.arm_index(name)) is not None:
        style = arm_style(index)
        return at_most(wrap([Span(shown(text), style)], width, [Span(title, style)]), 3, width)
    line = [Span(title, "strong"), Span(shown(text))]
    if facts:
        line.append(Span(f"  {shown(facts)}", "faint"))
    return [clip_line(line, width)]


def _about_lines(name: str, survey: Survey | None, width: int, height: int) -> list[Line]:
    about = paragraph(bench.HELP.get(name, bench.HELP["b"]), width)
    if name in ("data", "sample", "sentence"):
        listed = [[Span(shown(text), "faint")] for text in (survey.sentences if survey else ())]
    else:
        listed = [
            [Span(each.label, "code"), Span(f"  {each.summary}", "faint")]
            for each in bench.choices(name)
        ]
    return stacked(about, [clip_line(line, width) for line in listed])[:height]


class _Settings(Picklist):
    BINDINGS = [
        key("enter,right", "select", "change", "change the selected setting", cap="enter"),
        key("tab", "cursor_down"),
        key("shift+tab", "cursor_up"),
    ]


class _SettingsPanel(Panel):
    def on_resize(self) -> None:
        """Settings come and go, and the box beside them ends on the same row."""
        self.screen.query_one("#explanation").styles.height = self.outer_size.height


class LabScreen(LiveScreen):
    """Owns its lab, and closes it on leaving."""

    BINDINGS = [
        key("r", "run", "run", "compare: predict if you like, then see"),
        key("t", "try", "try a sentence", "type a text, and watch each model label it"),
        key("b", "browse", "browse", "search the documents and each vocabulary"),
        key("h", "history", "history", "earlier runs, to load or run again"),
        *(key(each.key, each.action, help=each.tooltip) for each in _MORE),
        key("x,delete", "clear", help="remove this pipeline, or first its own settings"),
        key("escape", "app.leave", "leave", "go back to where you were"),
    ]

    def __init__(self, lab: Lab, *, previewing: bool = False) -> None:
        super().__init__(lab, "Lab: ask your own question")
        self._previewing = previewing
        self._list, self._traces = _Settings(), Traces()
        self._settings = _SettingsPanel("Experiment", self._list, id="settings")
        self._about, self._recent, self._problem = Filling(), Filling(), Words()
        self._listed: list[tuple[str, str, str]] = []
        self._survey: Task[Survey] | None = None

    def body(self) -> ComposeResult:
        yield HorizontalGroup(self._settings, Panel("About", self._about, id="explanation"))
        yield self._problem
        yield self._traces
        yield Panel("Latest runs", self._recent, id="recent")
        yield KeyHints(_more_keys, id="more-keys")

    def on_mount(self) -> None:
        """A file given on the command line is previewed, so that doubt is settled at once."""
        data = self.lab.experiment.data
        if self._previewing and data.name and files.is_file(data, self.lab.manifest):
            back_on(self, partial(preview_file, self, self.lab, data))

    def on_screen_resume(self) -> None:
        self._recent.fill(lambda *size: recent_lines(self.lab.history.entries(), *size))

    def on_unmount(self) -> None:
        self.tutor.bench = self.lab.experiment
        self.lab.close()

    @property
    def _selected(self) -> str:
        return self._listed[self._list.highlighted or 0][0] if self._listed else "data"

    def _surveyed(self) -> tuple[Survey | None, str]:
        """What the data holds, or what is wrong with it; neither while it is being read."""
        self._survey = work = self.lab.survey()
        if not work.done:
            return None, ""
        try:
            return work.result(), ""
        except TutorError as error:
            return None, f"{error_for_app(error)} Press enter on Data to choose again."
        except CancelledError:
            return None, "Reading the data was stopped."

    def awaited(self) -> list[Task[object]]:
        return [*super().awaited(), *filter(None, [self._survey])]

    def draw(self) -> None:
        lab, (survey, problem) = self.lab, self._surveyed()
        facts = {"data": survey.text if survey else "" if problem else "reading ..."}
        listed = [
            (name, bench.text_of(lab.experiment, name), facts.get(name, ""))
            for name in bench.setting_names(lab.experiment)
        ]
        listed.append(("sentence", lab.sentence, ""))
        if listed != self._listed:
            at, self._listed = self._list.highlighted or 0, listed
            self._list.fill(entry(partial(_setting_lines, *each)) for each in listed)
            self._list.highlighted = min(at, len(listed) - 1)
        brief = bench.BRIEFS.get(self._selected, bench.BRIEFS["b"])
        self._settings.border_subtitle = None if self.is_wide else literal(brief, "faint")
        self._about.fill(partial(_about_lines, self._selected, survey))
        self._problem.say(problem, "problem")
        self._traces.show(lab.traces(), "The sentence, step by step")

    def on_option_list_option_highlighted(self) -> None:
        self.update()

    def on_option_list_option_selected(self) -> None:
        lab, name = self.lab, self._selected
        if (index := bench.arm_index(name)) is not None:
            if index >= len(lab.experiment.arms):
                lab.set(name, lab.experiment.arms[0].pipeline)
            self.app.push_screen(PipelineScreen(lab, index))
        elif name == "data":
            pick_data(self, lab)
        elif name == "classes":
            editors.edit_classes(self, lab)
        elif name == "positive":
            self._with_survey(lambda survey: editors.edit_setting(self, lab, name, survey.classes))
        elif name == "sentence":
            editors.edit_sentence(self, lab, self._surveyed()[0])
        else:
            editors.edit_setting(self, lab, name)

    def _with_survey(self, then: Callable[[Survey], object]) -> None:
        self.lab.refresh()
        self.wait_for(self.lab.survey(), then, "Reading the data")

    def _with_study(self, plan: StudyPlan, then: Callable[[Study], object]) -> None:
        self._with_survey(lambda survey: then(self.lab.study(plan, survey)))

    def _run(self, plan: StudyPlan, warnings: Sequence[str] = ()) -> None:
        def play(study: Study) -> None:
            screen = RunScreen(self.lab, self.lab.run(study))
            screen.warn(*warnings)
            self.app.push_screen(screen)

        self._with_study(plan, play)

    def action_run(self) -> None:
        self._run(StudyPlan())

    def action_sweep(self) -> None:
        self._with_survey(lambda survey: editors.plan_sweep(self, self.lab, survey, self._run))

    def action_rank(self) -> None:
        self._with_survey(lambda survey: editors.plan_ranking(self, self.lab, survey, self._run))

    def action_tune(self) -> None:
        def test(search: PipelineSearch) -> None:
            with self.guarded(), suppress(CancelledError):
                self._run(StudyPlan(made=search.study()))

        def start(bet: int, budget: Budget) -> None:
            search = self.lab.search(bet, budget)
            self.app.push_screen(SearchScreen(search, partial(test, search)))

        self._with_survey(lambda _: editors.plan_search(self, self.lab, start))

    def action_one(self, kind: Literal["ablate", "score"]) -> None:
        heading = "Ablation" if kind == "ablate" else "Score one pipeline"
        editors.choose_arm(self, self.lab, heading, lambda arm: self._run(StudyPlan(kind, arm)))

    def action_output(self, what: str) -> None:
        self._with_study(StudyPlan(), partial(_OUTPUTS[what], self, self.lab))

    def action_mistakes(self) -> None:
        editors.choose_arm(self, self.lab, "Mistakes", partial(show_mistakes, self, self.lab))

    def action_label(self) -> None:
        def choose_file(arm: int) -> None:
            study = self.lab.alone(arm)
            pick_new_file(self, self.lab, partial(saving.save_labels, self, self.lab, study))

        editors.choose_arm(self, self.lab, "Label a new file", choose_file)

    def action_classes(self) -> None:
        editors.edit_classes(self, self.lab)

    def action_try(self) -> None:
        self.lab.refresh()
        self.app.push_screen(TrialScreen(self.lab, self.lab.sentence))

    def action_probe(self) -> None:
        ask_for_probe(self, self.lab)

    def action_browse(self) -> None:
        self.app.push_screen(BrowserScreen(self.lab))

    def action_history(self) -> None:
        def take(chosen: HistoryEntry, rerun: bool) -> None:
            plan, warnings = self.lab.load(chosen)
            if rerun:
                self._run(plan, warnings)
            else:
                self.warn(*warnings)

        self.app.push_screen(
            HistoryScreen(self.lab, lambda *taken: back_on(self, partial(take, *taken)))
        )

    def action_clear(self) -> None:
        index = bench.arm_index(self._selected)
        if index is not None and index < len(self.lab.experiment.arms):
            self.lab.experiment = bench.cleared(self.lab.experiment, index)
            self.update()
