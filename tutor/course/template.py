"""Fills an author's text: `{probe}` with a computed value, and `$name` with a variable."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from tutor.engine.model.records import Result, Value
from tutor.errors import TutorError
from tutor.safe import printable

T = TypeVar("T")

_VARIABLE = r"\$(?:\{(?P<braced>[A-Za-z_]\w*)\}|(?P<bare>[A-Za-z_]\w*))"
_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_TOKEN = re.compile(
    r"(?ms:^(?P<fence>`{3,}|~{3,}).*?^(?P=fence))|(?P<brace>\{\{|\}\})"
    rf"""|{_VARIABLE}|\{{(?P<probe>(?:{_QUOTED}|\{{[^{{}}]*\}}|[^{{}}"'])+)\}}"""
)
_FORMATTED = re.compile(r"""(?s)(.*?)(?::([^():"'{}]*))?""")
_MARKUP = re.compile(r"[\\`*_\[\]<>#&|~]")


def escape(text: str) -> str:
    """Plain text as Markdown that reads the same."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def unescape(markdown: str) -> str:
    """A short text as one line, for where no Markdown is drawn. Emphasis keeps its marks."""
    return " ".join(printable(re.sub(rf"\\({_MARKUP.pattern})", r"\1", markdown)).split())


def verbatim(text: str) -> str:
    """Plain text as a template that reads the same once filled."""
    return escape(text).replace("{", "{{").replace("}", "}}").replace("$", "${dollar}")


def _probe_and_format(placeholder: str) -> tuple[str, str]:
    match = _FORMATTED.fullmatch(placeholder)
    assert match is not None
    return match[1].strip(), match[2] or ""


def placeholders(*texts: str) -> Iterator[str]:
    """The probes that the texts ask for."""
    for text in texts:
        for match in _TOKEN.finditer(text):
            if match["probe"]:
                yield _probe_and_format(match["probe"])[0]


def variables(text: str) -> Iterator[str]:
    for match in _TOKEN.finditer(text):
        if (name := match["braced"] or match["bare"]) and name != "dollar":
            yield name


def fill(text: str, names: Mapping[str, str], result: Result) -> str:
    """The text as Markdown, in which no filled-in value can act as markup."""

    def replace(match: re.Match[str]) -> str:
        if match["brace"]:
            return match["brace"][0]
        if match["probe"]:
            value = _shown(*_probe_and_format(match["probe"]), result)
        elif (name := match["braced"] or match["bare"]) in names:
            value = names[name]
        else:
            return "$" if name == "dollar" else match[0]
        paragraph = text[: match.start()].rpartition("\n\n")[2]
        if paragraph.replace("\\`", "").count("`") % 2:
            # A code span takes no escapes, and only a backtick can end it.
            return printable(value).replace("`", "'")
        return escape(value)

    return printable(_TOKEN.sub(replace, text), newlines=True).strip()


def value_of(probe: str, result: Result) -> Value:
    answer = result.answers[probe]
    if not isinstance(answer, Value):
        raise TutorError(f"{probe} gives a figure, and a value is needed here.", probe=probe)
    return answer


def _shown(probe: str, spec: str, result: Result) -> str:
    answer = value_of(probe, result)
    try:
        return format(answer.value, spec) if spec and answer.value is not None else answer.text
    except (TypeError, ValueError):
        raise TutorError(
            f"The value of {probe} cannot take the format '{spec}'.", probe=probe
        ) from None


def substitute_in_placeholders(text: str, let: Mapping[str, object]) -> str:
    """The template with words from the data in its probes. `fill` puts them in its prose."""
    return _TOKEN.sub(
        lambda match: substitute(match[0], let, quoting=True) if match["probe"] else match[0], text
    )


def substitute(value: T, let: Mapping[str, object], *, quoting: bool = False) -> T:
    """The record with the variables of `let` replaced in every string that it holds.

    With `quoting`, a value that stands between quotes cannot end them.
    """

    def replace(match: re.Match[str]) -> str:
        if (name := match["braced"] or match["bare"]) not in let:
            return match[0]
        quotes = re.finditer(_QUOTED, match.string) if quoting else ()
        if any(each.start() < match.start() < each.end() for each in quotes):
            return re.sub(r"""[\\"']""", r"\\\g<0>", str(let[name])).replace("\n", r"\n")
        return str(let[name])

    def walk(item: Any) -> Any:
        if isinstance(item, str):
            return re.sub(_VARIABLE, replace, item)
        if isinstance(item, Struct):
            return structs.replace(item, **walk(structs.asdict(item)))
        if isinstance(item, dict):
            return {walk(key): walk(each) for key, each in item.items()}
        return type(item)(map(walk, item)) if isinstance(item, list | tuple) else item

    walked: T = walk(value) if let else value
    return walked
