"""Writes small plugins."""

from textwrap import dedent

HOOKS = {"Technique": "techniques", "Vectorizer": "vectorizers", "Model": "models"}


def write_plugin(path, code, *records):
    """Each record is source, such as `Technique(f, "word")`."""
    hooks = {}
    for record in records:
        hooks.setdefault(HOOKS.get(record.partition("(")[0], "datasets"), []).append(record)
    source = "from tutor import Corpus, Dataset, Model, Technique, Vectorizer, hookimpl\n"
    source += dedent(code)
    for hook, own in hooks.items():
        source += f"\n\n@hookimpl\ndef register_{hook}():\n    return [{', '.join(own)}]\n"
    path.write_text(source)
    return path


def write_step(folder, name, body="return word", top="", options="", file=""):
    """A word-level technique in a file of its own."""
    code = f"{top}\ndef {name}(word{options}):\n    {body}\n"
    return write_plugin(folder / f"{file or name}.py", code, f'Technique({name}, "word")')
