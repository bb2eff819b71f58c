"""Whether a probe depends on a model, and whether a question can depend on the seed."""

from tutor.engine.model.experiment import arm_experiment, vary
from tutor.engine.model.records import Experiment
from tutor.engine.model.syntax import parse_probe

_SCORING = {
    *("score", "scores", "score_range", "score_verdict", "leader", "gap", "gap_size", "interval"),
    *("wins", "params", "best", "columns", "train_size", "test_size", "precision", "recall"),
    *("only_right", "weight", "weight_size", "strongest_for", "label", "probability"),
    *("word_probability", "smoothing_share", "trains", "undefined_share"),
    *("printed", "sure_share", "sure_accuracy", "retest", "most_missed"),
}
# Of those, the ones that ask one model, fitted on all the data.
_UNSPLIT = {
    "weight",
    "weight_size",
    "strongest_for",
    "label",
    "probability",
    "word_probability",
    "smoothing_share",
    "trains",
}
# A probe in neither set is taken to depend on the seed, which costs `check` only time.
_COUNTING = {
    *("features", "features_verdict", "feature_change", "feature_difference", "documents", "cells"),
    *("nonzeros", "density", "sparsity", "tokens", "types", "hapaxes", "rare_columns", "names"),
    *("becomes", "token_count", "df", "idf", "occurrences", "commonest", "classes_with", "size"),
    *("merge_count", "merged_into", "dropped", "gained", "has_column", "column", "class_count"),
    *("row_length", "column_total", "bucket", "colliding_share", "empty_buckets", "memory"),
    *("bin_of", "bin_name", "same_bin", "bin_count", "bin_size", "bin_share", "grid_size"),
}


def _measure(probe: str) -> str:
    call = parse_probe(probe).call
    return str(call.options.get("of", "score")) if call.name == "curve_shape" else call.name


def uses_model(probe: str) -> bool:
    return _measure(probe) in _SCORING


def uses_split(probe: str) -> bool:
    return _measure(probe) in _SCORING - _UNSPLIT


def seed_matters(experiment: Experiment, probe: str) -> bool:
    parsed = parse_probe(probe)
    if _measure(probe) not in _COUNTING or parsed.call.arguments[:1] == ("sample",):
        return True
    varied = vary(experiment, parsed.changes)
    arms = (arm_experiment(varied, index) for index in range(len(varied.arms)))
    return any(each.data.sample or each.data.shuffle_labels for each in (varied, *arms))
