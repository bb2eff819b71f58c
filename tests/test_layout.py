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
