"""How a program draws its splits, and says which documents it leaves out of them."""

from tutor.engine.model.split import parse_split
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Expression, call, list_of
from tutor.engine.worker.run import ArmRun


def write_splits(copier: Copier, arm: ArmRun, rows: str, everything: str, labels: str) -> str:
    """Gives the variable for the splits. `everything` is `rows`, and then any fixed test set."""
    for note in arm.eligible.notes:
        copier.page.comment_once(note.text)
    if arm.experiment.test_data is None:
        return copier.page.define("splits", _drawn(copier, arm, rows, labels))
    return copier.page.define("splits", _fixed(copier, arm, rows, everything))


def _kept(copier: Copier, wanted: str, function: str, *arguments: str) -> str:
    return copier.page.define(wanted, call(copier.helper(function), *arguments))


def _compared(copier: Copier, arm: ArmRun) -> list[str]:
    """The argument that names the columns in which copies are equal. Texts need none."""
    if not arm.copies.columns:
        return []
    return [copier.page.define("compared_columns", list_of(map(literal, arm.copies.columns)))]


def _drawn(copier: Copier, arm: ArmRun, rows: str, labels: str) -> Expression:
    split, eligible = parse_split(arm.experiment.split), arm.eligible
    name = "StratifiedKFold" if split.train is None else "StratifiedShuffleSplit"
    how = {"shuffle": "True"} if split.train is None else {"train_size": str(split.train)}
    kind = copier.page.imported("sklearn.model_selection", name)
    splitter = call(kind, str(split.count), **how, random_state=str(arm.experiment.seed))
    if len(eligible.rows) == len(arm.documents):
        return call("list", f"{splitter}.split({rows}, {labels})")
    kept = f"range(len({rows}))"
    if eligible.without_copies:
        kept = _kept(copier, "distinct", "one_of_each", rows, kept, *_compared(copier, arm))
    if eligible.without_small_classes:
        kept = _kept(copier, "kept", "in_large_classes", rows, kept, str(split.least_per_class))
    return call(copier.helper("split_among"), splitter, kept, labels)


def _fixed(copier: Copier, arm: ArmRun, rows: str, everything: str) -> Expression:
    train, test = f"range(len({rows}))", f"range(len({rows}), len({everything}))"
    if arm.eligible.without_copies:
        columns = _compared(copier, arm)
        unseen = _kept(copier, "unseen", "not_in_test", everything, train, test, *columns)
        train = _kept(copier, "train_places", "one_of_each", everything, unseen, *columns)
    if arm.eligible.test_without_copies:
        test = _kept(
            copier, "test_places", "one_of_each", everything, test, *_compared(copier, arm)
        )
    array = f"{copier.page.imported('numpy', alias='np')}.array"
    return list_of([f"({array}({train}), {array}({test}))"])
