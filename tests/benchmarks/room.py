"""The teacher's live view, while a class submits."""

import os
import random
import threading
import time

import psutil
from measure import heading, line, new_home, percentile

from support.room import answer
from support.terminal import Terminal
from tutor.course.classroom.site import set_up
from tutor.course.progress.journal import Journal
from tutor.course.progress.submitter import Submitter

LEARNERS, EARLIER_ANSWERS, QUESTIONS = 30, 60, 3
SECONDS_A_QUESTION = 10


def room(inputs):
    """report --watch in a terminal, while thirty profiles submit each answer."""
    with new_home() as home:
        set_up(home / "site")
        os.environ["TEXT_TUTOR_SITE"] = str(home / "site")
        learners = [_learner(number) for number in range(LEARNERS)]
        with Terminal("report", "--watch") as terminal:
            terminal.expect("answered")
            terminal.read(quiet=2)
            watcher = psutil.Process(terminal.process.pid)
            start, spent = time.monotonic(), sum(watcher.cpu_times()[:2])
            questions = range(inputs.pick(QUESTIONS, 1))
            lags = [lag for n in questions for lag in _question(n, learners, terminal)]
            share = (sum(watcher.cpu_times()[:2]) - spent) / (time.monotonic() - start)
        for _, submitter in learners:
            submitter.close()
    heading("The room", "Learners", "Answers timed", "Median lag, s", "Longest lag, s", "CPU")
    line(LEARNERS, len(lags), f"{percentile(lags, 0.5):.2f}", f"{max(lags):.2f}", f"{share:.1%}")


def _learner(number):
    journal = Journal.open(f"p{number}")
    for step in range(EARLIER_ANSWERS):
        journal.merge(answer(number, step=f"old{step}", at=step + 1, explanation="word " * 100))
    submitter = Submitter(journal)
    submitter.submit(keep=True)
    submitter.follow()
    return journal, submitter


def _question(number, learners, terminal):
    """The seconds from each answer to the first screen that counts it."""
    chance, times, lags = random.Random(number), [], []

    def answer_in_turn():
        for journal, _ in learners:
            time.sleep(chance.uniform(0, 2 * SECONDS_A_QUESTION / LEARNERS))
            times.append(time.monotonic())
            journal.merge(answer(chance.randrange(100), step=f"new{number}", at=time.time()))
            journal.after_answer()

    thread = threading.Thread(target=answer_in_turn)
    thread.start()
    # The view moves to a question once half of the class has answered it.
    counted, deadline = LEARNERS // 2, time.monotonic() + 6 * SECONDS_A_QUESTION
    while counted < LEARNERS:
        assert time.monotonic() < deadline, "The view never counted every answer."
        sent = terminal.read(quiet=0.02)
        for count in range(counted + 1, len(times) + 1):
            if f"{count} of {LEARNERS} answered".encode() in sent:
                lags += [time.monotonic() - at for at in times[counted:count]]
                counted = count
    thread.join()
    return lags
