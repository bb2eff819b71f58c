"""Lists the probes from their source, so that listing them imports no numerical library."""

import ast
from functools import cache
from pathlib import Path

from tutor.engine.model.manifest import ProbeInfo
from tutor.engine.worker import probes


@cache
def probe_index() -> dict[str, tuple[ProbeInfo, str]]:
    """Each probe by name, with the module that defines it."""
    index = {}
    for path in sorted(Path(probes.__file__).parent.glob("[!_]*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and "probe" in map(
                ast.unparse, node.decorator_list
            ):
                assert node.name not in index, f"two probes are named {node.name}"
                index[node.name] = _info(node), f"{probes.__name__}.{path.stem}"
    return index


def _info(node: ast.FunctionDef) -> ProbeInfo:
    subject = node.args.args.pop(0)
    return ProbeInfo(
        name=node.name,
        per_arm=subject.arg == "arm",
        gives="value" if node.returns and ast.unparse(node.returns) == "Value" else "figure",
        signature=ast.unparse(node.args),
        summary=" ".join((ast.get_docstring(node) or "").split("\n\n")[0].split()),
    )
