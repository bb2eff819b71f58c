"""The conformance kit: what is asked of each kind of plugin, and the report on one."""

import time
from collections.abc import Callable
from functools import partial

from tutor.authoring import outside
from tutor.authoring.check import Checked, Report
from tutor.authoring.probe_checks import ProbeChecks
from tutor.course.format.source import Flaw
from tutor.course.play.examples import Specimen
from tutor.course.play.lint import jobs_of
from tutor.course.play.mini_lesson import has_mini_lesson, mini_lesson
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.notes import printing_topic
from tutor.engine.model.records import Arm, Data, Experiment, Job, Result
from tutor.engine.model.syntax import Step
from tutor.engine.pretrained import NotDownloadedError
from tutor.errors import TutorError, WorkerDiedError

OnChecked = Callable[[Checked], None]
DOCUMENTS = 200
LONG_TEXTS = "imdb"


class PluginChecker:
    """Each check gives a remark, or raises a TutorError that says what is wrong."""

    def __init__(self, engine: Engine, specimen: Specimen) -> None:
        self._engine, self._specimen, self._entry = engine, specimen, specimen.entry
        self._printing: list[str] = []

    def checks(self) -> dict[str, Callable[[], str]]:
        entry = self._entry
        checks: dict[str, Callable[[], str]] = {
            "import-time": partial(outside.import_time, entry, self._engine)
        }
        if entry.kind != "lessons":
            checks["example"] = self._example
        if probe := self._specimen.probe:
            checks |= ProbeChecks(probe, self._specimen.example, self._run).checks()
        elif entry.kind == "dataset":
            checks["deterministic"] = self._reads_alike
        elif entry.kind != "lessons":
            independent = "word-level" if entry.shape == "word" else "no-leak"
            promised = [independent, "stateless"] if entry.stateless else [independent]
            names = ("speed", "deterministic", *promised, "unchanged", "empty", "unicode", "usual")
            checks |= {name: partial(self._conforms, name) for name in names}
            checks["exports"] = lambda: outside.exports(self._experiment(), self._engine)
        if has_mini_lesson(entry):
            checks["lesson"] = self._lesson
        return checks | {"quiet": self._quiet}

    def report(self, on_checked: OnChecked = lambda _: None) -> Report:
        entry, checked, flaws, stop = self._entry, [], [], ""
        for name, check in self.checks().items():
            start, outcome, note = time.perf_counter(), "not run", stop
            try:
                if not stop:
                    outcome, note = "passed", check()
            except NotDownloadedError as error:
                note = stop = str(error)
            except TutorError as error:
                outcome = "failed"
                flaws.append(Flaw(entry.file, entry.line, f"{name}: {error}"))
                # Every later check would fail, or be slow, for the same reason.
                if name in ("example", "speed") or isinstance(error, WorkerDiedError):
                    stop = f"until {name} passes"
            seconds = time.perf_counter() - start
            checked.append(
                Checked(id=name, kind=entry.kind, outcome=outcome, seconds=seconds, note=note)
            )
            on_checked(checked[-1])
        return Report(
            name=entry.name,
            kind="plugin",
            path=entry.file,
            checked=tuple(checked),
            flaws=tuple(flaws),
        )

    def _run(self, job: Job) -> Result:
        result = self._engine.run(job)
        topic = printing_topic(self._entry.name)
        self._printing += [note.text for note in result.caveats if note.topic == topic]
        return result

    def _experiment(self, dataset: str = "") -> Experiment:
        sample = min(DOCUMENTS, self._entry.lesson_sample or DOCUMENTS)
        data = Data(dataset or self._specimen.dataset, sample=sample)
        return Experiment(data, (Arm(self._specimen.pipeline()),), model=self._specimen.model)

    def _example(self) -> str:
        job = self._specimen.example()
        assert job is not None
        try:
            self._run(job)
        except (WorkerDiedError, NotDownloadedError):
            raise
        except TutorError as error:
            if self._entry.kind != "vectorizer":
                raise
            advice = "The example has only a few documents; example_options can suit it to them."
            raise TutorError(f"{error} {advice}") from None
        return ""

    def _conforms(self, check: str) -> str:
        long = check == "speed" and self._entry.shape != "columns" and not self._entry.lesson_data
        call = Step("conforms", {}, (self._entry.name, check.replace("-", "_")))
        job = Job(self._experiment(LONG_TEXTS if long else ""), (f"a.{call}",))
        return self._run(job).text(job.probes[0])

    def _reads_alike(self) -> str:
        result = self._run(Job(Experiment(Data(self._entry.name)), ("reads_alike", "size")))
        if not result.value("reads_alike"):
            raise TutorError(
                f"{self._entry.name} gave different documents, or another order, when read again."
            )
        return f"{result.text('size')} documents"

    def _lesson(self) -> str:
        lesson = mini_lesson(self._specimen)
        for block in lesson.blocks:
            for job in jobs_of(block, self._engine.manifest()):
                self._run(job)
        return f"{len(lesson.questions)} questions"

    def _quiet(self) -> str:
        problems = self._engine.manifest().problems
        at_import = [
            p.message for p in problems if (p.kind, p.file) == ("prints", self._entry.file)
        ]
        if printing := at_import + self._printing:
            raise TutorError(f"{printing[0]} Remove the print.")
        return ""
