"""What could come next in a pipeline that is being typed, and what is wrong with it so far."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from tutor.engine.model.manifest import STEP_KINDS, Manifest, Option, PluginInfo
from tutor.engine.model.pipeline import PHASES, check_pipeline, phase
from tutor.errors import TutorError

_PIECE = re.compile(r"""(?P<quote>["'])(?:\\.?|(?!(?P=quote)).)*(?P<end>(?P=quote))?|.""")
_CLOSERS = {"(": ")", "[": "]"}


class Suggestion(Struct, frozen=True):
    label: str
    text: str
    """All that is typed once it is taken, up to the cursor."""
    summary: str = ""
    help: str = ""
    after: str = ""
    """What then follows the cursor."""
    final: bool = True
    """Whether taking it settles the matter, or typing goes on."""


class Completion(Struct, frozen=True):
    suggestions: tuple[Suggestion, ...] = ()
    hint: str = ""
    unfinished: bool = False
    """The cursor is in the middle of something that may well turn out right."""
    settled: str = ""
    """The steps before the one at the cursor. They are finished, so their mistakes are shown."""
    exhaustive: bool = True
    """Whether what is typed is most likely meant to pick one of the suggestions."""


def suggestions_from(summaries: Mapping[str, str]) -> list[Suggestion]:
    """Each text as a suggestion of itself, with its summary."""
    return [Suggestion(text, text, summary) for text, summary in summaries.items()]


def matching(typed: str, offered: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    """Those whose label is what was typed, then those that start with it, then that hold it."""
    typed = typed.strip(" \"'").casefold()

    def rank(each: Suggestion) -> tuple[bool, bool]:
        label = each.label.strip("\"'").casefold()
        return label != typed, not label.startswith(typed)

    return tuple(sorted((each for each in offered if typed in each.label.casefold()), key=rank))


def step_help(entry: PluginInfo) -> str:
    names = (o.name if o.default is None else f"{o.name}={o.default}" for o in entry.options)
    options = f"Options: {', '.join(names)}." if entry.options else "It has no options."
    return f"{' '.join(entry.help.split()) or entry.summary}\n{options}"


def option_help(option: Option) -> str:
    default = "It must be given." if option.default is None else f"Default: {option.default}."
    return f"{option.name}: {option.help.rstrip('.') or option.type}. {default}"


def option_values(option: Option) -> list[str]:
    return list(dict.fromkeys([*option.choices, *filter(None, [option.default])]))


def in_order(manifest: Manifest) -> list[PluginInfo]:
    """Every step, in the order in which a pipeline has them."""
    entries = manifest.of_kind(*STEP_KINDS)
    return sorted(entries, key=lambda entry: (PHASES.index(phase(entry)), entry.name))


class _Scan:
    """Where the steps and the latest option start, and what is still open at the end."""

    def __init__(self, text: str) -> None:
        self.steps, self.option, self.closing = [0], 0, ""
        for piece in _PIECE.finditer(text):
            char = piece[0]
            if piece["quote"] and not piece["end"]:
                self.closing = piece["quote"] + self.closing
            elif char in _CLOSERS:
                self.closing = _CLOSERS[char] + self.closing
            elif char in _CLOSERS.values():
                self.closing = self.closing[1:]
            elif char in ("|", "+") and not self.closing:
                self.steps.append(piece.end())
            if char in ("(", ",") and len(self.closing) == 1:
                self.option = piece.end()


def closed(text: str) -> str:
    """The text with its quotes and brackets closed, and without a last bar or plus sign."""
    closing = _Scan(text).closing
    return text + closing if closing else text.rstrip(" |+")


def _beginnings(text: str) -> Iterator[str]:
    yield closed(text)
    yield from (text[: start - 1] for start in reversed(_Scan(text).steps[1:]))


def sound_part(text: str, manifest: Manifest) -> str:
    """The steps before the first mistake."""
    for beginning in _beginnings(text):
        try:
            check_pipeline(beginning, manifest)
        except TutorError:
            continue
        return beginning.strip()
    return ""


def complete(text: str, cursor: int, entries: list[PluginInfo]) -> Completion:
    settled = text[: _Scan(text[:cursor]).steps[-1]].rstrip("|+")
    return replace(_at_cursor(text, cursor, entries), settled=settled, exhaustive=False)


def complete_last(text: str, cursor: int, entries: list[PluginInfo]) -> Completion:
    """As `complete`, where commas stand between several pipelines."""
    commas = [at + 1 for at, char in enumerate(text[:cursor]) if char == ","]
    start = max((at for at in commas if not _Scan(text[:at]).closing), default=0)
    found, head = complete(text[start:], cursor - start, entries), text[:start]
    suggestions = tuple(replace(each, text=head + each.text) for each in found.suggestions)
    return replace(found, suggestions=suggestions, settled=head.rstrip(","))


def _at_cursor(text: str, cursor: int, entries: list[PluginInfo]) -> Completion:
    before, after = text[:cursor], re.sub(r"^\w+", "", text[cursor:])
    scan, known = _Scan(before), {entry.name: entry for entry in entries}
    *earlier, entry = (known.get(re.split(r"\W", before[at:].lstrip())[0]) for at in scan.steps)
    if scan.closing:
        return _option(before, after, scan, entry) if entry else Completion()
    word = before[scan.steps[-1] :].lstrip()
    if not re.fullmatch(r"\w*", word):
        return Completion(hint=step_help(entry) if entry else "")
    head = before.removesuffix(word)
    if head.endswith(("|", "+")):
        head += " "
    if head.rstrip().endswith("+"):
        entries = [each for each in entries if phase(each) == "vectorizer"]
    least = max((PHASES.index(phase(each)) for each in earlier if each), default=0)
    names = matching(
        word,
        (
            Suggestion(e.name, head + e.name, e.summary, step_help(e), after, final=False)
            for e in entries
            if e is not entry and (word or PHASES.index(phase(e)) >= least)
        ),
    )
    if not entry:
        return Completion(names, unfinished=bool(names))
    more = {"(": "set its options"} if entry.options and not after.startswith("(") else {}
    if phase(entry) != "model" and not after:
        more[" | "] = "go on to the next step"
    if phase(entry) == "vectorizer" and not after:
        more[" + "] = "join another vectorizer to it"
    onward = (
        Suggestion(word + k, before + k, v, after=after, final=False) for k, v in more.items()
    )
    return Completion((*onward, *names), step_help(entry))


def _option(before: str, after: str, scan: _Scan, entry: PluginInfo) -> Completion:
    name, equals, value = before[scan.option :].lstrip().partition("=")
    if not equals:
        given = re.findall(r"(\w+) *=", before[scan.steps[-1] :])
        head, after = before.removesuffix(name), after.removeprefix("=")
        offered = (
            Suggestion(o.name, f"{head}{o.name}=", o.help, option_help(o), after, final=False)
            for o in entry.options
            if o.name not in given
        )
        found = matching(name, offered)
        return Completion(found, step_help(entry), unfinished=bool(found))
    option = next((each for each in entry.options if each.name == name.strip()), None)
    if option is None:
        return Completion()
    head, after = before.removesuffix(value), after.lstrip("\"'")
    values = (Suggestion(v, head + v, after=after, final=False) for v in option_values(option))
    found = matching(value, values)
    unfinished = bool(found) or not value.strip() or len(scan.closing) > 1
    return Completion(found, option_help(option), unfinished)
