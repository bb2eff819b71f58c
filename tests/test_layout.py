"""The source stays easy to find one's way in. `lint-imports` holds the layers."""

import ast
from collections import Counter, defaultdict
from pathlib import Path

import tutor

ROOT = Path(tutor.__file__).parent
MODULES = sorted(ROOT.rglob("*.py"))
MOST_MODULES = 15


def test_no_folder_but_the_commands_is_crowded():
    folders = [path.parent for path in MODULES if not path.name.startswith("__")]
    sizes = Counter(folder.relative_to(ROOT).as_posix() for folder in folders)
    crowded = {folder: size for folder, size in sizes.items() if size > MOST_MODULES}
    assert crowded.keys() <= {"cli/commands"}, crowded


def test_each_public_class_name_has_one_meaning():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Engine" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def name_of(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


def imports_of(path, known):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                module = f"{node.module}.{alias.name}"
                yield module if module in known else node.module


def test_no_package_is_in_a_cycle_with_its_own_modules():
    """`lint-imports` compares only siblings, so it cannot see a cycle through an `__init__.py`."""
    paths = {name_of(path): path for path in MODULES}
    graph = {name: set(imports_of(path, paths)) for name, path in paths.items()}
    for package in (name for name, path in paths.items() if path.name == "__init__.py"):
        reached, unread = set(), [package]
        while unread:
            new = graph.get(unread.pop(), set()) - reached
            reached |= new
            unread += new
        assert package not in reached
