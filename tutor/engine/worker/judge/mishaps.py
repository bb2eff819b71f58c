"""Says in a beginner's words why some code failed or was stopped, and at which of their lines."""

import builtins
import re
import sys
import traceback
from difflib import get_close_matches
from types import FrameType

from msgspec.structs import replace

from tutor.engine.model.exercises import Finding, Ruling

LEARNER = "<your code>"
"""The file name under which the code being judged is compiled."""

_IMPORTS = {"np": "import numpy as np", "Counter": "from collections import Counter"}
_LIKELY_VARIABLES = {"code", "keyword", "numbers", "token", "tokenize", "types"}
"""Python has modules of these names, but a learner almost always means a name of their own."""
_MODULES = {*sys.stdlib_module_names, "sklearn", "nltk", "numpy", "scipy"} - _LIKELY_VARIABLES
_MEANINGS = {
    "NotFittedError": "An object was used before it had learned anything. Call its fit first.",
    "InvalidParameterError": "An option has a value that scikit-learn does not accept.",
    "UnboundLocalError": "A variable is used before the function has given it a value.",
    "ModuleNotFoundError": "There is no module of that name here. Check the spelling. You can "
    "use Python's own modules, sklearn, nltk, numpy and scipy.",
    "ImportError": "The module has nothing of that name. Check the spelling and the capitals.",
    "KeyError": "A dictionary was asked for a key that it does not have.",
    "IndexError": "A position is past the end. Positions start at 0, so the last is len(...) - 1.",
    "ZeroDivisionError": "A number was divided by zero. Decide what should happen in that case.",
    "AttributeError": "A value has no method or attribute of that name. Check the spelling, and "
    "that the value is of the type that you expect.",
    "TypeError": "A value is of the wrong type, or a call has the wrong arguments.",
    "ValueError": "A function was given a value that it cannot use.",
    "RecursionError": "A function calls itself again and again, and never stops.",
    "FileNotFoundError": "There is no such file. Your code runs in a folder of its own, which "
    "holds only the file that the task names, if any.",
    "AssertionError": "One of your own assert statements is false.",
    "NotImplementedError": "This part is still to be written.",
}
_STOPS: dict[Finding, str] = {
    "exit": "Your code called exit(), so it gave no result. Take that call out. A function gives "
    "its result with return.",
    "input": "Your code waits for typing, but nobody can type during a check. Take out input(): "
    "the check gives your code all that it needs.",
    "flood": "Your code printed far too much, and was stopped. Is there a print in a loop that "
    "never ends?",
    "memory": "Your code used too much memory, and was stopped. Does a list grow in a loop that "
    "never ends, or is a very large array made?",
    "crash": "Your code ended its whole process, by a crash or by a call such as os._exit(). "
    "Nothing is lost.",
}


def stopped(finding: Finding, limit: float) -> str:
    if finding == "time":
        return (
            f"Your code was still running after {limit:g} s, and was stopped. "
            "Is there a loop that never ends?"
        )
    return _STOPS[finding]


def at_line(ruling: Ruling, code: str, line: int) -> Ruling:
    lines = re.split(r"\r\n?|\n", code)
    if not 0 < line <= len(lines):
        return ruling
    return replace(ruling, line=line, source=lines[line - 1].strip()[:200])


def line_running(frame: FrameType | None) -> int:
    """The innermost line of the learner's that led to this frame."""
    while frame and frame.f_code.co_filename != LEARNER:
        frame = frame.f_back
    return (frame.f_lineno or 0) if frame else 0


def in_one_line(error: BaseException) -> str:
    text = " ".join(str(error).replace("*" * 70, "").split())
    if "Traceback (most recent call last)" in text:
        # A search whose fits all failed quotes their tracebacks. The cause is on the last line.
        return str(error).strip().splitlines()[-1][:400]
    return f"{type(error).__name__}: {text[:400]}".removesuffix(": ")


def unreadable(error: Exception, code: str) -> Ruling:
    if not isinstance(error, SyntaxError):
        message = "Python cannot read this code."
        return Ruling(finding="error", message=message, error=in_one_line(error))
    if isinstance(error, IndentationError):
        message = (
            "The spaces at the start of this line do not fit. The lines under a def, if or for "
            "move in by four spaces, all by the same amount."
        )
    else:
        message = (
            "Python cannot read this line. Look for a missing bracket, quote, comma or colon, "
            "here or on the line before."
        )
    ruling = Ruling(finding="error", message=message, error=f"{type(error).__name__}: {error.msg}")
    return at_line(ruling, code, error.lineno or 0)


def failed(error: BaseException, code: str, defined: list[str]) -> Ruling:
    """The ruling for an error that came out of the code, or out of a call on what it made."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == LEARNER
    ]
    if isinstance(error, SystemExit):
        ruling = Ruling(finding="exit", message=_STOPS["exit"])
    elif isinstance(error, MemoryError):
        ruling = Ruling(finding="memory", message=_STOPS["memory"])
    elif type(error) is NameError and error.name and not frames:
        message = f"Your code does not define {error.name}, which the check needs."
        if close := get_close_matches(error.name, defined, 1):
            message += f" It defines {close[0]}: change that name."
        ruling = Ruling(finding="missing", message=message)
    else:
        known = [*defined, *(frames[-1][0].f_locals if frames else ())]
        ruling = Ruling(finding="error", message=_meaning(error, known), error=in_one_line(error))
    return at_line(ruling, code, frames[-1][1] if frames else 0)


def _meaning(error: BaseException, known: list[str]) -> str:
    if type(error) is NameError and error.name:
        return f"Python does not know the name {error.name}. {_name_advice(error.name, known)}"
    if isinstance(error, AttributeError) and error.name and error.obj is None:
        return "A value here is None. A function gives None if it has no return, as list.sort does."
    if type(error) is LookupError and "nltk" in str(error).lower():
        return (
            "That part of NLTK needs a download, which a check cannot make. Its stemmers, stop "
            "lists and WordNet's lemmas work here. word_tokenize does not: use a pattern."
        )
    meanings = (_MEANINGS.get(kind.__name__) for kind in type(error).__mro__)
    return next(filter(None, meanings), "Your code stopped with an error.")


def _name_advice(name: str, known: list[str]) -> str:
    if name in _IMPORTS:
        return f"Add this line at the top: {_IMPORTS[name]}"
    if name in _MODULES:
        return f"Add this line at the top: import {name}"
    if close := get_close_matches(name, [*known, *dir(builtins)], 1, 0.75):
        return f"Did you mean {close[0]}?"
    return "Check its spelling, and that it is imported or given a value before this line."
