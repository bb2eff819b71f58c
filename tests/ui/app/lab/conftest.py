import pytest

from support.lab import open_lab, reviews, write_csv


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lab(engine, tmp_path):
    write_csv(tmp_path / "food.csv", reviews())
    return open_lab(engine, "food.csv")
