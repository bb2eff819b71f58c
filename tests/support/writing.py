"""A lesson with one exercise, and answers to it."""

from pathlib import Path

from tutor.course.progress.practice import Practice

WRITING = Path(__file__).parents[1] / "course" / "fixtures" / "writing.md"
RIGHT = 'import re\n\ndef words(text):\n    return re.findall(r"\\w{2,}", text.lower())\n'
CAPITALS = RIGHT.replace(".lower()", "")
ADVICE = "The capitals are still there."


def install_writing(folder, monkeypatch):
    """Makes it the whole course, as lesson 91."""
    (folder / "lessons").mkdir(parents=True)
    (folder / "lessons" / "91-writing.md").write_bytes(WRITING.read_bytes())
    (folder / "playlist.txt").write_text("91\n")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(folder))


def practice(journal):
    about = {"title": "Cut a text into words", "lesson_title": "Writing code", "concept": "tokens"}
    return Practice(journal, "91-writing", "words", **about)


def checked(session, code):
    """The page, once the code has been saved and checked."""
    session.desk.write(code)
    session.desk.allow()
    session.desk.check()
    if checking := session.page().checking:
        checking.ready.result(120)
    return session.page()


async def check(player):
    """Presses the app's key for a check, allows the lesson's code if asked, and waits."""
    await player.press("ctrl+r")
    if "May this code run?" in player.text:
        await player.press("y")
    await player.until(lambda: not player.page.checking)
