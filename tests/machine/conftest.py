import pytest

from support.lessons import TOY, predict_block, write_lesson

ON_SITE_DATA = TOY.replace('"toy"', '"class-data"').replace(
    'texts = ["Cats nap", "cats purr"]', 'data = "notes"'
)


@pytest.fixture
def small_site(tmp_path, monkeypatch):
    """A teacher's folder, with a dataset and a lesson that uses it."""
    site = tmp_path / "site"
    write_lesson(site / "lessons", predict_block() + predict_block(ON_SITE_DATA), name="pets")
    (site / "datasets").mkdir()
    (site / "datasets" / "notes.txt").write_text("Dogs bark\ndogs run\nHens lay\n")
    monkeypatch.setenv("TEXT_TUTOR_SITE", str(site))
    return site
