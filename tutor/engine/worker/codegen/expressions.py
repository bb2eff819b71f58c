"""Python expressions that can be wrapped to a width, and merged across the points of a grid."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

WIDTH = 100


@dataclass(frozen=True)
class Brackets:
    """A call or a display. Each item is a prefix, such as `min_df=`, and an expression."""

    opening: str
    items: tuple[tuple[str, "Expression"], ...]
    closing: str = ")"
    defaults: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What the items that were left out would be, by prefix."""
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


def dict_of(pairs: Iterable[tuple[str, Expression]], closing: str = "}") -> Brackets:
    return Brackets("{", tuple((f"{key}: ", value) for key, value in pairs), closing)


def line(before: str, expression: Expression, after: str = "", indent: str = "") -> str:
    """On one line if it fits; or else with its items on one line, or on one each."""
    flat = f"{indent}{before}{expression}{after}"
    if len(flat) <= WIDTH or isinstance(expression, str) or not expression.items:
        return flat
    inner = indent + "    "
    items = [inner + expression.inside]
    if len(items[0]) > WIDTH:
        comma = expression.comma if len(expression.items) > 1 else ""
        items = [line(prefix, item, comma, inner) for prefix, item in expression.items]
    closing = f"{indent}{expression.closing}{after}"
    return "\n".join([f"{indent}{before}{expression.opening}", *items, closing])


def merge(versions: Sequence[Expression], axes: Mapping[str, Sequence[str]]) -> Expression:
    """One expression that is each version in turn, as the variables in `axes` take their values."""
    if all(version == versions[0] for version in versions):
        return versions[0]
    texts = [*map(str, versions)]
    for variable, values in axes.items():
        if texts == list(values):
            return variable
    return _merge_items(versions, axes) or _look_up(versions, axes)


def _merge_items(
    versions: Sequence[Expression], axes: Mapping[str, Sequence[str]]
) -> Brackets | None:
    calls = [version for version in versions if isinstance(version, Brackets)]
    plain = [[item for prefix, item in each.items if not prefix] for each in calls]
    shapes = {(c.opening, c.closing, len(items)) for c, items in zip(calls, plain, strict=True)}
    if len(calls) < len(versions) or len(shapes) > 1:
        return None
    prefixes = dict.fromkeys(prefix for each in calls for prefix, _ in each.items if prefix)
    named = [{**each.defaults, **dict(each.items)} for each in calls]
    if any(prefix not in each for each in named for prefix in prefixes):
        return None
    items = [("", merge(column, axes)) for column in zip(*plain, strict=True)]
    items += [(prefix, merge([each[prefix] for each in named], axes)) for prefix in prefixes]
    return replace(calls[0], items=tuple(items))


def _look_up(versions: Sequence[Expression], axes: Mapping[str, Sequence[str]]) -> Brackets:
    """A dictionary of the versions, keyed by the fewest variables that tell them apart."""

    def keys(variables: list[str]) -> list[str]:
        rows = zip(*(axes[variable] for variable in variables), strict=True)
        return [row[0] if len(row) == 1 else f"({', '.join(row)})" for row in rows]

    needed = list(axes)
    for variable in axes:
        if fewer := [each for each in needed if each != variable]:
            pairs = set(zip(keys(fewer), map(str, versions), strict=True))
            needed = fewer if len(pairs) == len(set(keys(fewer))) else needed
    table = dict(zip(keys(needed), versions, strict=True))
    return dict_of(table.items(), f"}}[{', '.join(needed)}]")
