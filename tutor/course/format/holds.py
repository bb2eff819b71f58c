"""The facts that a text relies on, such as `b.features < a.features`.

A fact is parsed, and judged against a result by the rules here. It is never run as Python.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

from tutor.course.kinds.base import is_same_number
from tutor.course.template import value_of
from tutor.engine.model.records import Result
from tutor.engine.model.syntax import literal, parse_expression, parse_probe
from tutor.errors import TutorError

_EXAMPLE = "b.features < a.features"
_MAX_OPERATORS = 50
_ARITHMETIC: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ORDERS: dict[type[ast.AST], Callable[[float, float], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class _UndefinedError(Exception):
    """A value does not exist, as with 0/0. No fact about it is true."""


class Fact:
    """One item of `holds` or `fits`. Text that is no such item raises a TutorError."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._source = " ".join(text.strip().split("\n"))
        node = parse_expression(text, "comparison", _EXAMPLE)
        if not isinstance(node, ast.Compare) or any(
            isinstance(each, ast.Is | ast.IsNot) for each in node.ops
        ):
            raise TutorError(f"'{text}' is not a comparison. Write one like: {_EXAMPLE}")
        if (
            sum(isinstance(each, ast.BinOp | ast.UnaryOp) for each in ast.walk(node))
            > _MAX_OPERATORS
        ):
            raise TutorError(f"A comparison has at most {_MAX_OPERATORS} signs such as + and -.")
        self._signs, self._sides = node.ops, [node.left, *node.comparators]
        self.probes = tuple(probe for side in self._sides for probe in self._probes_in(side))
        if not self.probes:
            raise TutorError(f"'{text}' has no probe, so no run can test it.")

    def is_true(self, result: Result) -> bool:
        try:
            pairs = pairwise([self._value(side, result) for side in self._sides])
            return all(self._compare(s, *pair) for s, pair in zip(self._signs, pairs, strict=True))
        except _UndefinedError:
            return False

    def values(self, result: Result) -> str:
        """What its sides come to, as in "a.features is 12 and b.features is 14"."""
        told = []
        for side in self._sides:
            if any(self._probes_in(side)):
                try:
                    value = self._value(side, result)
                    shown = f"{value:.6g}" if isinstance(value, float) else literal(value)
                except _UndefinedError:
                    shown = "undefined"
                told.append(f"{self._text_of(side)} is {shown}")
        return " and ".join(told)

    def _text_of(self, node: ast.expr) -> str:
        return ast.get_source_segment(self._source, node) or ast.unparse(node)

    def _probes_in(self, node: ast.expr) -> Iterator[str]:
        match node:
            case ast.Constant(value=str() | int() | float()):
                pass
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                yield from (*self._probes_in(left), *self._probes_in(right))
            case ast.UnaryOp(ast.USub() | ast.UAdd(), inner) | ast.Call(
                ast.Name("abs"), [inner], []
            ):
                yield from self._probes_in(inner)
            case ast.Name() | ast.Attribute() | ast.Call():
                parse_probe(self._text_of(node))
                yield self._text_of(node)
            case _:
                raise TutorError(
                    f"Cannot use '{self._text_of(node)}' in a comparison. Use probes, numbers, "
                    "quoted words, + - * / and abs(...)."
                )

    def _value(self, node: ast.expr, result: Result) -> Any:
        def number(inner: ast.expr) -> float:
            return self._number(self._value(inner, result))

        match node:
            case ast.Constant(value):
                return value
            case ast.BinOp(left, sign, right):
                try:
                    return _ARITHMETIC[type(sign)](number(left), number(right))
                except ArithmeticError:
                    raise _UndefinedError from None
            case ast.UnaryOp(sign, inner):
                return -number(inner) if isinstance(sign, ast.USub) else number(inner)
            case ast.Call(ast.Name("abs"), [inner], []):
                return abs(number(inner))
        found = value_of(self._text_of(node), result).value
        if found is None or (isinstance(found, float) and math.isnan(found)):
            raise _UndefinedError
        return found

    def _number(self, value: object) -> float:
        if not isinstance(value, int | float):
            raise TutorError(f"'{self.text}' needs a number where it has {literal(value)}.")
        return value

    def _compare(self, sign: ast.cmpop, left: Any, right: Any) -> bool:
        if isinstance(sign, ast.In | ast.NotIn):
            words = right.split() if isinstance(right, str) else right
            if not isinstance(words, list | tuple | dict):
                raise TutorError(f"'{self.text}' needs words after `in`, and has {right}.")
            return (left in list(words)) == isinstance(sign, ast.In)
        if isinstance(sign, ast.Eq | ast.NotEq):
            return self._equal(left, right) == isinstance(sign, ast.Eq)
        if self._equal(self._number(left), self._number(right)):
            return isinstance(sign, ast.LtE | ast.GtE)
        return _ORDERS[type(sign)](left, right)

    def _equal(self, left: Any, right: Any) -> bool:
        if isinstance(left, int | float) or isinstance(right, int | float):
            return is_same_number(self._number(left), self._number(right))
        return _as_words(left) == _as_words(right)


def _as_words(value: object) -> object:
    """A list of words equals the same words in one string."""
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else value


def probes_in(items: Iterable[str]) -> Iterator[str]:
    for item in items:
        yield from Fact(item).probes


def untrue(items: Iterable[str], result: Result) -> list[Fact]:
    return [fact for fact in map(Fact, items) if not fact.is_true(result)]
