"""Judges functions and objects: the same calls on the learner's code and on the reference."""

import copy
import re
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from msgspec.structs import replace

from tutor.engine.model.exercises import Examine, Ruling
from tutor.engine.worker.judge import results
from tutor.engine.worker.judge.guard import (
    ExerciseFaultError,
    Guard,
    LoadedCode,
    Ran,
    fault,
    shortened,
)
from tutor.engine.worker.judge.inputs import NAMES, InputMaker
from tutor.engine.worker.judge.shrinking import Input, shrink
from tutor.wording import counted


@dataclass(frozen=True)
class _Case:
    call: str
    given: Input
    expected: Any


def judge_calls(request: Examine, guard: Guard) -> Ruling:
    return _Hearing(request, guard).ruling()


@lru_cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<exercise>", "eval", dont_inherit=True)


def _place(call: str, given: Input) -> Ruling:
    lines = tuple(f"{name} = {results.shown(value)}" for name, value in given.items())
    return Ruling(finding="crash", message="", given=lines, call=call.strip())


def _error_type(failure: Ruling) -> tuple[str, str]:
    return failure.finding, failure.error.partition(":")[0]


class _Hearing:
    def __init__(self, request: Examine, guard: Guard) -> None:
        self._rubric, self._guard = request.rubric, guard
        self._reference = self._own(self._rubric.reference, "reference")
        # The answers are worked out first, so that nothing in the learner's code can change them.
        self._cases = self._all_cases()
        self._learner = LoadedCode(guard, request.code)

    def ruling(self) -> Ruling:
        started = self._learner.start()
        if started.failure:
            return replace(started.failure, printed=shortened(started.printed))
        runs: list[Ran] = []
        for case in self._cases:
            runs.append(self._call(self._learner, case.call, case.given))
            if not self._is_right(runs[-1], case):
                return self._failure(case, runs)
        inputs = len({repr(case.given) for case in self._cases})
        message = f"Your code gives the right result for all {counted(inputs, 'input')}."
        return Ruling(
            finding="passed",
            message=message if inputs > 1 else "Your code gives the right result.",
            printed=shortened(self._learner.opening + runs[0].printed),
        )

    def _failure(self, case: _Case, runs: list[Ran]) -> Ruling:
        first = ran = runs[-1]
        self._guard.settle(self._described(case, ran))

        def still_fails(given: Input) -> bool:
            nonlocal case, ran
            if (smaller := self._case(case.call, given)) is None:
                return False
            again = self._call(self._learner, case.call, given)
            if self._is_right(again, smaller) or not self._fail_alike(again, first):
                return False
            case, ran = smaller, again
            return True

        shrink(case.given, still_fails)
        ruling = self._described(case, ran)
        self._guard.settle(ruling)
        return replace(ruling, advice=self._advice(case, ran, runs))

    def _described(self, case: _Case, ran: Ran) -> Ruling:
        printed = shortened(self._learner.opening + ran.printed)
        if ran.failure and ran.failure.finding == "missing":
            return replace(ran.failure, given=(), call="", printed=printed)
        ruling = ran.failure or replace(
            _place(case.call, case.given),
            finding="differs",
            message=results.difference(ran.value, case.expected, self._rubric.tolerance),
            got=results.shown(ran.value),
        )
        return replace(ruling, expected=results.shown(case.expected), printed=printed)

    def _advice(self, shown: _Case, ran: Ran, runs: list[Ran]) -> str:
        """The message of the known mistake that is most like the attempt."""
        partly = ""
        for number, mistake in enumerate(self._rubric.wrong, 1):
            wrong = LoadedCode(self._guard, mistake.code, f"wrong solution {number}")
            if wrong.start().failure:
                continue
            if not self._are_alike(self._call(wrong, shown.call, shown.given), ran):
                continue
            runs += (self._call(self._learner, c.call, c.given) for c in self._cases[len(runs) :])
            unlike = [
                (case, own)
                for case, own in zip(self._cases, runs, strict=True)
                if not self._are_alike(self._call(wrong, case.call, case.given), own)
            ]
            if not unlike:
                return mistake.message
            # The attempt may have this mistake and another one too.
            if not any(self._is_right(own, case) for case, own in unlike):
                partly = partly or mistake.message
        return partly

    def _is_right(self, ran: Ran, case: _Case) -> bool:
        return self._are_alike(ran, Ran(case.expected))

    def _are_alike(self, one: Ran, other: Ran) -> bool:
        if one.failure or other.failure:
            return self._fail_alike(one, other)
        if results.is_undefined(one.value) and results.is_undefined(other.value):
            return True
        return results.are_same(one.value, other.value, self._rubric.tolerance, self._rubric.order)

    def _fail_alike(self, one: Ran, other: Ran) -> bool:
        if one.failure and other.failure:
            return _error_type(one.failure) == _error_type(other.failure)
        return one.failure is other.failure

    def _call(self, program: LoadedCode, call: str, given: Input) -> Ran:
        def work() -> Any:
            return results.plain(eval(_compiled(call), program.names | copy.deepcopy(given)))

        return self._guard.run(program, work, _place(call, given))

    def _own(self, code: str, role: str) -> LoadedCode:
        program = LoadedCode(self._guard, code, role)
        if failure := program.start().failure:
            raise fault(role, failure)
        return program

    def _case(self, call: str, given: Input) -> _Case | None:
        """None for an input that the exercise is not about."""
        if self._rubric.valid and not self._call(self._reference, self._rubric.valid, given).value:
            return None
        ran = self._call(self._reference, call, given)
        if ran.failure or results.is_undefined(ran.value):
            return None
        return _Case(call, given, ran.value)

    def _all_cases(self) -> list[_Case]:
        rubric = self._rubric
        chosen = list(rubric.inputs) if rubric.inputs or rubric.generate else [{}]
        cases = [self._chosen(call, given) for given in chosen for call in rubric.call]
        if rubric.generate:
            made = sorted(map(self._generated, range(rubric.cases)), key=lambda x: len(repr(x)))
            usable = [case for x in made for call in rubric.call if (case := self._case(call, x))]
            if len(usable) < len(made) * len(rubric.call) / 4:
                problem = "Most of its generated inputs are not valid, or make its reference fail."
                ran = self._call(self._reference, rubric.call[0], made[0])
                raise ExerciseFaultError(f"{problem} {ran.failure.error if ran.failure else ''}")
            cases += usable
        return cases

    def _chosen(self, call: str, given: Input) -> _Case:
        ran = self._call(self._reference, call, given)
        if ran.failure:
            raise fault("reference", ran.failure)
        if results.is_undefined(ran.value):
            raise ExerciseFaultError(f"Its reference gives NaN for the input {given}.")
        return _Case(call, given, ran.value)

    def _generated(self, seed: int) -> Input:
        maker = InputMaker(seed)
        given: Input = {}

        def work() -> None:
            for name, expression in self._rubric.generate.items():
                code = _compiled(_with_makers_apart(expression))
                given[name] = eval(code, self._reference.names | given | {"_maker": maker})

        if failure := self._guard.run(self._reference, work).failure:
            raise fault("`generate`", failure)
        return given


def _with_makers_apart(expression: str) -> str:
    """An input may be called `tokens`, and a later one may still call `tokens()`."""
    return re.sub(rf"(?<![\w.])({'|'.join(NAMES)})\(", r"_maker.\1(", expression)
