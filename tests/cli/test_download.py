"""`text-tutor download`, against a stand-in for the hub."""

import json
import os
import pty
import shutil
import signal
import subprocess
import termios
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from support.hub import REPOSITORY, REVISION, Hub
from support.lessons import predict_block, write_lesson
from support.terminal import COMMAND
from tutor.engine import pretrained
from tutor.settings import models_dir

USABLE = ["onnx/model.onnx", "sentence_bert_config.json", "tokenizer.json"]
DOWNLOAD = ["download", REPOSITORY, "--yes"]
PIECES = f"""
id = "pieces"
ask = "word"
word = "dogs nap"
a = 'pretrained_tokenizer(model="{REPOSITORY}") | count'
question = "What is left?"
explain = "The model has cut it."
"""
PLUGIN = f"""
from tutor import Download, hookimpl

@hookimpl
def register_downloads():
    return [Download("tiny", "Tiny.", "{REPOSITORY}", "{REVISION}", [FILE], 0.1, "CC0")]
"""


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def extra():
    if not pretrained.has_libraries():
        pytest.skip("needs the extra: pip install '.[embeddings]'")


def lesson_with_a_part(folder):
    part = f'```part\ndownloads = ["{REPOSITORY}"]\nmissing = "This needs a tokenizer."\n```\n'
    return write_lesson(folder, part + predict_block(PIECES) + "```part\n```\n" + predict_block())


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_nothing_but_the_command_contacts_the_hub(cli, hub, tmp_path):
    listed = {each["name"]: each for each in json.loads(cli("download", "--json").stdout)}
    assert [listed["minilm"][key] for key in ("licence", "folder")] == ["Apache-2.0", None]
    refusal = cli("score", "embed", "--data", "sentences", status=2).stderr
    assert refusal.endswith("text-tutor download minilm\n")
    assert (pretrained.INSTALL in refusal) != pretrained.has_libraries()
    assert "Did you mean 'minilm'?" in cli("download", "minlm", status=2).stderr
    assert "Unknown download" in cli("download", "../../up", status=2).stderr
    played = cli("learn", lesson_with_a_part(tmp_path), stdin="1\n" * 12).stdout
    assert f"text-tutor download {REPOSITORY}\n" in played and "This needs a tokenizer." in played
    assert "More or fewer?" in played and "Finished:" in played
    assert hub.requests == []


def test_a_lesson_cannot_put_a_command_of_its_own_before_the_learner(cli, tmp_path):
    part = '```part\ndownloads = ["gpt2; echo hello"]\nmissing = "Run it."\n```\n'
    lesson = write_lesson(tmp_path, part + predict_block())
    assert "must be a short name, or OWNER/MODEL" in cli("check", lesson, status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["no\n", "\n", ""])
def test_a_short_name_gives_size_and_licence_and_a_no_contacts_nobody(cli, hub, extra, answer):
    asked = cli("download", "minilm", stdin=answer, status=1).stderr
    assert "91 MB" in asked and "Apache-2.0" in asked and "Nothing was downloaded" in asked
    assert hub.requests == [] and not models_dir().exists()


@pytest.mark.slow
def test_a_name_on_the_hub_asks_and_then_fetches_no_pickle_and_no_code(cli, hub, extra):
    asked = cli("download", REPOSITORY, stdin="no\n", status=1).stderr
    assert "2.0 MB" in asked and "cc0-1.0" in asked and hub.fetched() == []
    cli("download", REPOSITORY, stdin="yes\n")
    assert hub.fetched() == USABLE
    assert files_in(models_dir()) == [f"owner--tiny/{n}" for n in ["download.json", *USABLE]]
    assert "already" in cli("download", REPOSITORY).stdout and hub.fetched() == USABLE
    assert "has no model owner/other" in cli("download", "owner/other", status=2).stderr
    assert "Unknown file" in cli("download", REPOSITORY, "--only", "modeling.py", status=2).stderr


