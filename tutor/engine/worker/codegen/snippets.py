"""A snippet. That of a sweep is written once for each value, and then folded into a loop."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from tutor.engine.export import Program
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.expressions import INDENT
from tutor.engine.worker.codegen.writer import ProgramWriter, written
from tutor.engine.worker.run import Run

# A string, a tuple of numbers, or a name or number.
_PIECE = re.compile(r'("[^"\n]*"|\([\d., ]+\)|[\w.+-]+)')


def write_snippet(run: Run, copies: str, scored: bool, over: str, values: Sequence[Any]) -> Program:
    option = over.rpartition("__")[2]

    def write(writer: ProgramWriter) -> ProgramWriter:
        writer.copier.spelled_out = option
        writer.write(scored)
        return writer

    runs = [run.vary({over: value}) for value in values] or [run]
    writers = [written(each, copies, True, write) for each in runs]
    page = writers[0].page
    if values:
        versions = [each.page.blocks for each in writers]
        same = (len(set(blocks)) == 1 for blocks in zip(*versions, strict=False))
        start = next((index for index, is_same in enumerate(same) if not is_same), 0)
        rest = [page.joined(each[start:]) for each in versions]
        name, shown = page.claim(option), [literal(value) for value in values]
        page.blocks[start:] = _loop(name, shown, rest) or _one_by_one(option, shown, rest)
        for other in writers[1:]:
            page.imports |= other.page.imports
            page.attachments += other.page.attachments
    return page.snippet(writers[0].reader.given())


def _loop(name: str, values: list[str], versions: list[str]) -> list[str]:
    """The loop, if the versions differ only in the value itself."""
    pieces = [_PIECE.split(each) for each in versions]
    if len({len(each) for each in pieces}) > 1:
        return []
    body = ""
    for found in zip(*pieces, strict=True):
        if len(set(found)) == 1:
            body += found[0]
        elif list(found) == values:
            body += name
        else:
            return []
    body = textwrap.indent(f'print(f"{{{name}=}}")\n{body}', INDENT)
    return [f"for {name} in [{', '.join(values)}]:\n{body}"]


def _one_by_one(option: str, values: list[str], versions: list[str]) -> list[str]:
    titles = (literal(f"{option}={value}") for value in values)
    return [f"\nprint({title})\n{code}" for title, code in zip(titles, versions, strict=True)]
