"""A trained step sees only the training part, once for each split."""

import json

import pytest
from sklearn.model_selection import StratifiedKFold

from support.jobs import answer, job
from support.plugins import write_plugin
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.records import Arm, Data, Experiment
from tutor.errors import TutorError
from tutor.lab.tracing import trace_job

CODE = """
import json, os

def record(numbers):
    with open(os.environ["TEXT_TUTOR_TEST_LOG"], "a") as file:
        file.write(json.dumps(sorted(int(number[1:]) for number in numbers)) + "\\n")

def cut(texts):
    record(text.split()[0] for text in texts)
    known = {word for text in texts for word in text.split()}
    return lambda text: [word if word in known else "new" for word in text.split()]

def join(documents):
    record(tokens[0] for tokens in documents)
    known = {word for tokens in documents for word in tokens}
    return lambda tokens: [word if word in known else "new" for word in tokens]

def eager(texts): return [text.split() for text in texts]
"""
STEPS = pytest.mark.parametrize("step", ["cut", "join"])
SETTINGS = {"model": "naive_bayes(alpha=[0.5, 1])", "split": "kfold(3)"}


@pytest.fixture(scope="module")
def own(tmp_path_factory, _private_folders):
    folder = tmp_path_factory.mktemp("trained")
    shapes = {"cut": "tokenizer", "join": "tokens", "eager": "tokenizer"}
    records = [f'Technique({name}, "{shape}", trained=True)' for name, shape in shapes.items()]
    write_plugin(folder / "spies.py", CODE, *records)
    write_plugin(folder / "odd.py", "def odd(words): ...", 'Technique(odd, "word", trained=True)')
    with Engine(sorted(folder.glob("*.py"))) as engine:
        yield engine


@pytest.fixture
def trainings(tmp_path, monkeypatch):
    """Gives the numbers of the documents that each training so far was shown."""
    log = tmp_path / "log"
    log.touch()
    monkeypatch.setenv("TEXT_TUTOR_TEST_LOG", str(log))
    return lambda: sorted(map(json.loads, log.read_text().splitlines()))


def numbered(folder, numbers):
    """A file that no other test has, so that nothing is trained on it yet."""
    path = folder / f"from-{numbers[0]}.csv"
    rows = (f"n{n} {['bad', 'good'][n % 2]} {folder.name},{n % 2}" for n in numbers)
    path.write_text("\n".join(["text,label", *rows]))
    return Data(str(path))


@STEPS
@pytest.mark.parametrize("size", [30, 600], ids=["small", "forked"])
def test_arms_grid_points_and_later_models_share_one_training_for_each_split(
    own, trainings, tmp_path, step, size
):
    data, rows = numbered(tmp_path, range(size)), list(range(size))
    arms = [f"{step} | count(min_df=[1, 2])", f"{step} | length | tfidf"]
    own.run(job(data, arms, "gap", "a.features", "b.features", **SETTINGS))
    folds = StratifiedKFold(3, shuffle=True, random_state=0).split(rows, [n % 2 for n in rows])
    # The number of features is counted on the whole data, and plays no part in a score.
    expected = sorted([rows, *(train.tolist() for train, _ in folds)])
    assert trainings() == expected
    own.run(job(data, arms, "gap", model="svm", split="kfold(3)"))
    assert trainings() == expected


@STEPS
def test_a_fixed_test_set_is_never_trained_on(own, trainings, tmp_path, step):
    train, test = numbered(tmp_path, range(30)), numbered(tmp_path, range(100, 110))
    own.run(job(train, f"{step} | count", "a.score", "a.features", test_data=test))
    assert trainings() == [list(range(30))]
    own.run(job(train, f"{step} | count", "a.score", test_data=test, **SETTINGS))
    assert len(trainings()) > 1 and max(map(max, trainings())) == 29


@STEPS
def test_fitting_on_all_trains_once(own, trainings, tmp_path, step):
    data = numbered(tmp_path, range(30))
    own.run(job(data, f"{step} | count", "a.score", fit_on="all", **SETTINGS))
    assert trainings() == [list(range(30))]


@STEPS
def test_the_lab_traces_new_sentences_after_one_training(own, trainings, tmp_path, step):
    data, pipeline = numbered(tmp_path, range(30)), f"lowercase | {step} | length | count"
    experiment = Experiment(data, (Arm(pipeline),))
    for sentence, tokens in {"Good soup": "good new", "n7 bad n99": "n7 bad new"}.items():
        result = own.run(trace_job(experiment, pipeline, sentence, own.manifest()))
        [figure] = result.answers.values()
        assert dict(figure.lines)[step] == tokens
    cells = answer(own, data, pipeline, 'a.trace("good good soup", features=True)').lines[-1]
    assert cells == ("count", "good=2")
    assert trainings() == [list(range(30))]


def test_a_step_that_is_not_written_to_be_trained_is_told_why(own):
    with pytest.raises(TutorError, match="must return the function to run on each document"):
        answer(own, ["some text"], "eager | count", "a.features")
    with pytest.raises(TutorError, match='its shape must be "tokenizer" or "tokens"'):
        answer(own, ["some text"], "odd | count", "a.features")
