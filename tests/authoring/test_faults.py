"""A faulty plugin is named in a clear message, and the rest of the tutor keeps working."""

import json

import pytest

from support.jobs import answer, job
from support.lessons import predict_block, write_lesson
from support.plugins import write_plugin, write_step
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Data
from tutor.errors import TutorError

TEXTS = ["aa bb", "bb cc"]
AT_IMPORT = {
    "raises": ("1 / 0", "ZeroDivisionError: division by zero (raises.py, line 2)"),
    "misspelt": ("def (", "SyntaxError"),
    "lacks": ("import not_installed_here", "No module named 'not_installed_here'"),
    "exits": ("import sys; sys.exit(3)", "it called sys.exit(3)"),
    "crashes": ("import os; os.abort()", "it crashed its process"),
    "hangs": ("import time; time.sleep(600)", "it hung"),
    "no_hook": ("def step(word): return word", "registers nothing"),
    "wrong_hook": (
        "@hookimpl\ndef register_technique(): return []",
        "loaded: Unknown hook 'register_technique'. Did you mean 'register_techniques'?",
    ),
    "no_list": ("@hookimpl\ndef register_models(): return len", "must return a list of"),
    "no_record": ("@hookimpl\ndef register_models(): return [len]", "list of tutor.Model"),
}
RECORDS = {
    "shapeless": ('Technique(f, "words")', "shape 'words' for f. Did you mean 'word'?"),
    "nameless": ('Technique(lambda word: word, "word")', "use a named function"),
    "odd_example": ('Technique(f, "word", example=3)', "example"),
    "odd_option": ('Technique(f, "word", example_options={"x": 1})', "no option of f"),
}
IN_A_RUN = {
    "fails": ("raise KeyError(word)", "The plugin fails failed: KeyError"),
    "refuses": ('raise ValueError("Not that.")', "refuses: Not that."),
    "garbles": ('raise ValueError("\\udc80")', "garbles: "),
    "quits": ("raise SystemExit", "The plugin quits failed: it called sys.exit()"),
    "asks": ("return input()", "The plugin asks failed: EOFError"),
    "counts": ("return len(word)", "The plugin counts returned int"),
    "dies": ("import os; os.abort()", "The plugin dies crashed its process"),
    "spins": ("while True: print(word)", "The plugin spins hung"),
}
OTHERS = """
class Odd:
    def fit(self, inputs, labels=None): return self
    def transform(self, inputs): return "rows"
    def predict(self, inputs): return ["yes"]
class Stuck(Odd):
    def fit(self, inputs, labels=None):
        while True: pass
def no_text(text): return None
def no_tokens(text): return text
def no_strings(tokens): return [1]
def no_object(): return 7
def no_matrix(): return Odd()
def no_labels(): return Odd()
def stuck(): return Stuck()
def no_corpus(): return ["text"]
"""


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, _private_folders):
    folder = tmp_path_factory.mktemp("faulty")
    for name, (code, _) in AT_IMPORT.items():
        write_plugin(folder / f"{name}.py", code)
    for name, (record, _) in RECORDS.items():
        write_plugin(folder / f"{name}.py", "def f(word): return word", record)
    for name, (body, _) in IN_A_RUN.items():
        write_step(folder, name, body)
    write_step(
        folder, "chats", "print('{'); __import__('os').write(1, b'{'); return word", "print(1)"
    )
    write_step(folder, "twin", file="one")
    write_step(folder, "twin", file="other")
    write_plugin(
        folder / "others.py",
        OTHERS,
        *('Technique(no_text, "text")', 'Technique(no_tokens, "tokenizer")'),
        *('Technique(no_strings, "tokens")', "Vectorizer(no_object)", "Vectorizer(no_matrix)"),
        *("Vectorizer(stuck)", "Model(no_labels)", "Dataset(no_corpus)"),
    )
    with Engine(sorted(folder.glob("*.py"))) as engine:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "3")
            engine.manifest()
        yield engine


@pytest.mark.parametrize(("name", "case"), (AT_IMPORT | RECORDS).items())
def test_a_plugin_that_does_not_load_is_named(faulty, name, case):
    [message] = [each.message for each in faulty.manifest().problems if each.name == name]
    assert f"{name}.py" in message and case[1] in message
    with pytest.raises(TutorError) as error:
        faulty.validate(job(TEXTS, "called_otherwise | count", "a.features"))
    assert "Unknown step 'called_otherwise'" in str(error.value) and message in str(error.value)


@pytest.mark.parametrize(("name", "case"), IN_A_RUN.items())
def test_a_fault_in_a_run_is_named_and_the_next_run_works(faulty, monkeypatch, name, case):
    with monkeypatch.context() as patch, pytest.raises(TutorError) as error:
        if name == "spins":
            patch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "0.5")
        answer(faulty, TEXTS, name, "a.tokens")
    assert case[1] in str(error.value)
    assert answer(faulty, [*TEXTS, name], "lowercase", "a.tokens") == 5


