"""What more a fitted experiment can tell, as a command and in the lab on a real terminal."""

import time

from measure import TUTOR, attempt, heading, line, measure, new_home
from rows import PLAIN

from support.terminal import Terminal

B = "lowercase | stem | count"
COMMANDS = {
    "The first run, which fits": ("compare", PLAIN, B),
    "Another metric": ("compare", PLAIN, B, "--metric", "f1_macro"),
    "ROC AUC": ("compare", PLAIN, B, "--metric", "roc_auc"),
    "The mistakes": ("mistakes", B),
    "The account in full": ("compare", PLAIN, B, "--probe", "account_details"),
    "The snippet": ("compare", PLAIN, B, "--snippet"),
}
ESCAPE, ENTER, DOWN = b"\x1b", b"\r", b"\x1b[B"
TO_THE_METRIC = 6
"""How far down the bench that setting is."""


def as_commands(data):
    with new_home():
        return {
            name: measure(TUTOR, *command, "--data", data).seconds
            for name, command in COMMANDS.items()
        }


def in_the_lab(data):
    def press(key, words):
        """The seconds until the words are on the screen."""
        terminal.read(0.1)
        start = time.perf_counter()
        terminal.send(key)
        terminal.expect(words, timeout=45)
        return time.perf_counter() - start

    def run():
        """Without predicting, and with no time spent on reading the first reveal."""
        seconds = press(b"r", "question 1") + press(b"r", "Why")
        return seconds + press(ENTER, "Verdict")

    def run_with(metric):
        press(ENTER, "accuracy")
        press(metric.encode(), metric)
        press(ENTER, "Experiment")
        return run()

    seconds = {}
    with new_home(), Terminal("lab", PLAIN, B, "--data", data) as terminal:
        terminal.expect("Experiment", timeout=60)
        terminal.read(1)
        seconds["The first run, which fits"] = run()
        seconds["The account in full"] = press(b"d", "What changed")
        press(ESCAPE, "Verdict")
        press(ESCAPE, "Experiment")
        press(b"m", "Which pipeline")
        terminal.send(DOWN)
        seconds["The mistakes"] = press(ENTER, "the surest first")
        press(ESCAPE, "Experiment")
        seconds["The snippet"] = press(b"c", "make_pipeline")
        press(ESCAPE, "Experiment")
        terminal.send(DOWN * TO_THE_METRIC)
        for name, metric in (("Another metric", "f1_macro"), ("ROC AUC", "roc_auc")):
            seconds[name] = run_with(metric)
            press(ESCAPE, "Experiment")
    return seconds


def fitted(inputs):
    """Another metric, the mistakes, the account and the code, once `logreg` has been fitted."""
    columns = {}
    for name in inputs.pick(("sentences", "imdb"), ("sentences",)):
        for place, timed in (("command", as_commands), ("lab", in_the_lab)):
            with attempt(f"fitted: {name}, {place}"):
                columns[f"{name}, {place}, s"] = timed(name)
    heading("A fitted experiment", "Work", *columns)
    for name in COMMANDS:
        line(name, *(f"{seconds[name]:.2f}" for seconds in columns.values()))
