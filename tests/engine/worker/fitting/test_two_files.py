"""The labels of training data and of a fixed test set."""

import pytest

from support.jobs import job
from support.lab import reviews, write_csv
from support.programs import exported_output
from tutor.engine.model.records import Data


def scoring(folder, train, test):
    train, test = write_csv(folder / "train.csv", train), write_csv(folder / "test.csv", test)
    return job(train, "lowercase | count", "a.score", test_data=Data(str(test)), metric="f1_macro")


@pytest.mark.parametrize(
    ("trained", "tested"),
    [
        (("Positive", "negative"), ("positive", "negative")),
        (("très bon", "nul"), ("TRE\N{COMBINING GRAVE ACCENT}S  BON", "Nul.")),
        (("1", "none"), ("1.0", "None")),
        (("a", "B"), ("A", "b")),
    ],
)
@pytest.mark.slow
def test_labels_are_matched_across_files_as_within_one(engine, tmp_path, trained, tested):
    asked = scoring(tmp_path, reviews(trained), reviews(tested, "again"))
    result = engine.run(asked)
    assert result.value("a.score") == 1
    assert "Matched the test labels" in " ".join(result.notes)
    assert "f1_macro 1.000" in exported_output(engine, asked.experiment, tmp_path / "out")


@pytest.mark.parametrize("side", ["training", "test"])
def test_a_class_on_one_side_only_is_named_first_with_its_count(engine, tmp_path, side):
    files = {"training": reviews(), "test": reviews(extra="again")}
    files[side] += [(f"so so {n}", "neutral") for n in range(15)]
    asked = scoring(tmp_path, *files.values())
    notes = engine.run(asked).notes
    assert notes[0].startswith(f"Only the {side} data has the class 'neutral' (15 documents).")
    assert "imbalanced" not in " ".join(notes)
    exported_output(engine, asked.experiment, tmp_path / "out")


def write_tree(root, rows):
    for number, (text, label) in enumerate(rows):
        (root / label).mkdir(parents=True, exist_ok=True)
        (root / label / f"{number}.txt").write_text(text)
    return root


@pytest.mark.parametrize("name", ["unsup", "Unlabeled", "unlabelled"])
def test_a_folder_of_unlabelled_text_is_no_class(engine, tmp_path, name):
    train = write_tree(tmp_path / "train", reviews() + reviews((name, name), "more") * 2)
    test = write_tree(tmp_path / "test", reviews(extra="again"))
    asked = job(train, "lowercase | count", "a.score", "classes", test_data=Data(str(test)))
    result = engine.run(asked)
    assert (result.value("a.score"), result.value("classes")) == (1, ["bad", "good"])
    assert f"Left out 80 files in '{name}'" in " ".join(result.notes)
    exported_output(engine, asked.experiment, tmp_path / "out")


def test_unlabelled_folders_alone_are_documents_without_labels(engine, tmp_path):
    root = write_tree(tmp_path / "all", reviews(("unsup", "unlabelled")))
    result = engine.run(job(root, "count", "size", "classes"))
    assert (result.value("size"), result.value("classes")) == (40, [])
