"""Snippets: of an experiment, with what a question asked for; or of a sweep, as a loop."""

import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tutor.engine.export import Program, offer_to_nltk
from tutor.engine.model.records import Value
from tutor.engine.model.syntax import literal, parse_probe
from tutor.engine.model.values import yes_no
from tutor.engine.worker.codegen.expressions import INDENT, call, fits, line, list_of
from tutor.engine.worker.codegen.prepared import PreparedData, other_test, prepared_data
from tutor.engine.worker.codegen.writer import ProgramWriter, written
from tutor.engine.worker.run import ArmRun, Run
from tutor.engine.worker.text.documents import load_documents

# A string, a tuple of numbers, or a name or number.
_PIECE = re.compile(r'("[^"\n]*"|\([\d., ]+\)|[\w.+-]+)')
# A call whose arguments were moved to the next line. A longer value may cause that.
_WRAPPED = re.compile(r"\(\n +(.*)\n *\)")
_ASSIGNED_CALL = re.compile(r"( *)(\w+ = )(\w+)\((.*)\)")


def write_snippet(
    run: Run,
    copies: str,
    scored: bool,
    probes: Sequence[str],
    answer: Callable[[str], Any],
    question: bool,
) -> Program:
    """It prints the probes too, if their spellings turn out to give the tutor's `answer`."""
    shown = _asked_arms(run, probes) if question and not scored else run.arms
    prepared = prepared_data(shown, scored) if question else None
    if prepared and scored and (other := other_test(shown[0], probes)):
        description = f"{prepared.description}. _2 marks a second test"
        prepared = PreparedData(prepared.variables | other, description)

    def write(writer: ProgramWriter, probes: Sequence[str]) -> Program | None:
        if question:
            writer.for_question(shown, prepared)
        arms = writer.write(scored, probes=probes)
        found = writer.snippet()
        measures = [each for arm in arms for each in arm.measures]
        if not any(each.must_be_tried for each in measures):
            return found
        answers = [answer(each.probe) for each in measures]
        return found if _prints(writer, found, Path(copies), answers) else None

    found = written(run, copies, True, partial(write, probes=probes))
    found = found or written(run, copies, True, partial(write, probes=()))
    assert found
    return found


def _asked_arms(run: Run, probes: Sequence[str]) -> Sequence[ArmRun]:
    """All of them, unless each probe names its arm."""
    names = {parse_probe(each).arm for each in probes}
    asked = [arm for arm in run.arms if arm.name in names]
    return asked if asked and None not in names else run.arms


def _prints(writer: ProgramWriter, snippet: Program, cache: Path, answers: list[Value]) -> bool:
    """A spelling suits most pipelines but not all, so the snippet is run to find out."""
    printed: list[Any] = []
    names: dict[str, Any] = {"print": lambda title, *values: printed.extend(values)}
    names |= snippet.variables
    for data, variables in writer.reader.given_names.items():
        documents = load_documents(data, 0, writer.run.manifest)
        if "texts" in variables:
            names[variables["texts"]] = list(documents.texts)
        if "rows" in variables:
            columns, numbers = documents.facts.column_names, documents.facts.columns.tolist()
            names[variables["rows"]] = [dict(zip(columns, row, strict=True)) for row in numbers]
        if "labels" in variables:
            names[variables["labels"]] = [documents.facts.classes[i] for i in documents.labels()]
    offer_to_nltk(snippet, cache)
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        exec(snippet.source, names)
        return all(map(_agree, printed, answers)) and len(printed) == len(answers)
    return False


def _agree(printed: Any, answer: Value) -> bool:
    if isinstance(answer.value, int | float):
        return bool(np.isclose(printed, answer.value, atol=1e-6))
    if isinstance(printed, bool | np.bool_):
        return answer == yes_no(bool(printed))
    return str(printed).casefold() in (answer.text.casefold(), str(answer.value).casefold())


