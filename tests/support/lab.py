"""A small labelled file, and a lab that is open on it."""

import csv
import random

from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.lab.lab import Lab
from tutor.ui.advice import IN_APP

WORDS = {"good": "Loved loves great tasty", "bad": "Hated hates awful bland"}


def reviews(labels=tuple(WORDS), extra=""):
    draw = random.Random(0)
    return [
        (f"{' '.join(draw.sample(words.split(), 2))} the dish n{n} {extra}".strip(), label)
        for n in range(20)
        for label, words in zip(labels, WORDS.values(), strict=True)
    ]


def write_csv(path, rows, header=("text", "label")):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def open_lab(engine, data, *pipelines, **settings):
    arms = tuple(map(Arm, pipelines or ("count", "lowercase | count")))
    experiment = Experiment(Data(str(data)), arms, **{"model": "naive_bayes", **settings})
    return Lab(Course(engine, Journal.open()), experiment, IN_APP)
