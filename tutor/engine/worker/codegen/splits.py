"""How a program draws its splits, and says which documents it leaves out of them."""

from tutor.engine.model.split import parse_split
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.expressions import Expression, call, comprehension, list_of
from tutor.engine.worker.codegen.reading import Reader
from tutor.engine.worker.fitting import choosing
from tutor.engine.worker.run import ArmRun


def write_splits(reader: Reader, arm: ArmRun, listed: bool) -> str:
    """Gives the variable for the splits: scikit-learn's splitter, or else a list of its parts."""
    for note in arm.eligible.notes:
        reader.page.comment_once(note.text)
    if arm.experiment.test_data is None:
        return reader.page.define("splits", _drawn(reader, arm, listed))
    return reader.page.define("splits", _fixed(reader, arm))


def grouping(reader: Reader, arm: ArmRun) -> dict[str, str]:
    """The argument that gives each training document's group, if they have any."""
    return {} if arm.data.groups is None else {"groups": reader.column("groups", arm, "train")}


def tuning_folds(reader: Reader, arm: ArmRun, labels: str, splits: str) -> str:
    copier, groups = reader.copier, grouping(reader, arm)
    function = copier.helper("training_folds", choosing)
    count, seed = str(choosing.TUNING_FOLDS), str(arm.experiment.seed)
    copier.page.comment_once("The point is chosen on the training data, and then tested once.")
    return copier.page.define(
        "folds", call(function, labels, f"{splits}[0][0]", count, seed=seed, **groups)
    )


def _kept(reader: Reader, wanted: str, function: str, *arguments: str) -> str:
    return reader.page.define(wanted, call(reader.copier.helper(function), *arguments))


def _contents(reader: Reader, arm: ArmRun) -> str:
    """What copies have in common: their numbers, or their text without case and white space."""
    if not arm.copies.columns:
        loop = f"for text in {reader.column('texts', arm)}"
        return reader.page.define("contents", f'[" ".join(text.casefold().split()) {loop}]')
    columns = reader.page.define("compared", list_of(map(literal, arm.copies.columns)))
    loop = f"for row in {reader.column('rows', arm)}"
    return reader.page.define("contents", comprehension(f"tuple(map(row.get, {columns}))", loop))


def _splitters(reader: Reader, arm: ArmRun) -> list[Expression]:
    """scikit-learn's splitter. It has none that repeats folds of groups, so that takes several."""
    split, seed = parse_split(arm.experiment.split), arm.experiment.seed
    count, is_grouped = str(split.count), arm.data.groups is not None

    def splitter(name: str, *arguments: str, seed: int = seed, **how: str) -> Expression:
        kind = reader.page.imported("sklearn.model_selection", name)
        return call(kind, *arguments, **how, random_state=str(seed))

    if split.train is not None:
        name = "GroupShuffleSplit" if is_grouped else "StratifiedShuffleSplit"
        return [splitter(name, count, train_size=str(split.train))]
    if is_grouped:
        seeds = ((seed + repeat) % 2**32 for repeat in range(split.repeats))
        return [splitter("StratifiedGroupKFold", count, shuffle="True", seed=n) for n in seeds]
    if split.repeats > 1:
        return [splitter("RepeatedStratifiedKFold", n_splits=count, n_repeats=str(split.repeats))]
    return [splitter("StratifiedKFold", count, shuffle="True")]


def _drawn(reader: Reader, arm: ArmRun, listed: bool) -> Expression:
    labels, groups = reader.column("labels", arm), [*grouping(reader, arm).values()]
    splitters = _splitters(reader, arm)
    page, kept, given = reader.page, "", [labels, labels, *groups]
    if len(arm.eligible.rows) < len(arm.documents) and not reader.prepared:
        kept = _eligible(reader, arm, labels)
        given = [kept, *(f"{page.numpy()}.take({each}, {kept})" for each in given[1:])]
    split = f"split({', '.join(given)})"
    if len(splitters) > 1:
        repeats = page.define("repeats", list_of(splitters))
        loop = f"for repeat in {repeats} for fit, test in repeat.{split}"
    elif kept:
        loop = f"for fit, test in {page.define('splitter', splitters[0])}.{split}"
    else:
        return call("list", f"{splitters[0]}.{split}") if listed or groups else splitters[0]
    return comprehension(f"({kept}[fit], {kept}[test])" if kept else "(fit, test)", loop)


def _eligible(reader: Reader, arm: ArmRun, labels: str) -> str:
    split, eligible = parse_split(arm.experiment.split), arm.eligible
    kept = f"range(len({labels}))"
    if eligible.without_copies:
        kept = _distinct(reader, arm, labels)
    if eligible.without_small_classes:
        kept = _kept(reader, "kept", "in_large_classes", labels, kept, str(split.least_per_class))
    return kept


def _distinct(reader: Reader, arm: ArmRun, labels: str) -> str:
    """The first copy of each text will do, unless most of its copies have another label."""
    page, contents, copies = reader.page, _contents(reader, arm), arm.copies
    chosen = copies.one_of_each(arm.documents.rows, arm.documents.labels())
    if copies.columns or (copies.originals[chosen] != chosen).any():
        return _kept(reader, "distinct", "one_of_each", contents, labels, f"range(len({labels}))")
    np = page.numpy()
    firsts = f"{np}.sort({np}.unique({np}.array({contents}, dtype=object), return_index=True)[1])"
    is_new, kept = page.known(firsts) == firsts, page.define("kept", firsts)
    if is_new and not page.brief:
        total = f"len({labels})"
        page.print(f"Left out duplicates: {{{total} - len({kept}):,}} of {{{total}:,}} documents")
    return kept


def _fixed(reader: Reader, arm: ArmRun) -> Expression:
    own, labels = reader.column("labels", arm, "train"), reader.column("labels", arm)
    train, test = f"range(len({own}))", f"range(len({own}), len({labels}))"
    if arm.eligible.without_copies and not reader.prepared:
        contents = _contents(reader, arm)
        unseen = _kept(reader, "unseen", "not_in_test", contents, train, test)
        train = _kept(reader, "train_places", "one_of_each", contents, labels, unseen)
    if arm.eligible.test_without_copies and not reader.prepared:
        test = _kept(reader, "test_places", "one_of_each", _contents(reader, arm), labels, test)
    array = f"{reader.page.numpy()}.array"
    return list_of([f"({array}({train}), {array}({test}))"])
