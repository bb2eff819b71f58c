"""The setting Duplicates, by keys in the real app."""

from support.lab import open_lab, reviews, write_csv
from support.play import running
from tutor.course.play.course import Course
from tutor.course.progress.journal import Journal
from tutor.ui.app.lab.screen import LabScreen


async def test_the_bench_shows_the_setting_and_changes_it(engine, tmp_path):
    lab = open_lab(engine, write_csv(tmp_path / "food.csv", reviews() * 2))
    async with running(
        Course(engine, Journal.open()), lambda: [LabScreen(lab)], (80, 24)
    ) as player:

        async def see(words):
            await player.until(lambda: words in " ".join(player.text.split()), seconds=40)

        await see("Duplicates drop")
        await player.press(*["down"] * 9, "enter")
        await see("use every copy")
        await player.press(*"keep", "enter")
        await see("Duplicates keep")
        assert lab.experiment.duplicates == "keep"
