"""The architecture page maps the tree as it is."""

import re

from support import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()
PACKAGE = ROOT / "tutor"
FOLDER_ROWS = re.findall(r"(?m)^\| `([\w/]+)/` \|(.*)$", PAGE)


def test_every_folder_with_code_has_a_row():
    modules = [path for path in PACKAGE.rglob("*.py") if path.name != "__init__.py"]
    folders = {str(path.parent.relative_to(PACKAGE)) for path in modules} - {"."}
    assert folders <= {folder for folder, _ in FOLDER_ROWS}


def test_each_row_names_files_of_its_folder():
    for folder, row in FOLDER_ROWS:
        top = ROOT if folder in ("plugins", "lessons") else PACKAGE
        assert (top / folder).is_dir(), folder
        for name in re.findall(r"`(\w+\.\w+)`", row):
            assert (top / folder / name).is_file(), (folder, name)


def test_each_path_in_the_prose_exists():
    paths = re.findall(r"`(\w+/[\w/]+\.py)`", PAGE)
    assert paths
    for path in paths:
        assert (PACKAGE / path).is_file() or (PACKAGE / "engine/worker" / path).is_file(), path
