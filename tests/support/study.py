"""A small course whose answers are known, and a learner to study it on a clock of their own."""

import json
import re
from datetime import datetime

from support.lessons import predict_block, write_lesson
from tutor.course.pages import Asking, Finished, Reveal, Trouble
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.review.reviewer import Reviewer

DAY = 86_400
CONCEPTS = ("ant", "bee", "cat", "dog")
WORDS = 13


def counting_question(concept, name=None, word=1, words=range(1, WORDS + 1)):
    """The word ant7 is in seven documents, so a question gives its own answer away."""
    texts = [
        " ".join(f"{concept}{n}" for n in range(first, WORDS + 1)) for first in range(1, WORDS + 1)
    ]
    return predict_block(f"""
id = "{name or concept}"
ask = "number"
texts = {json.dumps(texts)}
a = "count"
let = {{ word = "{concept}{word}" }}
probe = 'a.df("$word")'
question = "How many documents hold *$word*?"
hints = ["Look at its number."]
explain = 'It is in {{a.df("$word")}}.'
concept = "{concept}"
principle = "A document counts once."
vary.word = {json.dumps([f"{concept}{n}" for n in words])}
""")


def install_course(folder, monkeypatch):
    """Lesson 81 is on ant, bee and cat, and lesson 82 on dog."""
    for name, concepts in (("81-first", CONCEPTS[:3]), ("82-second", CONCEPTS[3:])):
        body = "".join(map(counting_question, concepts))
        write_lesson(folder / "lessons", body, f"concepts = {json.dumps(concepts)}", name)
    (folder / "playlist.txt").write_text("81\n82\n")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(folder))
    return folder / "lessons"


def asked_word(text):
    """The concept and the right answer of the last question in a text."""
    return re.findall(r"hold \*?([a-z]+)(\d+)", text)[-1]


class Student:
    """Each habit is "right", "wrong", "skip" or "hint" (then right), and perhaps a confidence."""

    def __init__(self, engine, profile="", now=None):
        self.now = now or datetime(2026, 3, 2, 15).timestamp()
        self.course = Course(engine, Journal.open(profile, lambda: self.now))

    @property
    def standings(self):
        return {each.concept: each for each in Reviewer(self.course).standings}

    @property
    def due(self):
        return [each.concept for each in Reviewer(self.course).due()]

    def learn(self, lesson="81", replay=False, **habits):
        return self._play(self.course.open(lesson, replay=replay), habits)

    def review(self, topic="", count=0, **habits):
        return self._play(Reviewer(self.course).open(topic, count), habits)

    def _play(self, session, habits):
        """Gives the word of each question, in order."""
        words = []
        with session:
            while not isinstance(page := session.wait(), Finished):
                assert not isinstance(page, Trouble), page.message
                if isinstance(page, Asking):
                    concept, answer = asked_word(page.question)
                    words.append(concept + answer)
                    self._answer(session, answer, *habits.get(concept, "right").split())
                    continue
                if isinstance(page, Reveal):
                    assert page.outcome == asked_word(page.question)[1]
                session.forward()
        return words

    def _answer(self, session, answer, habit, confidence=None):
        if habit == "hint":
            assert session.hint()
        if habit == "skip":
            session.skip()
        else:
            session.predict("99" if habit == "wrong" else answer, confidence)
