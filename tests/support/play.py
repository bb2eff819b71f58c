"""Plays any lesson to its end as a learner would: by keys in the app, or by piped lines."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from support.jobs import drain
from support.terminal import COMMAND
from tutor.course.pages import Asking, Challenge, Choose, Finished, Order, Trouble, Writing
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.course.progress.records import Revealed
from tutor.engine.client.task import Task
from tutor.ui.app.screens.home import opening_screens
from tutor.ui.app.tutor_app import TutorApp
from tutor.ui.app.typeahead import come_to_rest
from tutor.ui.app.widgets.waiting import StageList

TYPED = "1"
"""A well-formed number, score and word alike."""


class Player:
    """A running app: press its keys, and read what is on its screen."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def text(self):
        return self.app.screen.text_in_view

    @property
    def page(self):
        return self.app.screen.page

    async def press(self, *keys, wait=True):
        """Each key is a character or a name. With `wait`, any computation is seen to its end."""
        for key in keys:
            self.app.post_message(_key(key))
            await self.rest()
            if wait:
                await self.settle()

    async def type(self, text):
        for char in text:
            self.app.post_message(_key(char))
        await self.rest()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.rest()

    async def rest(self):
        """Until every key has been taken, and the screen is finished."""
        await come_to_rest(self.app)
        while self.app.is_running and not self.app.typeahead.waiting.empty():
            await asyncio.sleep(0.002)
        if self.app.is_running:
            await self.app.typeahead.waiting.join()
        await come_to_rest(self.app)

    async def click(self, words):
        assert words in self.text, self.text
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await self.settle()

    async def settle(self):
        await self.rest()
        await self.until(lambda: not self.is_waiting)

    @property
    def is_waiting(self):
        return bool(self.app.screen_stack and self.app.screen.query(StageList))

    async def until(self, condition, seconds=300):
        async with asyncio.timeout(seconds):
            while not condition():
                assert self.app.is_running
                await asyncio.sleep(0.01)
        await self.rest()


def _key(name):
    """The event that a terminal's key makes."""
    if len(name) == 1:
        return events.Key(_character_to_key(name), name)
    return events.Key(name, " " if name == "space" else None)


@asynccontextmanager
async def running(course, opening, size=(80, 24)):
    """The app, opened on the screens that `opening()` makes."""
    ready = Task.in_thread(course.engine.manifest)
    ready.result()
    app = TutorApp(course, ready, opening)
    async with app.run_test(size=size) as pilot:
        player = Player(app, pilot)
        await player.settle()
        await pilot.pause()
        yield player
        drain(course.engine)


def learning(engine, lesson=None, *, size=(80, 24), profile="", watch=False, **options):
    """The app as `text-tutor learn [LESSON]` opens it."""
    course = Course(engine, Journal.open(profile))
    session = course.open(str(lesson), **options) if lesson else None
    return running(course, lambda: opening_screens(course, session, watch), size)


def verdicts(profile):
    """(question, what was said, outcome, mark) for each reveal, as it was recorded."""
    records = Journal.open(profile).records()
    return [(r.step, r.said, r.outcome, r.mark) for r in records if isinstance(r, Revealed)]


async def play_in_app(engine, lesson, *, size=(80, 24), profile="app", look=None):
    """Gives the first answer to everything. `look(player)` is called on every page."""
    async with learning(engine, lesson, size=size, profile=profile) as player:
        while True:
            page = player.page
            assert not isinstance(page, Trouble), page.message
            if look:
                look(player)
            if isinstance(page, Finished):
                return verdicts(profile)
            await player.press(*keys_past(page))
            assert player.page is not page, player.text


def keys_past(page):
    """The keys that give the first answer, or go on if nothing is asked."""
    if not isinstance(page, Asking):
        return ["right"]
    match page.form:
        case Choose():
            return ["1", "2"]
        case Order(items):
            return [*(str(n + 1) for n in range(len(items))), "2"]
        case Writing():
            return ["tab", "s", "enter"]
        case Challenge():
            return ["enter", "enter", TYPED, "enter", "2"]
    return [TYPED, "enter", "2"]


def plain_script(engine, lesson):
    """The lines that give the same answers as `play_in_app`."""
    lines = []
    with Course(engine, Journal()).open(str(lesson)) as session:
        while not isinstance(page := session.wait(), Finished):
            assert not isinstance(page, Trouble), page.message
            if not isinstance(page, Asking):
                lines.append("")
                session.forward()
                continue
            match page.form:
                case Order(items):
                    lines += [" ".join(str(n + 1) for n in range(len(items))), "2"]
                    session.skip()
                case Writing():
                    lines.append("skip")
                    session.skip()
                case Challenge(start):
                    lines += [start, "1", TYPED, "2"]
                    trial = session.try_pipeline(start).result()
                    session.predict(TYPED, pipeline=trial.pipeline)
                case _:
                    lines += [TYPED, "2"]
                    session.skip()
    return "".join(f"{line}\n" for line in lines)


def play_in_plain(engine, lesson, *, profile="plain", env=None):
    """Pipes a whole script to the real command. Gives the verdicts and what was printed."""
    plugins = [part for path in engine.plugins for part in ("--plugin", str(path))]
    command = ["learn", str(lesson), "--plain", "--profile", profile, *plugins]
    done = subprocess.run(
        [*COMMAND, *command],
        input=plain_script(engine, lesson),
        capture_output=True,
        text=True,
        env=env,
    )
    assert done.returncode == 0 and "Finished:" in done.stdout, done.stdout + done.stderr
    return verdicts(profile), done.stdout
