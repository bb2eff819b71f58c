"""The experiment as a standalone program."""

import msgspec

from tutor.engine.model.records import Value
from tutor.engine.worker.codegen.writer import ProgramWriter
from tutor.engine.worker.probes import probe
from tutor.engine.worker.run import Run


@probe
def program(
    run: Run, scored: bool = True, group: int = 26, copies: str = "", place: str = ""
) -> Value:
    """The source of a program that prints the experiment's figures, and the files that it needs.

    The answer holds paths, which a job's key ignores, so the caller sums them up in `place`.
    """
    found = ProgramWriter(run, copies).program(scored, group)
    return Value(msgspec.to_builtins(found), f"{len(found.source.splitlines())} lines")
