"""The text of pipelines, splits and probes. It is parsed, and nothing in it is evaluated."""

import ast
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tutor.errors import TutorError

MAX_LENGTH = 100_000
_PARSING = threading.Lock()
"""On Python 3.11, `ast.parse` can fail if two threads are in it at once."""


class Step(Struct, frozen=True):
    """A name and its literal arguments. A list as a value is a grid."""

    name: str
    options: dict[str, Any] = {}
    arguments: tuple[Any, ...] = ()
    joined: bool = False
    """Whether it follows `+` and not `|`. It and the step before it are then parts of a union."""

    def __str__(self) -> str:
        parts = [*map(literal, self.arguments)]
        parts += [f"{name}={literal(value)}" for name, value in self.options.items()]
        return f"{self.name}({', '.join(parts)})" if parts else self.name


class ProbeCall(Struct, frozen=True):
    """A question about an experiment: `[vary(...).][arm.]name[(arguments)]`."""

    call: Step
    arm: str | None = None
    changes: dict[str, Any] = {}


def literal(value: object) -> str:
    """A value as pipelines write it: its repr, with double quotes where they need no escape."""
    if isinstance(value, str) and not {"'", '"'} & set(value):
        return f'"{repr(value)[1:-1]}"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    return repr(value)


def strings_in(value: object) -> Iterator[str]:
    """Those in an option's value, which may be a grid, a tuple or a table."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in([*value.items()])
    elif isinstance(value, list | tuple | set):
        for each in value:
            yield from strings_in(each)


def format_pipeline(steps: Iterable[Step]) -> str:
    return " | ".join(" + ".join(map(str, stage)) for stage in stages(steps))


def stages(steps: Iterable[Step]) -> list[list[Step]]:
    """What stands between the bars: one step, or the parts of a union."""
    found: list[list[Step]] = []
    for step in steps:
        if step.joined and found:
            found[-1].append(step)
        else:
            found.append([step])
    return found


def step_names(steps: Sequence[Step]) -> list[str]:
    """Each step's name. Parts of a union that share one are numbered: tfidf_1 and tfidf_2."""
    taken, names = {step.name for step in steps}, []
    for stage in stages(steps):
        for step in stage:
            name, number = step.name, 0
            is_shared = sum(other.name == name for other in stage) > 1
            while is_shared and name in taken:
                number += 1
                name = f"{step.name}_{number}"
            taken.add(name)
            names.append(name)
    return names


def without_step(steps: Sequence[Step], index: int) -> list[Step]:
    """The other steps. If the first part of a union goes, the second takes its place."""
    rest = [*steps[:index], *steps[index + 1 :]]
    if index < len(rest) and not steps[index].joined:
        rest[index] = replace(rest[index], joined=False)
    return rest


def abridged(texts: list[str]) -> list[str]:
    """Pipelines for show, without their files' folders unless only those tell two apart."""

    def name_only(found: re.Match[str]) -> str:
        # A pattern may begin with a slash too, and Path.is_file raises on a long one.
        is_file = os.path.isfile(found[1])  # noqa: PTH113
        return f'".../{found[1].rpartition("/")[2]}"' if is_file else found[0]

    short = [re.sub(r'"(/[^"]+)"', name_only, text) for text in texts]
    return short if len(set(short)) == len(set(texts)) else texts


def parse_pipeline(text: str) -> tuple[Step, ...]:
    node = parse_expression(text, "pipeline", "lowercase | count(min_df=5)")
    steps = []
    for stage in _operands(node, ast.BitOr):
        first, *others = map(_part, _operands(stage, ast.Add))
        steps += [first, *(replace(step, joined=True) for step in others)]
    return tuple(steps)


def split_pipelines(text: str) -> list[str]:
    """Pipelines with commas between them, each by itself."""
    node = parse_expression(text, "list of pipelines", "lowercase | count, lowercase | tfidf")
    items = node.elts if isinstance(node, ast.Tuple) else [node]
    return [format_pipeline(parse_pipeline(_text_of(item))) for item in items]