@pytest.mark.parametrize(
    "pipeline",
    ["no_text | count", "no_tokens | count", "no_strings | count", "no_object", "no_matrix"],
)
def test_a_wrong_type_is_named(faulty, pipeline):
    with pytest.raises(TutorError, match=rf"The plugin {pipeline.split()[0]} .* must"):
        answer(faulty, TEXTS, pipeline, "a.features")


def test_a_faulty_model_dataset_or_fit_is_named(faulty, monkeypatch):
    with pytest.raises(TutorError, match="The plugin no_labels returned"):
        answer(faulty, Data("pros_cons", sample=50), "count | no_labels", "a.score")
    with pytest.raises(TutorError, match=r"The plugin no_corpus .* not a tutor\.Corpus"):
        answer(faulty, "no_corpus", [], "size")
    monkeypatch.setenv("TEXT_TUTOR_PATIENCE_SECONDS", "0.5")
    with pytest.raises(TutorError, match="The plugin stuck hung"):
        answer(faulty, TEXTS, "stuck", "a.features")


def test_printing_spoils_no_result_and_is_noted(faulty):
    for texts in (TEXTS, ["dd ee", "ff gg"]):
        result = faulty.run(job(texts, "chats", "a.tokens"))
        assert result.value("a.tokens") == 4
        assert result.notes[-1].startswith("The plugin chats printed")
    assert [each.kind for each in faulty.manifest().problems if each.name == "chats"] == ["prints"]


def test_neither_of_two_plugins_with_one_name_wins(faulty, tmp_path):
    with pytest.raises(TutorError, match=r"Two plugins are named twin, from .*one.py and .*other"):
        faulty.validate(job(TEXTS, "twin | count", "a.features"))
    with pytest.raises(TutorError, match="Two plugins are named stem, from text-tutor and"):
        Engine([write_step(tmp_path, "stem")]).validate(job(TEXTS, "stem", "a.tokens"))


@pytest.mark.slow
def test_an_edit_is_never_served_stale(tmp_path):
    files = {name: tmp_path / f"{name}.txt" for name in ("constant", "typed", "untyped", "default")}
    top = f"from pathlib import Path\nDATA = Path({str(files['constant'])!r})"
    options = f", typed: Path, untyped: str, default: Path = Path({str(files['default'])!r})"
    read = "''.join(Path(p).read_text() for p in (DATA, typed, untyped, default))"
    step = f"edited(typed={str(files['typed'])!r}, untyped={str(files['untyped'])!r})"
    for file in files.values():
        file.write_text("0")
    with Engine([write_step(tmp_path, "edited", f"return 'a' + {read}", top, options)]) as engine:
        seen = [answer(engine, ["word"], step, 'a.becomes("word")')]
        for file in files.values():
            file.write_text("1")
            seen.append(answer(engine, ["word"], step, 'a.becomes("word")'))
        write_step(tmp_path, "edited", f"return 'b' + {read}", top, options)
        seen.append(answer(engine, ["word"], step, 'a.becomes("word")'))
    assert seen == ["a0000", "a1000", "a1100", "a1110", "a1111", "b1111"]


def test_commands_tell_of_a_broken_file_and_still_work(cli, tmp_path):
    broken = ("--plugin", write_step(tmp_path, "shout", top="1 / 0", file="mine"))
    listed = json.loads(cli("plugins", "--json", *broken).stdout)
    assert [(e["name"], e["kind"]) for e in listed if e["error"]] == [("mine", "broken")]
    assert "mine.py" in cli("plugins", *broken).stdout
    assert "ZeroDivisionError" in cli("lessons", *broken).stderr
    for command in (
        ["matrix", "shout | count", "--text", "aa"],
        ["learn", "shout"],
        ["plugins", "shout"],
    ):
        assert cli(*command, *broken, status=2).stderr.count("ZeroDivisionError") == 1
    assert "ZeroDivisionError" in cli("check", broken[1], status=1).stderr


def test_nothing_is_loaded_from_the_current_folder(cli, tmp_path, empty_cache):
    for name in ("shout", "tutor_plugins", "pluggy"):
        write_step(tmp_path, name, top="open('loaded', 'w')")
    assert "shout" not in cli("plugins", cwd=tmp_path).stdout
    assert not (tmp_path / "loaded").exists()


def test_a_lesson_says_what_to_install(cli, tmp_path):
    lesson = write_lesson(tmp_path, predict_block(), 'requires.shout = "pip install shouting"')
    assert "Install it with: pip install shouting" in cli("learn", lesson, status=2).stderr
