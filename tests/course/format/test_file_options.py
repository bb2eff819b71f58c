"""A file in an option is shown by its name, as its folder would fill the screen."""

from tutor.course.format.setup import describe
from tutor.engine.model.experiment import arm_labels
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.engine.model.syntax import Step

NO_PLUGINS = Manifest((), (), (), {}, "", {})


def shown(*paths):
    arms = tuple(Arm(str(Step("vectors", {"path": str(path)}))) for path in paths)
    experiment = Experiment(Data("imdb"), arms)
    return arm_labels(experiment), repr(describe(experiment, NO_PLUGINS, scored=False))


def test_a_file_is_shown_without_its_folder(tmp_path):
    (tmp_path / "tiny.txt").touch()
    labels, setup = shown(tmp_path / "tiny.txt")
    assert labels == ['vectors(path=".../tiny.txt")'] and labels[0] in setup


def test_folders_stay_where_they_tell_two_files_apart(tmp_path):
    paths = [tmp_path / folder / "tiny.txt" for folder in ("old", "new")]
    for path in paths:
        path.parent.mkdir()
        path.touch()
    labels, setup = shown(*paths)
    assert labels == [f'vectors(path="{path}")' for path in paths]
    assert all(label in setup for label in labels)


def test_a_pattern_with_slashes_is_left_whole():
    assert shown("/[a-z]+/x")[0] == ['vectors(path="/[a-z]+/x")']
