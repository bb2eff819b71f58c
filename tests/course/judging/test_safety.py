"""Whatever the learner's code does, they get a message, and the next check works."""

from pathlib import Path

import psutil
import pytest

from support.exercises import DOUBLE, exercise_of
from support.processes import until
from tutor.course.judging.examiner import Examiner

RIGHT = "def double(n): return 2 * n"


def on_seven(lines):
    return f"import os, time\ndef double(n):\n    if n == 7:\n        {lines}\n    return 2 * n"


@pytest.mark.parametrize(
    ("lines", "finding", "line"),
    [
        ("exit()", "exit", 4),
        ("input('name? ')", "input", 4),
        ("while True: print('again ' * 100)", "flood", 4),
        ("os._exit(0)", "crash", 0),
        ("os.kill(os.getpid(), 11)", "crash", 0),
        ("raise MemoryError", "memory", 4),
    ],
)
def test_code_that_does_not_return_is_told_why(check, lines, finding, line):
    ruling = check(exercise_of(), on_seven(lines))
    assert (ruling.finding, ruling.line, ruling.given) == (finding, line, ("n = 7",))
    assert len(ruling.printed.splitlines()) <= 7
    assert ruling.message
    assert len(ruling.printed) < 10_000
    assert check(exercise_of(), RIGHT).passed


@pytest.mark.parametrize(
    "lines",
    [
        "while True:\n            try: n += 1\n            except BaseException: pass",
        "time.sleep(1000)",
        pytest.param("sum(range(10**13))", marks=pytest.mark.slow),
    ],
)
def test_endless_code_is_stopped(check, lines):
    ruling = check(exercise_of(DOUBLE + "seconds = 0.3"), on_seven(lines))
    assert (ruling.finding, ruling.given) == ("time", ("n = 7",))


def test_a_loop_that_only_a_later_input_meets_does_not_hide_the_first_failure(check):
    wrong = '[[wrong]]\ncode = "def double(n): return 0"\nmessage = "Zero."'
    code = "def double(n):\n    while n == 7: pass\n    return 0"
    ruling = check(exercise_of(f"{DOUBLE}seconds = 0.2\n{wrong}"), code)
    assert (ruling.finding, ruling.given) == ("differs", ("n = 1",))


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="it needs Linux")
def test_memory_is_capped(engine, monkeypatch):
    monkeypatch.setenv("TEXT_TUTOR_MEMORY_MB", "100")
    with Examiner(engine) as examiner:
        examiner.allow(exercise := exercise_of())
        code = on_seven("held = b'x' * 150_000_000; time.sleep(1000)")
        assert examiner.check(exercise, code).result().finding == "memory"


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="it needs Linux")
def test_no_process_or_file_is_left_behind(check):
    code = f"""
import os, subprocess
open("litter.txt", "w").close()
for apart in (False, True):
    print(subprocess.Popen(["sleep", "100"], start_new_session=apart).pid)
if not (child := os.fork()):
    import time; time.sleep(100)
print(child, os.getcwd())
{RIGHT}"""
    ruling = check(exercise_of(), code)
    *processes, folder = ruling.printed.split()
    assert ruling.passed
    assert [psutil.pid_exists(int(each)) for each in processes] == [False] * 3
    assert not Path(folder).exists()


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_a_running_check_can_be_ended(engine, tmp_path, ending):
    note = tmp_path / "process"
    code = on_seven(f"open({str(note)!r}, 'w').write(str(os.getpid())); time.sleep(1000)")
    with Examiner(engine) as examiner:
        examiner.allow(exercise := exercise_of(DOUBLE + "seconds = 500"))
        task = examiner.check(exercise, code)
        until(lambda: note.exists() and note.read_text())
        task.cancel() if ending == "cancel" else examiner.close()
        until(lambda: not psutil.pid_exists(int(note.read_text())))
        assert task.cancelled
        if ending == "cancel":
            assert examiner.check(exercise, RIGHT).result().passed


def test_a_judge_that_has_gone_is_started_again(engine):
    with Examiner(engine) as examiner:
        examiner.allow(exercise := exercise_of())
        judge = examiner.check(exercise, "import os; print(os.getppid())").result().printed
        psutil.Process(int(judge)).kill()
        assert examiner.check(exercise, RIGHT).result().passed