@pytest.mark.slow
def test_a_plugin_declares_a_short_name_but_no_pickle(cli, hub, extra, tmp_path):
    (good := tmp_path / "good.py").write_text(PLUGIN.replace("FILE", '"tokenizer.json"'))
    (bad := tmp_path / "bad.py").write_text(PLUGIN.replace("FILE", '"pytorch_model.bin"'))
    assert (
        "only files that hold plain data"
        in cli("download", "tiny", "--plugin", bad, status=2).stderr
    )
    cli("download", "tiny", "--yes", "--plugin", good)
    assert hub.fetched() == ["tokenizer.json"] and pretrained.downloaded("tiny")


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_is_not_used_and_keeps_its_whole_files(cli, hub, extra, stop):
    hub.faults["tokenizer.json"] = "stalls"
    with subprocess.Popen([*COMMAND, *DOWNLOAD], stderr=subprocess.PIPE, text=True) as process:
        assert hub.stalled.wait(60)
        assert "Another command is downloading" in cli(*DOWNLOAD, status=2).stderr
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert pretrained.downloaded(REPOSITORY) is None
    cli(*DOWNLOAD)
    assert hub.fetched() == [*USABLE, "tokenizer.json"]
    assert files_in(models_dir()) == [f"owner--tiny/{n}" for n in ["download.json", *USABLE]]


@pytest.mark.slow
def test_a_damaged_file_is_refused_and_a_broken_connection_is_tried_again(cli, hub, extra):
    hub.faults["onnx/model.onnx"] = "damaged"
    assert "arrived damaged" in cli(*DOWNLOAD, status=2).stderr
    assert pretrained.downloaded(REPOSITORY) is None
    hub.faults["onnx/model.onnx"] = "breaks"
    cli(*DOWNLOAD)
    network = pretrained.downloaded(REPOSITORY) / "onnx" / "model.onnx"
    assert network.read_bytes() == hub.files["onnx/model.onnx"]
    network.write_bytes(b"The copy stopped here.")
    assert pretrained.downloaded(REPOSITORY) is None


@pytest.mark.slow
def test_a_terminal_shows_progress(hub, extra):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run([*COMMAND, *DOWNLOAD], stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while more := os.read(ours, 1 << 16):
            shown += more
    os.close(ours)
    assert b"model.onnx: 100%" in shown


@pytest.mark.slow
def test_a_new_revision_is_a_new_result_and_a_copied_folder_serves(cli, hub, extra, tmp_path):
    def run(**variables):
        pipeline = f'pretrained_tokenizer(model="{REPOSITORY}") | count'
        options = ("--data", "sentences", "--sample", "40", "--format", "json")
        return cli("score", pipeline, *options, env=os.environ | variables).stdout

    only = ("download", REPOSITORY, "--yes", "--only", "tokenizer.json")
    cli(*only)
    assert f"{REPOSITORY}@{REVISION}" in run()
    hub.revision = "b" * 40
    cli(*only)
    assert hub.fetched() == ["tokenizer.json"] * 2
    shutil.move(models_dir(), tmp_path / "stick")
    hub.requests.clear()
    assert f"{REPOSITORY}@{hub.revision}" in run(TEXT_TUTOR_MODELS=str(tmp_path / "stick"))
    assert hub.requests == []


@pytest.mark.slow
def test_a_site_serves_learners_who_have_no_model(cli, hub, extra, tmp_path, monkeypatch):
    site = tmp_path / "site"
    assert "There is no site" in cli("download", REPOSITORY, "--site", status=2).stderr
    lesson_with_a_part(site / "lessons")
    (site / "playlist.txt").write_text("trial\n")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(site))
    remedy = f"text-tutor download {REPOSITORY} --site"
    assert remedy in " ".join(cli("warm").stderr.split())
    assert remedy in subprocess.run([*COMMAND, "doctor"], capture_output=True, text=True).stdout
    assert f"not run: it needs {REPOSITORY}" in cli("check", "trial").stdout
    cli("download", REPOSITORY, "--site", "--yes", umask=0o077)
    assert all(
        path.stat().st_mode & 0o004 for path in [*site.glob("models"), *site.glob("models/**/*")]
    )
    assert remedy not in cli("warm").stderr
    for name in ("CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / f"learner-{name}"))
    [lesson] = json.loads(cli("warm", "--personal", "--json").stdout)["lessons"]
    assert lesson["computed"] == 0 and lesson["present"] >= 3
    assert "The model has cut it." in cli("learn", "trial", stdin="1\n" * 12).stdout


def test_input_that_cannot_be_read_is_a_no(hub, extra):
    with Path(os.devnull).open("w") as unreadable:
        command = [*COMMAND, "download", "minilm"]
        done = subprocess.run(command, stdin=unreadable, capture_output=True, text=True)
    assert done.returncode == 1 and "Nothing was downloaded" in done.stderr
    assert hub.requests == []
