import random
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tutor.course.progress import logfile
from tutor.course.progress.attempt import Attempt
from tutor.course.progress.journal import Journal, profiles
from tutor.course.progress.records import Place, Practised, Predicted, Record, Revealed
from tutor.errors import TutorError

SAMPLE = Path(__file__).parents[1] / "fixtures" / "progress-v1.jsonl"
ANSWERING = """
import itertools, os, sys
from pathlib import Path
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Predicted
journal = Journal(Path(sys.argv[1]))
for number in itertools.islice(itertools.count(), int(sys.argv[2])):
    journal.refresh()
    record = journal.add(Predicted(lesson="l", step=str(number), kind="word", answer="x" * 300))
    assert journal.saved and not journal.take_notices()
    os.write(1, f"{record.id}\\n".encode())
"""


def prediction(step="q"):
    return Predicted(lesson="l", step=step, kind="features", answer="more")


def steps(journal):
    return [record.step for record in journal.records()]


def answering(folder, count):
    command = [sys.executable, "-P", "-c", ANSWERING, str(folder), str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_records_are_private_and_profiles_are_apart():
    journal = Journal.open("Second learner", clock=lambda: 5.0)
    journal.add(prediction())
    (file,) = journal.folder.iterdir()
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (file, *file.parents[:3])]
    assert modes == [0o600, 0o700, 0o700, 0o700]
    assert [record.at for record in Journal.open("Second learner").records()] == [5.0]
    assert (Journal.open().records(), profiles()) == ([], ["Second learner"])
    with pytest.raises(TutorError, match="cannot name a profile"):
        Journal.open("../elsewhere")


def test_files_are_merged_in_order_of_time(tmp_path):
    late, early = Journal(tmp_path, lambda: 2), Journal(tmp_path, lambda: 1)
    late.add(prediction("third")), early.add(prediction("first")), early.add(prediction("second"))
    late.refresh()
    assert steps(late) == steps(Journal(tmp_path)) == ["first", "second", "third"]


def test_a_file_cut_at_any_byte_loses_only_the_torn_record(tmp_path):
    journal = Journal(tmp_path)
    journal.add(prediction("é")), journal.add(prediction("two"))
    (file,) = tmp_path.iterdir()
    content = file.read_bytes()
    for length in range(len(content)):
        file.write_bytes(content[:length])
        reader = Journal(tmp_path)
        assert steps(reader) == ["é", "two"][: max(0, content[:length].count(b"}") - 1)]
        file.write_bytes(content)
        reader.refresh()
        assert (steps(reader), reader.take_notices()) == (["é", "two"], [])


@pytest.mark.parametrize("damage", [b"\x00" * 9, b'{"type":"x"}', b"[1", b'"\xff"', b"[" * 9999])
@pytest.mark.parametrize(("line", "left"), [(0, "abc"), (2, "ac")])
def test_a_damaged_line_costs_only_itself(tmp_path, damage, line, left):
    journal = Journal(tmp_path)
    for step in "abc":
        journal.add(prediction(step))
    (file,) = tmp_path.iterdir()
    lines = file.read_bytes().split(b"\n")
    file.write_bytes(b"\n".join([*lines[:line], damage, *lines[line + 1 :]]))
    reader = Journal(tmp_path)
    assert steps(reader) == [*left]
    assert "1 damaged line." in reader.take_notices()[0]


def test_a_newer_file_is_left_untouched(tmp_path):
    content = SAMPLE.read_bytes().replace(b'"version":1', b'"version":2')
    (tmp_path / "new.jsonl").write_bytes(content)
    journal = Journal(tmp_path)
    journal.add(prediction()), journal.refresh()
    (notice,) = journal.take_notices()
    assert "newer text-tutor" in notice
    assert (steps(journal), (tmp_path / "new.jsonl").read_bytes()) == (["q"], content)


def test_a_home_that_cannot_be_written_is_reported_and_the_lesson_goes_on(tmp_path):
    (tmp_path / "home").touch()
    journal = Journal(tmp_path / "home" / "progress")
    journal.add(prediction("kept"))
    assert "not being saved" in journal.take_notices()[0]
    journal.add(Place(lesson="l", step="quietly"))
    assert (journal.saved, journal.take_notices(), len(steps(journal))) == (False, [], 2)
    (tmp_path / "home").unlink()
    journal.add(prediction("later"))
    assert journal.saved
    assert steps(Journal(journal.folder)) == ["kept", "quietly", "later"]


def test_a_write_cut_short_by_a_full_disk_loses_nothing_once_there_is_room(tmp_path):
    script = """
import resource, sys
from pathlib import Path
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Hinted
journal = Journal(Path(sys.argv[1]))
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
journal.add(Hinted(lesson="l", step="cut"))
print(journal.saved, *journal.take_notices())
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
journal.add(Hinted(lesson="l", step="next"))
"""
    printed = subprocess.check_output([sys.executable, "-P", "-c", script, tmp_path], text=True)
    assert printed.startswith("False Your progress is not being saved")
    assert steps(Journal(tmp_path)) == ["cut", "next"]


def test_the_stored_sample_of_version_1_still_reads(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    journal = Journal(tmp_path)
    assert not journal.take_notices()
    # The sample is older than exercises.
    assert {type(record) for record in journal.records()} == set(Record.__args__) - {Practised}
    first = next(record for record in journal.records() if isinstance(record, Revealed))
    assert (first.step, first.said, first.mark, first.confidence, first.hints) == (
        *("toy", "MORE", "wrong", "certain", 1),
    )
    assert Attempt(journal, "every-kind").number == 1


def test_merging_twice_changes_nothing(tmp_path):
    records = logfile.decode(SAMPLE.read_bytes(), SAMPLE).records
    assert [Journal(tmp_path).merge(records) for _ in range(2)] == [len(records), 0]
    assert len([*tmp_path.iterdir()]) == 1
    assert Journal(tmp_path).records() == records


def test_two_processes_answering_at_once_lose_nothing(tmp_path):
    processes = [answering(tmp_path, 100) for _ in range(2)]
    shown = {line for process in processes for line in process.communicate()[0].split()}
    assert len(shown) == 200
    assert {record.id for record in Journal(tmp_path).records()} == shown


@pytest.mark.slow
def test_200_kills_lose_nothing_that_was_shown_as_saved(tmp_path):
    chance, shown = random.Random(0), set()
    for _ in range(100):
        processes = [answering(tmp_path, 10**9) for _ in range(2)]
        shown.update(process.stdout.readline().strip() for process in processes)
        for process in processes:
            time.sleep(chance.random() / 100)
            process.kill()
        for process in processes:
            with process:
                shown.update(process.stdout.read().split())
            assert process.returncode == -9
    assert len(shown) > 200
    assert shown <= {record.id for record in Journal(tmp_path).records()}