def _operands(node: ast.expr, operator: type[ast.operator]) -> list[ast.expr]:
    later = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        later.append(node.right)
        node = node.left
    return [node, *reversed(later)]


def _part(node: ast.expr) -> Step:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr | ast.Add):
        raise TutorError(
            f"Steps cannot be grouped in brackets, as in ({_text_of(node)}). The vectorizers "
            "that + joins share all the steps before them: stem | count + tfidf"
        )
    return _step(node)


def parse_call(text: str, what: str, example: str) -> Step:
    return _step(parse_expression(text, what, example))


def parse_literal(text: str) -> Any:
    return _literal(parse_expression(text, "value", '5, 0.1, "porter" or (1, 2)'), "")


def parse_probe(text: str) -> ProbeCall:
    node = parse_expression(text, "probe", 'a.idf("salt")')
    chain: list[Step] = []
    while isinstance(target := node.func if isinstance(node, ast.Call) else node, ast.Attribute):
        name = ast.Name(target.attr)
        is_call = isinstance(node, ast.Call)
        chain.append(_step(ast.Call(name, node.args, node.keywords) if is_call else name))  # type: ignore[attr-defined]
        node = target.value
    call, *prefix = [*chain, _step(node)]
    changes = prefix.pop().options if prefix and prefix[-1].name == "vary" else {}
    if len(prefix) > 1 or not all(re.fullmatch(r"\w\d?", str(step)) for step in prefix):
        raise TutorError(f"Cannot read the probe '{text}'. Write one like a.features or gap.")
    return ProbeCall(call, prefix[0].name if prefix else None, changes)


def parse_python(code: str, mode: str = "exec") -> Any:
    """As `ast.parse`, but it gives no warnings, and any thread can call it."""
    import warnings

    # "\w+" in a pattern is an invalid escape to Python, but means what the learner wants.
    with _PARSING, warnings.catch_warnings(action="ignore"):
        return ast.parse(code, mode=mode)


def parse_expression(text: str, what: str, example: str) -> ast.expr:
    if not text.strip():
        raise TutorError(f"The {what} is empty. Write one like: {example}")
    if len(text) > MAX_LENGTH:
        raise TutorError(f"The {what} is longer than the limit of {MAX_LENGTH:,} characters.")
    try:
        tree: ast.Expression = parse_python(" ".join(text.strip().split("\n")), "eval")
    except UnicodeEncodeError:
        raise TutorError(f"The {what} {text!a} is not valid text. Give it as UTF-8.") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise TutorError(
            f"Cannot read the {what} '{text}': {cause}. Write one like: {example}"
        ) from None
    return tree.body


def _text_of(node: ast.expr) -> str:
    try:
        return ast.unparse(node)
    except RecursionError:  # Python can parse deeper nesting than it can write out.
        raise TutorError("A step or a value is nested too deeply. Write it more simply.") from None


def _step(node: ast.expr) -> Step:
    if isinstance(node, ast.Name):
        return Step(node.id)
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        raise TutorError(
            f"'{_text_of(node)}' is not a step. Steps look like count or count(min_df=5), "
            "and are joined by |."
        )
    options: dict[str, Any] = {}
    for keyword in node.keywords:
        if keyword.arg is None or keyword.arg in options:
            raise TutorError(f"Give each option of {node.func.id} once, as name=value.")
        options[keyword.arg] = _literal(keyword.value, f"{keyword.arg}=")
    return Step(node.func.id, options, tuple(_literal(each, "") for each in node.args))


def _literal(node: ast.expr, prefix: str) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        text = _text_of(node)
        if not isinstance(node, ast.Name):
            fix = "Use a number, a quoted string, True, False, None, a tuple or a list."
        elif text.capitalize() in ("True", "False", "None"):
            fix = f"Write {prefix}{text.capitalize()}."
        else:
            fix = f'Put words in quotes: {prefix}"{text}".'
        raise TutorError(f"{prefix}{text} is not a plain value. {fix}") from None