def write_sweep(
    run: Run,
    copies: str,
    scored: bool,
    probes: Sequence[str],
    over: str,
    values: Sequence[Any],
    question: bool,
) -> Program:
    """It is written once for each value, and then folded into a loop."""
    option, runs = over.rpartition("__")[2], [run.vary({over: each}) for each in values]
    arms = [arm for each in runs for arm in each.arms]
    prepared = prepared_data(arms, scored) if question else None

    def write(writer: ProgramWriter, prepared: PreparedData | None = prepared) -> ProgramWriter:
        writer.copier.spelled_out = option
        if question:
            writer.for_question(writer.run.arms, prepared)
        writer.write(scored, probes=probes)
        return writer

    if question and scored and over == "sample":
        each_own = [partial(write, prepared=prepared_data(each.arms, scored)) for each in runs]
        writers = [
            written(each, copies, True, own) for each, own in zip(runs, each_own, strict=True)
        ]
        if found := _over_samples(writers, values):
            return found
    first, *others = (written(each, copies, True, write) for each in runs)
    page, versions = first.page, [each.page.blocks for each in (first, *others)]
    same = (len(set(blocks)) == 1 for blocks in zip(*versions, strict=False))
    start = next((index for index, is_same in enumerate(same) if not is_same), 0)
    rest = [page.joined(each[start:]) for each in versions]
    name, shown = page.claim(option), [literal(value) for value in values]
    page.blocks[start:] = _loop(name, shown, rest) or _one_by_one(option, shown, rest)
    for other in others:
        page.imports |= other.page.imports
        page.attachments += other.page.attachments
    return first.snippet()


def _over_samples(writers: Sequence[ProgramWriter], sizes: Sequence[int]) -> Program | None:
    """A loop over samples that the tutor has drawn, if the same lines serve them all."""
    page, pairs = writers[0].page, []
    variables: dict[str, list[str]] = {}
    for writer, size in zip(writers, sizes, strict=True):
        # The first block is the comment that says what the texts are.
        if not (sample := writer.reader.prepared) or writer.page.blocks[1:] != page.blocks[1:]:
            return None
        variables |= {f"{name}_{size}": each for name, each in sample.variables.items()}
        pairs.append(call("", *(f"{name}_{size}" for name in sample.variables)))
        names = ", ".join(sample.variables)
    body = _indented(page.joined(['print(len(texts), "documents")', *page.blocks[1:]]))
    page.blocks = [f"{line(f'for {names} in ', list_of(pairs), ':')}\n{body}"]
    return page.snippet(f"It is given the lists {', '.join(variables)}: the samples.", variables)


def _loop(name: str, values: list[str], versions: list[str]) -> list[str]:
    """The loop, if the versions differ only in the value itself."""
    if len({each.count("\n") for each in versions}) > 1:
        versions = [_WRAPPED.sub(r"(\1)", each) for each in versions]
    pieces = [_PIECE.split(each) for each in versions]
    if len({len(each) for each in pieces}) > 1:
        return []
    body = ""
    for found in zip(*pieces, strict=True):
        if len(set(found)) == 1:
            body += found[0]
        elif list(found) == values:
            body += name
        elif len(stems := {*map(str.removesuffix, found, values)}) == 1 and min(stems).isalpha():
            # A definition that is named after its value needs only one name inside the loop.
            body += min(stems)
        else:
            return []
    return [f"for {name} in [{', '.join(values)}]:\n{_indented(_labelled(body, name))}"]


def _labelled(body: str, name: str) -> str:
    """It prints the variable on the line of its one figure, or else above its figures."""
    label = f"{{{name}=}}"
    before, start, rest = body.rpartition('print(f"')
    if start and body.count("print(") == 1:
        joined = f"{before}{start}{label}, {rest}"
        if fits(INDENT + joined.splitlines()[-1]):
            return joined
    return f'print(f"{label}")\n{body}'


def _indented(body: str) -> str:
    return "\n".join(map(_wrapped, textwrap.indent(body, INDENT).split("\n")))


def _wrapped(code: str) -> str:
    """A line of a loop may be too wide, now that it is indented and has a name for the value."""
    if fits(code) or not (found := _ASSIGNED_CALL.fullmatch(code)):
        return code
    indent, before, function, arguments = found.groups()
    return line(before, call(function, arguments), indent=indent)


def _one_by_one(option: str, values: list[str], versions: list[str]) -> list[str]:
    titles = (literal(f"{option}={value}") for value in values)
    return [f"\nprint({title})\n{code}" for title, code in zip(titles, versions, strict=True)]
