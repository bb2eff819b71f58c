"""A teacher and two learners, each a real unprivileged account that the test makes and removes."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.lab_machine import install_for_everyone, unprivileged_user
from support.room import answer
from tutor.course.progress import logfile

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.geteuid(), reason="making accounts needs root"),
]


@pytest.fixture(scope="module")
def room():
    with ExitStack() as stack:
        # Not under pytest's own folder, which only its owner can enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutor-room-")))
        folder.chmod(0o755)
        tutor = install_for_everyone(folder / "install")
        teacher, ann, bob = (
            stack.enter_context(unprivileged_user(folder / name, f"-{name}"))
            for name in ("teacher", "ann", "bob")
        )
        (folder / "teacher").chmod(0o711)
        site = folder / "teacher" / "site"

        def run(user, *command, groups=()):
            return subprocess.run(
                [*map(str, command)],
                user=user.pw_uid,
                group=user.pw_gid,
                extra_groups=groups,
                umask=0o077,
                cwd=user.pw_dir,
                env={"HOME": user.pw_dir, "PATH": os.defpath, "TEXT_TUTOR_SITE": str(site)},
                capture_output=True,
                text=True,
                timeout=120,
            )

        def text_tutor(user, *arguments):
            done = run(user, *tutor, *arguments)
            assert done.returncode == 0, done.stderr
            return done.stdout

        text_tutor(teacher, "site", site)
        (folder / "progress").write_bytes(logfile.header_line() + logfile.encode(answer(40)))
        (folder / "progress").chmod(0o644)
        text_tutor(ann, "progress", "--import", folder / "progress")
        assert teacher.pw_name in text_tutor(ann, "submit")
        inbox = site / "submissions"
        yield SimpleNamespace(
            teacher=teacher, ann=ann, bob=bob, inbox=inbox, run=run, tutor=text_tutor
        )


def anns_file(room):
    [path] = [each for each in room.inbox.iterdir() if each.lstat().st_uid == room.ann.pw_uid]
    return path


def right_answers(room):
    found = json.loads(room.tutor(room.teacher, "report", "--json"))
    return {each["name"]: each["tally"]["right"] for each in found["learners"]}


def test_a_classmate_cannot_read_replace_or_remove_it_even_with_its_name(room):
    path = anns_file(room)
    before = path.read_bytes()
    assert room.run(room.bob, "touch", "own").returncode == 0
    for command in (
        ("ls", room.inbox),
        ("cat", path),
        ("cp", "own", path),
        ("mv", "-f", "own", path),
        ("mv", path, "taken"),
        ("rm", "-f", path),
        ("chmod", "777", room.inbox),
        ("mv", room.inbox, "taken"),
    ):
        assert room.run(room.bob, *command).returncode, command
    assert room.run(room.bob, "ls", room.inbox, groups=[room.teacher.pw_gid]).returncode
    assert path.read_bytes() == before
    assert right_answers(room)[room.ann.pw_name] == 1


def test_taking_its_name_does_not_block_it(room):
    path = anns_file(room)
    assert room.run(room.teacher, "rm", "-f", path).returncode == 0
    assert room.run(room.bob, "mkdir", path).returncode == 0
    room.tutor(room.ann, "submit")
    assert right_answers(room)[room.ann.pw_name] == 1


def test_a_submission_is_its_owners_whatever_it_says(room):
    ann, bob = room.ann.pw_name, room.bob.pw_name
    room.tutor(room.bob, "progress", "--import", "../progress", "--profile", ann)
    room.tutor(room.bob, "submit", "--profile", ann)
    assert right_answers(room) == {ann: 1, f"{bob}/{ann}": 1}


def test_links_pipes_and_huge_files_do_the_teacher_no_harm(room):
    before = right_answers(room)
    for command in (
        ("mkfifo", "-m", "644", room.inbox / "pipe.jsonl"),
        ("ln", "-s", "/dev/zero", room.inbox / "endless.jsonl"),
        ("ln", "-s", anns_file(room), room.inbox / "link.jsonl"),
        ("truncate", "-s", "100G", room.inbox / "huge.jsonl"),
        ("cp", "../progress", room.inbox / "closed.jsonl"),
    ):
        assert room.run(room.bob, *command).returncode == 0
    assert right_answers(room) == before
