"""`text-tutor exercise`: list the exercises, or work on one in your own editor."""

import argparse
import shlex
import sys
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from tutor import files
from tutor.cli.learner import add_profile_argument, playing
from tutor.cli.shared import (
    DATA_OPTIONS,
    add_column_arguments,
    add_json_argument,
    check_data_is_given,
    data_from,
    output_width,
    print_json,
    print_notices,
    print_wrapped,
    says_yes,
)
from tutor.course.format.catalogue import Item, short_name
from tutor.course.format.lesson import Exercise, Lesson
from tutor.course.format.needs import is_available, missing_plugins
from tutor.course.format.reader import read_lesson
from tutor.course.judging.desk import practice_of
from tutor.course.judging.examiner import Examiner
from tutor.course.judging.payoff import keep
from tutor.course.play.course import Course
from tutor.course.progress.practice import LARGEST_DRAFT, Practice
from tutor.decoding import read_text
from tutor.engine.client.scheduler import Engine
from tutor.engine.digest import stamp
from tutor.engine.model.exercises import Ruling, script_file
from tutor.errors import TutorError, UnknownNameError, as_option
from tutor.safe import printable
from tutor.ui.render.code import code_lines
from tutor.ui.render.exercises.rulings import ruling_lines
from tutor.ui.render.prose import prose
from tutor.ui.render.text import Line, unstyled

