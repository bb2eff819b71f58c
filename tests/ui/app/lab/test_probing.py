"""Ask a probe, in the app and in plain mode."""

import pytest

from support.lab import reviews, write_csv
from support.lab_app import in_lab, see


@pytest.mark.slow
async def test_a_probe_is_found_completed_answered_and_asked_again(engine, lab):
    async with in_lab(engine, lab) as player:
        await player.press("p", *"b.word_m")
        await see(player, "word_map")
        await player.press("tab", *'(("great", "awful", "zany"))', "enter")
        await see(player, "'zany' has no vector in lowercase | count")
        await player.press("p", *"documents", "enter")
        await see(player, "documents 40")
        await player.press("p", "end", "s", "enter")
        await see(player, "Did you mean 'documents'?")


def test_plain_mode_lists_probes_and_asks_them(cli, tmp_path):
    write_csv(tmp_path / "food.csv", reviews())
    lines = [
        "probe",
        "probes analog",
        "probe b.documents",
        "probe c.documents",
        "probe feature_bars",
    ]
    arguments = ("lab", "count", "count", "--data", str(tmp_path / "food.csv"))
    said = " ".join(cli(*arguments, stdin="\n".join(lines) + "\n").stdout.split())
    assert "To list them, type probes." in said and "a.analogy_bars()" in said
    assert "b.documents 40" in said and "Unknown arm 'c'" in said and "Features" in said
