"""Checks a learner's code for an exercise, and runs no stranger's code before it has been seen."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from tutor.course.format.lesson import Exercise
from tutor.engine.client.judge import JudgeProcess
from tutor.engine.client.scheduler import Engine
from tutor.engine.client.task import Task
from tutor.engine.model.exercises import Examine, Ruling
from tutor.engine.model.records import Data, Experiment, Job
from tutor.errors import TutorError

_USUAL_IMPORT = "import sklearn.feature_extraction.text"


class Examiner:
    """Making one costs nothing. Its process starts with the first `warm` or `check`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._judge = JudgeProcess()
        self._allowed: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._judge.close()

    def warm(self, exercises: Iterable[Exercise]) -> Task[None] | None:
        """Loads the libraries that the exercises use, in the background. It runs no code."""
        codes: list[str] = []
        for each in exercises:
            # A stranger does not even choose which modules are imported.
            is_unseen = self.unseen_code(each)
            codes += [_USUAL_IMPORT] if is_unseen else [each.solution, *each.rubric.codes]
        return self._judge.preload(codes) if codes else None

    def release(self) -> None:
        """Gives back the memory that the libraries take, until the next `warm` or `check`."""
        self._judge.release()

    def unseen_code(self, exercise: Exercise) -> str:
        """The code to show before a check, and to ask about. Empty if there is no need to ask."""
        if self._is_installed(exercise):
            return ""
        code = own_code(exercise)
        return "" if code in self._allowed else code

    def allow(self, exercise: Exercise) -> None:
        """The user has agreed to this code. If the lesson is edited, they are asked again."""
        self._allowed.add(own_code(exercise))

    def check(self, exercise: Exercise, code: str, data: Data | None = None) -> Task[Ruling]:
        """`data` replaces the documents that a script is run on."""
        if self.unseen_code(exercise):
            raise TutorError(
                f"The exercise {exercise.id} has code of its own, which you have not agreed to run."
            )
        rubric = exercise.rubric
        if rubric.script is None:
            return self._judge.examine(Examine(rubric, code))
        if data:  # Nobody knows what accuracy other data allows.
            rubric = replace(rubric, script=replace(rubric.script, at_least=0))

        def check_script() -> Ruling:
            texts, labels = self.documents(exercise, data)
            return self._judge.examine(Examine(rubric, code, texts, labels)).result()

        return Task.in_thread(check_script)

    def documents(
        self, exercise: Exercise, data: Data | None = None
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The texts and labels of a script. It blocks."""
        assert exercise.rubric.script
        data = data or exercise.rubric.script.data
        corpus = self._engine.run(Job(Experiment(data), ("corpus",))).value("corpus")
        if not corpus["labels"]:
            raise TutorError(f"There are no labels in {data.name}, and the exercise needs them.")
        # A copy of a text on each side of a split would look like a leak, and would be one.
        distinct: dict[str, tuple[str, str]] = {}
        for text, label in zip(corpus["texts"], corpus["labels"], strict=True):
            distinct.setdefault(" ".join(re.findall(r"\w+", text.lower())), (text, label))
        texts, labels = zip(*distinct.values(), strict=True)
        return texts, labels

    def _is_installed(self, exercise: Exercise) -> bool:
        """A pack is Python that the user installed, so its lessons' code is theirs already."""
        path = exercise.source.path
        # A folder of lessons given with --plugin has no Python, so no code was agreed to.
        folders = {str(given.resolve()) for given in self._engine.plugins}
        manifest = self._engine.manifest()
        packs = [
            pack
            for pack in manifest.of_kind("lessons")
            if not (pack.source in folders and Path(pack.source).is_dir())
        ]
        return path is None or any(
            Path(pack.folder).resolve() in path.resolve().parents[:2] for pack in packs
        )


def own_code(exercise: Exercise) -> str:
    """All that a check or the payoff can run besides the learner's code, as one listing."""
    rubric = exercise.rubric
    parts = {
        "The starter": exercise.starter,
        "Run before your code": rubric.provided,
        "The reference": rubric.reference,
        "The calls": "\n".join(rubric.call),
        "The inputs": "\n".join(f"{name} = {how}" for name, how in rubric.generate.items()),
        "Which inputs count": rubric.valid,
        "The data": repr(rubric.script.data.name) if rubric.script else "",
        **{f"Wrong solution {n}": each.code for n, each in enumerate(rubric.wrong, 1)},
        "The plugin that is made from your code": exercise.payoff.plugin if exercise.payoff else "",
    }
    return "\n\n".join(f"# {title}\n{code.strip()}" for title, code in parts.items() if code)
