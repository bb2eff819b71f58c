"""Reads a lesson file. Every fault is reported with its file and line."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from tutor.course.format import rules
from tutor.course.format.exercises import read_exercise
from tutor.course.format.fields import EXPERIMENT_FIELDS, Scope
from tutor.course.format.lesson import (
    NO_EXPERIMENT,
    Block,
    Exercise,
    Lesson,
    LessonHeader,
    LessonText,
    Part,
    Passage,
    Question,
)
from tutor.course.format.source import (
    FieldError,
    Flaw,
    LessonError,
    convert,
    pieces,
    read_source,
    refuse_unknown,
    table,
)
from tutor.course.kinds import KINDS
from tutor.course.template import substitute
from tutor.engine.model.records import Experiment
from tutor.errors import UnknownNameError

FORMAT = 1
HEADER_FIELDS = ("format", *LessonHeader.__struct_fields__, "corpora", "defaults")
SHOW_FIELDS = ("id", "text", "show", "let", "holds")
QUESTION_FIELDS = (
    *("id", "question", "hints", "given", "show", "details", "explain", "let", "unstable"),
    *("holds", "feedback", "concept", "principle", "review", "vary"),
    *("reason", "usual", "pick", "fits"),
)
_ID_LINE = re.compile(r"(?m)^[ \t]*id[ \t]*=[ \t]*[\"']([\w.-]+)")


def read_header(path: Path) -> tuple[LessonHeader, int, tuple[str, ...]]:
    """The header, the number of questions and the exercises' ids. It parses no block's TOML."""
    head, body = read_source(path)
    questions, exercises = 0, []
    with suppress(LessonError):  # A fault in the body is reported when the lesson is opened.
        for word, source in pieces(body, path):
            if word == "predict":
                questions += 1
            elif word == "exercise" and (match := _ID_LINE.search(source.text)):
                exercises.append(match[1])
    try:
        return _header(table(head), path), questions, tuple(exercises)
    except FieldError as error:
        raise LessonError([error.flaw(path, head)]) from None


def read_lesson(path: Path) -> Lesson:
    head, body = read_source(path)
    try:
        reader = _Reader(table(head), path)
    except FieldError as error:
        raise LessonError([error.flaw(path, head)]) from None
    flaws = []
    for word, source in pieces(body, path):
        try:
            reader.add(word, source)
        except FieldError as error:
            flaws.append(error.flaw(path, source))
    if not flaws and not (reader.blocks or reader.exercises):
        flaws.append(Flaw(str(path), body.line, "There is nothing after the header."))
    if flaws:
        raise LessonError(flaws)
    blocks, exercises = tuple(reader.blocks), tuple(reader.exercises)
    return Lesson(**structs.asdict(reader.header), blocks=blocks, exercises=exercises, path=path)


def _header(fields: dict[str, Any], path: Path) -> LessonHeader:
    version = fields.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise FieldError(f"This lesson is in format {version}. Upgrade text-tutor.", "format")
    if version != FORMAT:
        raise FieldError(f"The header needs the line: format = {FORMAT}", "format")
    refuse_unknown(fields, HEADER_FIELDS, "in the header")
    return convert({"id": path.stem} | fields, LessonHeader)


class _Reader:
    """Turns pieces into blocks, in order, as each may build on those before it."""

    def __init__(self, fields: dict[str, Any], path: Path) -> None:
        self._path = path.absolute()
        self._here = {"here": self._path.parent}
        fields = substitute(fields, self._here)
        self.header = _header(fields, path)
        self.blocks: list[Block] = []
        self.exercises: list[Exercise] = []
        self._scope = Scope(path.parent)
        for name, value in convert(fields.get("corpora", {}), dict, "corpora").items():
            self._scope.corpora[name] = self._scope.data(value, f"corpora.{name}")
        defaults = convert(fields.get("defaults", {}), dict, "defaults")
        refuse_unknown(defaults, EXPERIMENT_FIELDS, "in the defaults")
        self._defaults = self._scope.experiment(NO_EXPERIMENT, defaults)
        self._earlier: dict[str, tuple[Experiment, dict[str, Any]]] = {}
        self._latest: tuple[Experiment, dict[str, Any]] = (self._defaults, {})
        self._part: Part | None = None
        self._screens = 0

    def add(self, word: str, source: LessonText) -> None:
        block: Block
        if word == "part":
            fields = table(source)
            refuse_unknown(fields, Part.__struct_fields__, "in a part")
            self._part = convert(fields, Part) if fields else None
            return
        if word == "exercise":
            self.exercises.append(self._exercise(structs.replace(source, path=self._path)))
            return
        if word == "prose":
            # Named after the block above, so that an edit elsewhere moves nobody's place.
            self._screens += 1
            name = f"{next(reversed(self._earlier), '')}+{self._screens}"
            experiment, let = self._latest
            block = Passage(id=name, text=source.text, experiment=experiment, let=let)
        else:
            block = self._fenced(word, substitute(table(source), self._here))
        rules.check_block(block, self.header)
        source = structs.replace(source, path=self._path)
        self.blocks.append(structs.replace(block, part=self._part, source=source))

    def _exercise(self, source: LessonText) -> Exercise:
        """It changes neither the ids nor the experiment of the prose that follows it."""

        def read_payoff(fields: dict[str, Any]) -> Question:
            state = dict(self._earlier), self._latest, self._screens
            try:
                question = self._fenced("predict", substitute(fields, self._here))
            finally:
                self._earlier, self._latest, self._screens = state
            assert isinstance(question, Question)
            rules.check_block(question, self.header)
            return structs.replace(question, part=self._part, source=source)

        fields = table(source)
        self._new_id(fields)
        exercise = read_exercise(fields, self.header, self._scope, read_payoff)
        return structs.replace(exercise, after=len(self.blocks), part=self._part, source=source)

    def _new_id(self, fields: dict[str, Any]) -> str:
        name = fields.get("id")
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
            raise FieldError('A block needs an `id` such as "feature-count".', "id")
        if name in self._earlier or any(name == each.id for each in self.exercises):
            raise FieldError(f"An earlier block has the id '{name}' too.", "id")
        return name

    def _fenced(self, word: str, fields: dict[str, Any]) -> Block:
        name = self._new_id(fields)
        like = convert(fields.get("like", ""), str, "like")
        if like and like not in self._earlier:
            raise FieldError(UnknownNameError("earlier block", like, self._earlier), "like")
        base, let = self._earlier[like] if like else (self._defaults, {})
        let = let | convert(fields.get("let", {}), dict, "let")
        experiment = self._scope.experiment(base, fields)
        self._earlier[name], self._screens = (experiment, let), 0
        kind = KINDS.get(str(fields.get("ask")))
        # After a question that runs nothing, the prose is still about the experiment before it.
        if kind is None or kind.arms_needed or like or fields.keys() & set(EXPERIMENT_FIELDS):
            self._latest = (experiment, let)
        block: Block
        if word == "show":
            refuse_unknown(fields, (*SHOW_FIELDS, "like", *EXPERIMENT_FIELDS), "in a show block")
            block = convert({key: fields[key] for key in SHOW_FIELDS if key in fields}, Passage)
        else:
            block = self._question(fields)
            experiment = block.kind.completed(experiment)
        return structs.replace(block, experiment=experiment, let=let)

    def _question(self, fields: dict[str, Any]) -> Question:
        for required in ("ask", "question"):
            if not fields.get(required):
                raise FieldError(f"A predict block needs `{required}`.")
        ask = convert(fields["ask"], str, "ask")
        if ask not in KINDS:
            raise FieldError(UnknownNameError("kind of question", ask, KINDS), "ask")
        of_kind = KINDS[ask].__struct_fields__
        known = ("ask", "like", *QUESTION_FIELDS, *of_kind, *EXPERIMENT_FIELDS)
        refuse_unknown(fields, known, f"in a {ask} question")
        options = {key: fields[key] for key in of_kind if key in fields}
        for key in KINDS[ask].data_fields:
            if key in options:
                options[key] = msgspec.to_builtins(self._scope.data(options[key], key))
        own = {key: fields[key] for key in QUESTION_FIELDS if key in fields}
        if isinstance(own.get("explain"), str):
            own["explain"] = {"other": own["explain"]}
        if isinstance(own.get("holds"), list):
            own["holds"] = {"other": own["holds"]}
        if isinstance(own.get("fits"), bool):
            own["suits_other_data"] = own.pop("fits")
        own["reason"] = {
            key: reasons if isinstance(reasons, list) else [reasons]
            for key, reasons in convert(own.get("reason", {}), dict, "reason").items()
        }
        own["vary"] = self._vary(convert(own.get("vary", {}), dict, "vary"))
        question = convert({**own, "kind": {}}, Question)
        return structs.replace(question, kind=convert(options, KINDS[ask]))

    def _vary(self, vary: dict[str, Any]) -> dict[str, Any]:
        resolved: dict[str, Any] = {}
        for key, values in vary.items():
            if key == "swap":
                resolved[key] = convert(values, bool, "vary.swap")
            elif not convert(values, list, f"vary.{key}"):
                raise FieldError(f"vary.{key} is empty.", key)
            elif key == "cases":
                cases = convert(values, list[dict[str, Any]], "vary.cases")
                resolved[key] = [self._scope.changes(case) for case in cases]
            else:
                resolved[key] = [self._scope.changes({key: value})[key] for value in values]
        return resolved
