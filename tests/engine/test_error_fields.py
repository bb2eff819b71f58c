"""An error keeps its fields on the way from the worker, and each face words its fix."""

import pytest

from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import Setting, TutorError, as_field


def failure(engine, data, probe):
    with pytest.raises(TutorError) as caught:
        engine.run(Job(Experiment(data, (Arm("count"),)), (probe,)))
    return caught.value


def test_a_fix_from_the_worker_is_worded_for_each_face(engine, tmp_path):
    (path := tmp_path / "films.csv").write_text("text,label\ngood film,yes\nbad film,no\n")
    error = failure(engine, Data(str(path), label_column="stars"), "a.features")
    assert error.cause == f"Cannot read {path}: it has no column 'stars'."
    assert Setting("label_column") in error.fix
    assert str(error).startswith(f"{error.cause} Give --label-column one of 'text'")
    assert error.message(as_field).startswith(f"{error.cause} Give label_column one of 'text'")


@pytest.mark.parametrize(("name", "suggestion"), [("flims.csv", "films.csv"), ("q.z", "")])
def test_a_missing_file_has_a_suggestion_only_if_one_is_near(engine, tmp_path, name, suggestion):
    (tmp_path / "films.csv").touch()
    error = failure(engine, Data(str(tmp_path / name)), "a.features")
    assert error.unknown == ("file", name, suggestion)


def test_a_name_that_sounds_like_a_suggestion_is_not_one(engine, tmp_path):
    error = failure(engine, Data(str(tmp_path / "Did you mean.csv")), "a.features")
    assert error.fix == ("Check the path.",)
