"""Python expressions that can be wrapped to a width."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

WIDTH = 100
INDENT = "    "


@dataclass(frozen=True)
class Brackets:
    """A call or a display. Each item is a prefix, such as `min_df=`, and an expression."""

    opening: str
    items: tuple[tuple[str, "Expression"], ...]
    closing: str = ")"
    defaults: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For an estimator, what the items that were left out would be, by prefix."""
    comma: str = ","

    @property
    def inside(self) -> str:
        return f"{self.comma} ".join(f"{prefix}{item}" for prefix, item in self.items)

    def __str__(self) -> str:
        return f"{self.opening}{self.inside}{self.closing}"


Expression = Brackets | str


def call(function: str, /, *arguments: Expression, **keywords: Expression) -> Brackets:
    named = [(f"{name}=", value) for name, value in keywords.items()]
    return Brackets(f"{function}(", (*(("", each) for each in arguments), *named))


def list_of(items: Iterable[Expression]) -> Brackets:
    return Brackets("[", tuple(("", item) for item in items), "]")


def comprehension(*clauses: Expression) -> Brackets:
    return replace(list_of(clauses), comma="")


def dict_of(pairs: Iterable[tuple[str, Expression]]) -> Brackets:
    return Brackets("{", tuple((f"{key}: ", value) for key, value in pairs), "}")


def in_f_string(code: str) -> str:
    """A variable, or a string of plain letters, as it stands inside an f-string."""
    return code.strip('"') if code.startswith('"') else f"{{{code}}}"


def quoted(text: str) -> str:
    """An f-string, or a plain one if the text has nothing to fill in."""
    return f'f"{text}"' if "{" in text else f'"{text}"'


def fits(text: str) -> bool:
    return len(text) <= WIDTH


def line(before: str, expression: Expression, after: str = "", indent: str = "") -> str:
    """On one line if it fits; or else with its items on one line, or on one each."""
    flat = f"{indent}{before}{expression}{after}"
    if len(flat) <= WIDTH or isinstance(expression, str) or not expression.items:
        return flat
    inner = indent + INDENT
    items = [inner + expression.inside]
    if len(items[0]) > WIDTH:
        comma = expression.comma if len(expression.items) > 1 else ""
        items = [line(prefix, item, comma, inner) for prefix, item in expression.items]
    closing = f"{indent}{expression.closing}{after}"
    return "\n".join([f"{indent}{before}{expression.opening}", *items, closing])
