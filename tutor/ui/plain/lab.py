"""The lab as a dialogue: a line sets one thing, or runs one."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tutor.course.pages import STOPPED, Reveal
from tutor.data.reading.table import NONE
from tutor.engine.export import program
from tutor.engine.model.figures import Lines
from tutor.engine.model.records import READING, Data, Experiment
from tutor.engine.model.search import Budget, parse_budget
from tutor.engine.model.studies import Study, parse_values
from tutor.engine.model.syntax import split_pipelines
from tutor.errors import TutorError, UnknownNameError, system_errors_explained
from tutor.files import ExistsError
from tutor.lab import bench, files, outputs, probing, tracing
from tutor.lab.lab import Lab, StudyPlan
from tutor.lab.run import study_of
from tutor.lab.search import Search, found_in
from tutor.safe import printable
from tutor.ui.advice import IN_PLAIN, error_for_plain, note_for_plain
from tutor.ui.plain.dialogue import Dialogue
from tutor.ui.plain.sentence import say_nearest, say_reasoning, try_queries, try_sentences
from tutor.ui.plain.session import Detours, play
from tutor.ui.render.figures.mistakes import mistake_figure, summary_of
from tutor.ui.render.lab import (
    account_of,
    count_text,
    table_lines,
    title_of,
    warning_of,
)
from tutor.ui.render.pages import step_lines

ROWS, MISTAKES = 20, 4
COMMANDS = {
    "data NAME": "use a dataset, a file or a folder",
    "text-column NAME": "the file's column of texts; label-column does the same for the labels",
    "table NAME": "the file's sheet, zip member or JSON key; test-table is for the test data",
    "encoding NAME": "the file's encoding, such as cp1250",
    "keep NAME": "keep a copy of the file under a name",
    "a PIPELINE": "set A. Others are b, sample, model, split, test-data, metric, fit-on and seed",
    "classes RULES": "keep, drop or merge classes, as in: classes low=1,2; high=4,5",
    "group-column NAME": "a column such as the author: no split puts one group on both sides",
    "positive CLASS": "the class that the metric f1 is about",
    "duplicates keep": "use every copy of a text; duplicates drop uses one of each",
    "show": "list the settings",
    "steps": "list what a pipeline can be made of",
    "trace TEXT": "follow a text through the steps",
    "run": "compare the pipelines; predict, or type skip",
    "score A": "score one pipeline alone",
    "ablate A": "leave out each of its steps in turn",
    "sweep OPTION VALUES": "as in: sweep min_df 1, 2, 5; without either, the training fraction",
    "rank OTHERS": "rank your pipelines with others, or by model, as in: rank tfidf, svm",
    "tune A BUDGET": "bet a pipeline against a search, as in: tune b 30 seconds, or 40 candidates",
    "try TEXT": "label a text, and show how each word pulls; alone, it asks for one after another",
    "probe PROBE": f"measure or draw something, as in: probe {probing.EXAMPLE}",
    "probes WORD": "list the probes, or those that hold the word",
    "nearest TEXT": "list the documents whose rows are nearest to that of a text",
    "documents WORDS": "search the documents",
    "vocabulary A TEXT": "search a pipeline's features",
    "mistakes A WORDS": "the documents that a pipeline gets wrong, the surest first",
    "more": "the next page of documents, features or mistakes",
    "save-mistakes FILE": "save the mistakes that were last listed, as .csv or .jsonl",
    "label-file A FILE": "train a pipeline on all the data, and label a new file",
    "history": "list earlier runs; then load NUMBER or rerun NUMBER",
    "code": "print the few lines of scikit-learn for the latest run",
    "program": "print its full program; program FILE saves it",
    "export FILE": "save its results as .md, .csv or .json",
    "report FOLDER": "save the results, the program and a Markdown report together",
    "question FILE": "save it as a question in a lesson file",
    "back": "leave the lab",
}


def _say_code(talk: Dialogue, lab: Lab, study: Study, in_full: bool) -> None:
    write = program.printed if in_full else program.snippet
    found = talk.outcome(lab.engine.start(lambda engine: write(engine, study)))
    print(printable(found.source, newlines=True))
    if not in_full:
        talk.say(f"{found.given} Type program for the full program, which also reads the data.")


def say_code(talk: Dialogue, reveal: Reveal, in_full: bool) -> None:
    assert reveal.experiment
    with Lab(talk.course, reveal.experiment, IN_PLAIN) as lab, suppress(CancelledError):
        _say_code(talk, lab, study_of(reveal, lab.experiment), in_full)


def try_reveal(talk: Dialogue, reveal: Reveal) -> None:
    assert reveal.experiment
    with Lab(talk.course, reveal.experiment, IN_PLAIN) as lab:
        if reveal.query:
            try_queries(talk, lab)
        else:
            try_sentences(talk, lab, first_split=reveal.scored)


class PlainLab:
    def __init__(self, talk: Dialogue, lab: Lab) -> None:
        self._talk, self._lab = talk, lab
        self._latest = lab.experiment, StudyPlan()
        self._search: tuple[Search, int] = Search(), 0
        self._commands: dict[str, Callable[[str], object]] = {
            "show": self._show,
            "steps": lambda _: talk.write(step_lines(lab.manifest, talk.width)),
            **{field: partial(self._set_reading, field) for field in READING},
            "test_table": self._test_table,
            "keep": self._keep,
            "trace": self._trace,
            "run": lambda _: self._run(StudyPlan()),
            "score": lambda arm: self._run(StudyPlan("score", self._arm(arm))),
            "ablate": lambda arm: self._run(StudyPlan("ablate", self._arm(arm))),
            "sweep": self._sweep,
            "rank": self._rank,
            "tune": self._tune,
            "try": self._try,
            "label": lambda text: self._try(text or self._sentence()),
            "probe": self._probe,
            "probes": self._list_probes,
            "nearest": lambda text: say_nearest(talk, lab, text or self._sentence()),
            "documents": lambda words: self._find(Search(query=words), 0),
            "vocabulary": partial(self._search_arm, of_mistakes=False),
            "mistakes": partial(self._search_arm, of_mistakes=True),
            "save_mistakes": self._save_mistakes,
            "label_file": self._label_file,
            "report": partial(self._write, outputs.save_report),
            "more": lambda _: self._find(*self._search),
            "history": self._history,
            "load": self._load,
            "rerun": lambda number: self._run(self._load(number)),
            "code": partial(self._code, False),
            "program": partial(self._code, True),
            "export": partial(self._write, outputs.save_results),
            "question": partial(self._write, outputs.save_lesson),
        }

    def talk(self) -> None:
        """Returns on `back`; raises `Leaving` on `quit` or at the end of the input."""
        self._show()
        prompt = "Type a setting and its value, as in: b lowercase | tfidf. Or run, code or help."
        while (line := self._talk.ask(prompt, COMMANDS)).lower() != "back":
            if not line:
                self._talk.refuse("")  # It says nothing, but endless empty lines must stop.
                continue
            word, _, rest = line.partition(" ")
            try:
                with system_errors_explained():
                    self._obey(word.lower().replace("-", "_"), rest.strip())
            except TutorError as error:
                self._talk.refuse(error_for_plain(error))
            except CancelledError:
                self._talk.say(STOPPED)
            else:
                self._talk.turn_page()

    def _obey(self, word: str, rest: str) -> None:
        self._lab.refresh()
        settings = bench.changeable(self._lab.experiment)
        if word in self._commands:
            self._commands[word](rest)
        elif word in settings:
            self._lab.set(word, rest)
            self._show()
        else:
            raise UnknownNameError("command", word, [*self._commands, *settings, "back"])

    def _show(self, _: str = "") -> None:
        experiment = self._lab.experiment
        names = bench.setting_names(experiment)
        self._talk.figures([Lines(tuple((n, bench.text_of(experiment, n)) for n in names))])
        try:
            survey = self._talk.outcome(self._lab.survey())
        except TutorError as error:
            self._talk.say(error_for_plain(error))
        else:
            self._talk.notes(
                [f"The data has {survey.text}.", *map(note_for_plain, survey.notes)], ""
            )

    def _set_reading(self, field: str, value: str) -> None:
        self._lab.use(replace(self._lab.experiment.data, **{field: value or None}))
        if (test := self._lab.experiment.test_data) and field not in ("table", "group_column"):
            self._lab.use(replace(test, **{field: value or None}), "test_data")
        self._show()

    def _test_table(self, name: str) -> None:
        if (test := self._lab.experiment.test_data) is None:
            raise TutorError("There is no test data yet. Give it first, as in: test-data FILE")
        self._lab.use(replace(test, table=name or None), "test_data")
        self._show()

    def _keep(self, name: str) -> None:
        self._lab.use(files.kept_as(name, self._lab.experiment.data, self._lab.manifest))
        self._talk.say(f"Kept as '{name}'.")

    def _sentence(self) -> str:
        """Waits for the data, which the sentence may come from."""
        with suppress(TutorError):
            self._talk.outcome(self._lab.survey())
        return self._lab.sentence

    def _trace(self, text: str) -> None:
        lab = self._lab
        if text:
            lab.sentence = text
        sentence = text or self._sentence()
        for name, arm in zip(bench.arm_names(lab.experiment), lab.experiment.arms, strict=True):
            job = tracing.trace_job(lab.experiment, arm.pipeline, sentence, lab.manifest)
            [figure] = self._talk.outcome(lab.live.start(job)).answers.values()
            assert isinstance(figure, Lines)
            self._talk.figures([replace(figure, title=name.upper())])

    def _arm(self, text: str) -> int:
        names = bench.arm_names(self._lab.experiment)
        if (name := text.lower() or "a") not in names:
            raise UnknownNameError("pipeline", text, names)
        return names.index(name)

    def _study(self, plan: StudyPlan | None = None) -> Study:
        """The study to run. With no plan it is the latest run's, if the bench is unchanged."""
        experiment, latest = self._latest
        plan = plan or (latest if experiment == self._lab.experiment else StudyPlan())
        return self._lab.study(plan, self._talk.outcome(self._lab.survey()))

    def _run(self, plan: StudyPlan) -> None:
        with self._lab.run(self._study(plan)) as run:
            self._latest = self._lab.experiment, plan
            play(self._talk, run, Detours(say_code, try_reveal))

    def _sweep(self, text: str) -> None:
        over, _, values = text.partition(" ")
        self._run(StudyPlan("sweep", 0, over or "train", parse_values(values) if values else ()))

    def _rank(self, text: str) -> None:
        self._run(StudyPlan("rank", entrants=tuple(split_pipelines(text)) if text else ()))

    def _tune(self, text: str) -> None:
        first, _, rest = text.partition(" ")
        bet, rest = (first, rest) if first.isalpha() else ("", text)
        budget = parse_budget(rest) if rest else Budget()
        arms = self._lab.experiment.arms
        if not bet and len(arms) > 1:
            names = " or ".join(bench.arm_names(self._lab.experiment)).upper()
            bet = self._talk.ask(f"Which pipeline do you bet against the search? Type {names}.")
        search = self._lab.search(self._arm(bet), budget)
        search.follow(self._talk.say)
        self._run(StudyPlan(made=search.study()))

    def _try(self, text: str) -> None:
        if text:
            say_reasoning(self._talk, self._lab, text)
        else:
            try_sentences(self._talk, self._lab)

    def _probe(self, text: str) -> None:
        if not text:
            raise TutorError(
                f"Name one, as in: probe {probing.EXAMPLE}. To list them, type probes."
            )
        figure, notes = self._talk.outcome(probing.ask_probe(self._lab, text))
        self._talk.figures([figure])
        self._talk.notes(map(note_for_plain, notes))

    def _list_probes(self, word: str) -> None:
        found = probing.complete_probe(self._lab, word).suggestions
        if not word:
            names = ", ".join(each.label for each in found)
            self._talk.say(f"{names}. To read about one, type probes and its name.")
        elif found:
            about = ((each.text + each.after, each.help.replace("\n", " ")) for each in found)
            self._talk.figures([Lines(tuple(about))])
        else:
            self._talk.say(f"No probe holds '{word}'. To list them all, type probes.")

    def _search_arm(self, text: str, *, of_mistakes: bool) -> None:
        arm, _, query = text.partition(" ")
        name = bench.arm_names(self._lab.experiment)[self._arm(arm)]
        self._find(Search(name, query=query, of_mistakes=of_mistakes), 0)

    def _say_mistakes(self, search: Search, start: int) -> None:
        job = search.job(self._lab.experiment, start, MISTAKES)
        page = found_in(self._talk.outcome(self._lab.engine.submit(job))).mistakes
        assert page
        self._search = search, start + MISTAKES
        self._talk.figures([*map(mistake_figure, page.mistakes)])
        more = " Type more for the next." if page.found > start + MISTAKES else ""
        self._talk.say(summary_of(page) + more)

    def _save_mistakes(self, path: str) -> None:
        search = self._search[0] if self._search[0].of_mistakes else Search("a")
        study = self._lab.alone(self._arm(search.arm))
        self._write(partial(outputs.save_mistakes, search.query), path, study=study)

    def _label_file(self, text: str) -> None:
        arm, _, name = text.partition(" ")
        if not name:
            raise TutorError("Name a pipeline and a file, as in: label-file a new.csv")
        study, new = self._lab.alone(self._arm(arm)), Data(name.strip(), is_new=True)
        preview = self._talk.outcome(self._lab.preview(replace(new, label_column=NONE)))
        if preview.text_in_doubt:
            columns = ", ".join(preview.text_columns)
            new = replace(new, text_column=self._talk.ask(f"Which column is the text: {columns}?"))
        path = self._talk.ask("Name the file for the labels, such as labels.csv.")
        self._write(partial(outputs.save_labels, new), path, study=study)

    def _find(self, search: Search, start: int) -> None:
        if search.of_mistakes:
            self._arm(search.arm)  # It may have left the bench.
            self._say_mistakes(search, start)
            return
        work = self._lab.live.start(search.job(self._lab.experiment, start, ROWS))
        found = found_in(self._talk.outcome(work))
        self._search = search, start + ROWS
        self._talk.write(table_lines(found, search.is_vocabulary, self._talk.width))
        more = " Type more for the next." if found.found > start + ROWS else ""
        self._talk.say(f"Found {count_text(found, search.is_vocabulary)}.{more}")

    def _history(self, _: str) -> None:
        entries = self._lab.history.entries()[::-1]
        self._talk.notes(self._lab.history.take_notices(), "Notice: ")
        for number, entry in [*enumerate(entries, 1)][-ROWS:]:
            account = account_of(entry, self._lab.manifest)
            self._talk.figures([replace(account, title=f"{number}. {title_of(entry)}")])
            if warning := warning_of(entry, entries[-1]):
                self._talk.say(f"Do not compare it with the latest run: it used {warning}.")
        self._talk.say("Type load or rerun, and a number." if entries else "Nothing has been run.")

    def _load(self, number: str) -> StudyPlan:
        entries = {str(n): each for n, each in enumerate(self._lab.history.entries()[::-1], 1)}
        if number not in entries:
            raise TutorError("Give the number of a run. Type history to list them.")
        plan, warnings = self._lab.load(entries[number])
        self._talk.notes(warnings, "Notice: ")
        self._show()
        return plan

    def _code(self, in_full: bool, path: str) -> None:
        if path:
            self._write(outputs.save_code, path)
        else:
            _say_code(self._talk, self._lab, self._study(), in_full)

    def _write(
        self,
        write: outputs.StudyWriter,
        text: str,
        overwrite: bool = False,
        study: Study | None = None,
    ) -> None:
        path, study = files.path_of(text), study or self._study()
        work = self._lab.engine.start(lambda engine: write(engine, study, path, overwrite))
        try:
            self._talk.say(self._talk.outcome(work))
        except ExistsError as error:
            if self._talk.ask(f"{error.path} exists. Type yes to replace it.").lower() == "yes":
                self._write(write, text, overwrite=True, study=study)


def visit(talk: Dialogue, experiment: Experiment | None = None) -> None:
    with Lab(talk.course, experiment or bench.FIRST, IN_PLAIN) as lab:
        PlainLab(talk, lab).talk()