_WATCH_SECONDS = 0.1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="an exercise (default: list them)")
    parser.add_argument(
        "file",
        nargs="?",
        type=files.user_path,
        metavar="FILE",
        help="your code. If it is absent, the starter is written (default: your draft in the app)",
    )
    doing = parser.add_mutually_exclusive_group()
    doing.add_argument("--watch", action="store_true", help="check on every save, until it passes")
    doing.add_argument("--task", action="store_true", help="print the task")
    doing.add_argument("--hint", action="store_true", help="print the next hint")
    doing.add_argument(
        "--solution", action="store_true", help="print the solution. Before a pass, this is a skip"
    )
    doing.add_argument("--keep", action="store_true", help="check, then keep it as a step")
    parser.add_argument("--lesson", help="look only in this lesson: a number, an id or a path")
    parser.add_argument(
        "--run-code", action="store_true", help="run the code of a lesson that is not installed"
    )
    parser.add_argument("--data", help="run a script on this dataset or file")
    add_column_arguments(parser)
    add_profile_argument(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    check_data_is_given(args)
    for option in ("watch", "task", "hint", "solution", "keep", "data"):
        if getattr(args, option) and not args.name:
            raise TutorError(f"--{option} needs an exercise's name. List them: text-tutor exercise")
    with Engine(plugins=args.plugin) as engine, playing(engine, args.profile) as course:
        items = course.catalogue.find(args.lesson) if args.lesson else course.catalogue.playlist
        print_notices(course.take_notices())
        if not args.name:
            return _list(course, items, args)
        items = items if args.lesson else [*items, *course.catalogue.items]
        with Examiner(engine) as examiner:
            status = _Workshop(_find(course, items, args.name), examiner, engine, args).run()
        print_notices(course.take_notices())
        return status


class _Found(NamedTuple):
    lesson: Lesson
    exercise: Exercise
    practice: Practice


def _exercises_of(course: Course, item: Item) -> list[_Found]:
    lesson = read_lesson(item.path)
    return [
        _Found(lesson, each, practice_of(course.journal, lesson, each)) for each in lesson.exercises
    ]


def _find(course: Course, items: list[Item], name: str) -> _Found:
    manifest = course.engine.manifest()
    for item in items:
        if item.problem and len(items) == 1:
            raise TutorError(item.problem)
        if name not in item.exercises:
            continue
        for found in _exercises_of(course, item):
            if found.exercise.id != name:
                continue
            if problem := missing_plugins(found.lesson, manifest):
                raise TutorError(problem)
            if (part := found.exercise.part) and not is_available(part, manifest):
                raise TutorError(f"This exercise needs {part.wants}.")
            return found
    raise UnknownNameError("exercise", name, [each for item in items for each in item.exercises])


def _list(course: Course, items: list[Item], args: argparse.Namespace) -> int:
    found: list[_Found] = []
    for item in items:
        try:
            found += _exercises_of(course, item) if item.exercises or item.problem else []
        except TutorError as error:
            print_notices([str(error)])
    rows = [
        {
            "name": exercise.id,
            "lesson": lesson.id,
            "title": exercise.title,
            "done": practice.effort.status == "passed",
            "status": practice.effort.status,
        }
        for lesson, exercise, practice in found
    ]
    if args.json:
        print_json(rows)
        return 0
    names = max((len(each.exercise.id) for each in found), default=0)
    titles = max((len(each.exercise.title) for each in found), default=0)
    for lesson, exercise, practice in found:
        status = practice.effort.status
        line = f"{short_name(lesson.id) or lesson.id:>3}  {exercise.id:<{names}}  "
        line += f"{exercise.title:<{titles}}  {'' if status == 'new' else status}"
        print(printable(line).rstrip())
    print("\nStart one with: text-tutor exercise NAME FILE.py" if found else "There are none.")
    return 0


def _print_lines(lines: list[Line]) -> None:
    print(unstyled(lines), end="\n\n", flush=True)


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


def _write_new(path: Path, content: bytes) -> None:
    """Another command may have written the file since this one found it absent."""
    try:
        files.write(path, [content])
    except files.ExistsError:
        if not (path.is_file() and _holds(path, content)):
            raise TutorError(
                f"{path} exists already, and was left as it is. Run the command again, or give "
                "another path."
            ) from None


class _Workshop:
    """One exercise, and the file in which the learner writes it."""

    def __init__(
        self, found: _Found, examiner: Examiner, engine: Engine, args: argparse.Namespace
    ) -> None:
        _, self._exercise, self._practice = found
        self._examiner, self._engine, self._args = examiner, engine, args
        self._path: Path = args.file or self._practice.draft_path
        self._data = None
        if script := self._exercise.rubric.script:
            self._data = data_from(args, args.data, script.data.sample) if args.data else None
        elif args.data:
            raise TutorError(f"--data is for a whole script, and {args.name} is not one.")
        if args.keep and not self._exercise.payoff:
            raise TutorError(f"The exercise {args.name} makes no step, so it cannot be kept.")

    def run(self) -> int:
        if self._args.task:
            return self._say(task=self._exercise.statement)
        if self._args.hint:
            return self._hint()
        if self._args.solution:
            return self._solution()
        self._ask_permission()
        is_new = not self._path.exists()
        if is_new:
            self._start()
        if self._args.watch:
            return self._watch(is_new)
        if is_new:
            self._suggest("Edit it, and then check it", "")
            self._suggest("Or check it on every save", "--watch")
            return 0
        return 0 if self._check().passed else 1

    def _say(self, **texts: str) -> int:
        """Each text is Markdown, except for the solution."""
        if self._args.json:
            print_json({"name": self._exercise.id, **texts})
            return 0
        for name, text in texts.items():
            if name == "solution":
                # Not wrapped, so that it can be copied and run.
                print(printable(text.expandtabs(4).strip("\n"), newlines=True), end="\n\n")
            elif text and name != "file":
                _print_lines(prose(text, output_width()))
        return 0

    def _suggest(self, what: str, option: str) -> None:
        args = self._args
        words = ["text-tutor", "exercise", args.name, *([str(args.file)] if args.file else [])]
        for name in ("lesson", "profile", "data", *DATA_OPTIONS):
            if value := getattr(args, name):
                words += [as_option(name), value]
        if args.run_code:
            words.append("--run-code")
        words += [word for path in args.plugin for word in ("--plugin", str(path))]
        if not args.json:
            print(printable(f"{what}: {shlex.join(words)} {option}").rstrip(), flush=True)

    def _hint(self) -> int:
        hints, effort = self._exercise.hints, self._practice.effort
        if not hints:
            return self._say(hints="This exercise has no hints.")
        if effort.hints < len(hints) and effort.status != "passed":
            self._practice.add_hint()
        taken = hints if effort.status == "passed" else hints[: effort.hints + 1]
        shown = (f"Hint {n} of {len(hints)}: {hint}" for n, hint in enumerate(taken, 1))
        return self._say(hints="\n\n".join(shown))

    def _solution(self) -> int:
        if self._practice.effort.status not in ("passed", "skipped"):
            self._practice.add_skip()
        return self._say(solution=self._exercise.solution, explain=self._exercise.explain)

    def _ask_permission(self) -> None:
        code = self._examiner.unseen_code(self._exercise)
        if code and not self._args.run_code:
            listing = unstyled(code_lines(code, output_width()))
            warning = "This lesson is not installed. To check your work, it runs the code above."
            print(f"{listing}\n\n{warning}", file=sys.stderr)
            if not sys.stdin.isatty():
                raise TutorError("If you trust that code, add --run-code.")
            if not says_yes("Run it?"):
                raise TutorError("Nothing was run.")
        self._examiner.allow(self._exercise)

    def _start(self) -> None:
        exercise, script = self._exercise, self._exercise.rubric.script
        written, code = [self._path], exercise.starter
        # With its data beside it, a script can also be run with Python alone.
        if script and script.file and self._args.file:
            code = self._practice.draft() or code
            table = self._path.with_name(script.file)
            content = script_file(*self._examiner.documents(exercise, self._data))
            if not table.exists() and table != self._path:
                _write_new(table, content)
                written.append(table)
            elif table.is_file() and not _holds(table, content):
                notice = (
                    f"{table} holds other data, and was left as it is. The check reads it only if "
                    "you name it with --data. For the lesson's data, start in another folder."
                )
                print_notices([notice])
        if self._args.file:
            _write_new(self._path, code.encode())
        else:
            self._practice.save_draft(exercise.starter)
        self._say(task=f"# {exercise.title}\n\n{exercise.statement}", file=str(self._path))
        if not self._args.json:
            print(printable(f"Wrote {' and '.join(map(str, written))}."))

    def _read(self) -> str:
        if not self._path.is_file():
            raise TutorError(f"{self._path} is not a file. Name a Python file, such as answer.py.")
        if self._path.stat().st_size > LARGEST_DRAFT:
            raise TutorError(f"{self._path} is over {LARGEST_DRAFT // 1000} kB. Is it your code?")
        try:
            return read_text(self._path)
        except ValueError as error:
            raise TutorError(error) from None

    def _check(self) -> Ruling:
        code = self._read()
        ruling = self._examiner.check(self._exercise, code, self._data).result()
        self._practice.add_check(ruling.passed, ruling.advice)
        kept = keep(self._exercise, code) if ruling.passed and self._args.keep else None
        if self._args.json:
            fields = msgspec.structs.asdict(ruling)
            print_json({"name": self._exercise.id, "passed": ruling.passed, **fields})
            return ruling
        _print_lines(ruling_lines(ruling, output_width()))
        if kept:
            print_wrapped(
                f"Kept in {kept}. The lab and the commands now have the step {kept.stem}."
            )
        elif ruling.passed:
            self._suggest("See the model solution", "--solution")
            if self._exercise.payoff:
                self._suggest("Keep it as a step for the lab", "--keep")
        elif self._practice.effort.hints < len(self._exercise.hints):
            self._suggest("For a hint", "--hint")
        return ruling

    def _watch(self, is_new: bool) -> int:
        self._examiner.warm([self._exercise])
        checked = stamp(str(self._path)) if is_new else None
        while True:
            sys.stdout.flush()
            if checked is not None:
                print_notices([f"Waiting for you to save {self._path}. Ctrl+C stops."])
            checked = self._saved_after(checked)
            if not self._args.json:
                print(f"\n--- {time.strftime('%H:%M:%S')} ---")
            if self._check().passed:
                return 0

    def _saved_after(self, checked: tuple[int, ...] | None) -> tuple[int, ...]:
        """An editor may remove or empty the file while saving, so wait until it is unchanged."""
        before = None
        while True:
            now = stamp(str(self._path))
            if now != checked and now == before and self._path.exists():
                return now
            before = now
            time.sleep(_WATCH_SECONDS)
