"""Writes small lessons, and plays any lesson."""

from pathlib import Path

from tutor.course.format.lesson import Lesson
from tutor.course.pages import (
    Asking,
    Challenge,
    Choose,
    Consent,
    Finished,
    Order,
    Reveal,
    Trouble,
    Writing,
)
from tutor.course.play.session import Session

EVERY_KIND = Path(__file__).parents[1] / "course" / "fixtures" / "every-kind.md"
TASKS = EVERY_KIND.with_name("tasks.md")
TOY = """
id = "toy"
ask = "features"
texts = ["Cats nap", "cats purr"]
a = "count"
b = "lowercase | count"
question = "More or fewer?"
explain.fewer = "{a.features} became {b.features}."
"""
TIE = """
id = "tie"
ask = "score"
data = { name = "questions", sample = 400 }
a = "count"
b = "count(max_features=1200)"
question = "Which?"
explain.too_close = "Neither."
"""


def predict_block(fields=TOY):
    return f"```predict\n{fields.strip()}\n```\n"


def write_lesson(folder, body, header="", name="trial"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.md"
    path.write_text(f'+++\nformat = 1\ntitle = "Trial"\n{header}\n+++\n{body}', encoding="utf-8")
    return path


def answer_somehow(session, form):
    if isinstance(form, Writing):
        session.skip()
    elif isinstance(form, Challenge):
        session.predict("0.5", pipeline=session.try_pipeline(form.start).result().pipeline)
    elif isinstance(form, Choose):
        session.predict(form.choices[0].key)
    elif isinstance(form, Order):
        session.predict(" ".join(item.key for item in form.items))
    else:
        session.predict("1")


def play(session):
    """Answers every question. Gives the reveals by id, and the last page."""
    reveals = {}
    while not isinstance(page := session.wait(), Finished):
        assert not isinstance(page, Trouble), page.message
        if isinstance(page, Asking):
            answer_somehow(session, page.form)
            continue
        if isinstance(page, Reveal):
            reveals[page.id] = page
        assert session.forward()
    return reveals, page


def reveal_of(question, engine):
    """Plays the question alone, and lets it read the files that it names."""
    with Session(Lesson(id="x", title="x", blocks=(question,)), engine) as session:
        if isinstance(session.wait(), Consent):
            session.allow()
        return play(session)[0][question.id]
