"""If the arms' objects differ in one argument, loops over its values and makes each in the loop."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tutor.engine.worker.codegen.expressions import INDENT, Brackets, fits
from tutor.engine.worker.codegen.page import ProgramPage

_WORD_BY_WORD = re.compile(
    r"def (?P<helper>\w+)\(word\):\n    return (?P<result>.*)\n"
    r"(?P<head>def \w+\(text\):)\n    return \[(?P=helper)\(word\) (?P<loop>for word in .*\))\]"
)


@contextmanager
def loop_over_arguments(
    page: ProgramPage, cases: Sequence[dict[str, str]]
) -> Iterator[dict[str, str]]:
    """As `page.loop`. Nothing that is written later may use the arms' own variables."""
    moved = []
    # A search uses its splits, so they can move only after it has.
    for role in ("search", "cv", "vectorizer"):
        variables = [case.get(role, "") for case in cases]
        calls = [each for each in map(page.values.get, variables) if isinstance(each, Brackets)]
        if len(calls) < len(cases) or any(_uses(page, each) for each in variables):
            continue
        option, values = _one_difference(calls)
        # Two vectorizers with different options are easier to compare on lines of their own.
        if not option or (role == "vectorizer" and option != "analyzer"):
            continue
        for each in dict.fromkeys(variables):
            page.remove(each)
        variable = page.variable(role) if role == "vectorizer" else variables[0]
        for case, value in zip(cases, values, strict=True):
            case |= {role: variable, option: value}
        moved.append((variable, calls[0], option))
        if option == "analyzer":
            _join_word_helper(page)
    with page.loop(cases) as names:
        for variable, made, option in reversed(moved):
            items = dict(made.items) | {f"{option}=": names[option]}
            by_place = [item for item in made.items if not item[0]]
            by_name = [item for item in items.items() if item[0]]
            made = replace(made, items=(*by_place, *by_name))
            if option == "analyzer" and _fits_in_search(made, names):
                names["vectorizer"] = str(made)
            else:
                page.write(f"{variable} = ", made)
        yield names


def _fits_in_search(vectorizer: Brackets, names: dict[str, str]) -> bool:
    """Whether only the line that runs a search reads the vectorizer, and has room to make it."""
    if "search" not in names:
        return False
    return fits(f"{INDENT}{names['search']}.fit({vectorizer}.fit_transform(texts), labels)")


def _uses(page: ProgramPage, variable: str) -> int:
    """How often the code so far reads the variable."""
    names = (n for n in ast.walk(ast.parse("\n".join(page.blocks))) if isinstance(n, ast.Name))
    return sum(each.id == variable and isinstance(each.ctx, ast.Load) for each in names)


def _one_difference(calls: Sequence[Brackets]) -> tuple[str, list[str]]:
    """The only keyword in which the calls differ, and its values. "" if there is not just one."""
    by_place = {(each.opening, *(str(v) for name, v in each.items if not name)) for each in calls}
    given = [{**each.defaults, **dict(each.items)} for each in calls]
    values = {name: [str(each.get(name, "")) for each in given] for one in given for name in one}
    differing = [name for name in values if len(set(values[name])) > 1]
    if len(by_place) > 1 or len(differing) != 1 or "" in values[differing[0]]:
        return "", []
    return differing[0].removesuffix("="), values[differing[0]]


def _join_word_helper(page: ProgramPage) -> None:
    """An analyzer may yield its tokens, so a helper that only it calls can stand in its loop."""
    for index in range(len(page.blocks) - 1):
        found = _WORD_BY_WORD.fullmatch("\n".join(page.blocks[index : index + 2]))
        if found and _uses(page, found["helper"]) == 1:
            body = [f"{INDENT}{found['loop']}:", f"{INDENT * 2}yield {found['result']}"]
            if all(map(fits, body)):
                page.blocks[index : index + 2] = ["\n".join([found["head"], *body])]
                return
