"""What a key costs in the lab, once its worker is warm."""

import re
import time

import psutil
from measure import PATIENCE, attempt, heading, line, new_home, percentile
from msgspec.structs import replace

from support.terminal import Terminal
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.lab.lab import Lab
from tutor.lab.search import Search, found_in
from tutor.lab.tracing import SENTENCE

TRACED = ("stem | count", "stopwords | lemmatize | tfidf(ngram_range=(1, 2))", "hapax | count")
BIGRAMS = "lowercase | count(ngram_range=(1, 2))"
TRIED = [
    ("sentences", "stem | count", "logreg"),
    ("imdb", "tfidf(ngram_range=(1, 2))", "naive_bayes"),
    ("sentences", 'tfidf + tfidf(analyzer="char_wb", ngram_range=(3, 5))', "svm"),
    ("questions", "lsa", "forest"),
]
BOTH_LABELS = re.compile(rb"Says((?!;1H).)*Says")
"""Two labels in one row: both models have been trained."""
QUIET = 0.15
"""A key has been answered once the terminal has been sent nothing for this many seconds."""


def report(name, action, typed):
    """`action` takes what has been typed so far, and returns once the screen could show it."""
    seconds = []
    for end in range(len(typed) + 1):
        start = time.perf_counter()
        action(typed[:end])
        seconds.append(time.perf_counter() - start)
    first, *keys = seconds
    line(name, f"{first:.2f}", *(f"{1000 * percentile(keys, p):.0f}" for p in (0.5, 0.95)))


def lab(inputs):
    """A sentence traced through both arms, and searches of IMDb, for each key that is typed."""
    heading("The lab", "Case", "First answer, s", "A key, median ms", "95th percentile, ms")
    experiment = Experiment(Data(inputs.dataset("imdb")), (Arm("lowercase | count"),))
    with new_home(), Engine() as engine, Lab(Course(engine, Journal()), experiment) as bench:

        def trace(text):
            while not all(each.current for each in bench.traces(sentence=text)):
                for work in bench.live.work.values():
                    work.ready.result()

        def find(search, query=""):
            job = replace(search, query=query).job(bench.experiment, 0, 16)
            return found_in(bench.live.start(job).result())

        for pipeline in TRACED:
            bench.set("b", f"lowercase | {pipeline}")
            report(f"Trace, with B as lowercase | {pipeline}", trace, SENTENCE)
        bench.set("b", BIGRAMS)
        report("Search word pairs", lambda text: find(Search("b"), text), "the worst film ever")
        line(f"(of which there are {find(Search('b')).total:,})", "", "", "")
        report("Search documents", lambda text: find(Search(), text), "the worst film ever")


def processor_time(terminal):
    app = psutil.Process(terminal.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (app, *app.children(recursive=True)))


def typing(*command):
    """Seconds to the first answer, seconds for each key, and processor seconds a key."""
    with new_home(), Terminal(*command) as terminal:
        terminal.expect("labelled")
        start = time.perf_counter()
        terminal.send(b"t")
        while not BOTH_LABELS.search(terminal.received):
            assert time.perf_counter() - start < PATIENCE, terminal.received[-2000:]
            terminal.read(0.01)
        first = time.perf_counter() - start
        terminal.read(1)
        keys, before = [], processor_time(terminal)
        for key in SENTENCE.encode():
            start = time.perf_counter()
            terminal.send(bytes([key]))
            terminal.read(QUIET)
            keys.append(time.perf_counter() - start - QUIET)
        return first, keys, (processor_time(terminal) - before) / len(keys)


def sentence(inputs):
    """From a key on a real terminal to the last byte of both models' answers."""
    columns = "First answer, s", "A key, median ms", "95th percentile, ms", "Processor, ms a key"
    heading("Try a sentence", "Case", *columns)
    for data, b, model in inputs.pick(TRIED, TRIED[:1]):
        name, options = f"{data}, {model}, with B as `{b}`", ("--data", data, "--model", model)
        with attempt(f"sentence: {name}"):
            first, keys, each = typing("lab", "lowercase | count", f"lowercase | {b}", *options)
            times = (f"{1000 * percentile(keys, p):.0f}" for p in (0.5, 0.95))
            line(name, f"{first:.2f}", *times, f"{1000 * each:.0f}")
