"""The setting Duplicates, by keys in the real app."""

from support.lab import open_lab, reviews, write_csv
from support.lab_app import in_lab, see


async def test_the_bench_shows_the_setting_and_changes_it(engine, tmp_path):
    lab = open_lab(engine, write_csv(tmp_path / "food.csv", reviews() * 2))
    async with in_lab(engine, lab) as player:
        await see(player, "Duplicates drop")
        await player.press(*["down"] * 9, "enter")
        await see(player, "use every copy")
        await player.press(*"keep", "enter")
        await see(player, "Duplicates keep")
        assert lab.experiment.duplicates == "keep"
