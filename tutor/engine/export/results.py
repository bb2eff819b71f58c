"""A study's results as JSON, CSV or Markdown, with all that is needed to cite and repeat them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from tutor import files
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import check_writable, figures
from tutor.engine.export.markdown import code, prose, table
from tutor.engine.inputs import input_paths
from tutor.engine.model.experiment import arm_experiment, vary
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_pipeline
from tutor.engine.model.records import Data, Experiment, Job, Result, Value, arm_name
from tutor.engine.model.split import parse_split
from tutor.engine.model.studies import HELD_OUT, RANKING, Study, as_study
from tutor.engine.model.syntax import literal
from tutor.engine.model.values import change, change_range, settings_text
from tutor.engine.used import libraries
from tutor.errors import TutorError, UnknownNameError
from tutor.files import user_path
from tutor.safe import CSV_ENCODING, csv_rows, printable, spreadsheet_cell

ResultsRecord = dict[str, Any]

_SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".markdown": "markdown"}
_FINGERPRINTS = {"data": "fingerprint", "test_data": "fingerprint(test=True)"}
_CLASS_FIGURES = ("precision", "recall", "f1")
_TESTS = {
    "corrected paired t-test": (
        "a paired t-test over the splits with the variance correction of Nadeau and Bengio "
        "(2003), using the smaller of test/train and train/test, text-tutor's own heuristic"
    ),
    "paired bootstrap": "a paired percentile bootstrap of the test documents, 2,000 resamples",
    "paired permutation test": (
        "the usual interval, widened to cover that of a paired permutation test of the test "
        "documents, 2,000 draws"
    ),
    "DeLong test": "DeLong's test for two ROC AUCs on the same test documents",
    "corrected paired t-test and DeLong test": (
        "the interval of the corrected paired t-test, widened to cover that of DeLong's test"
    ),
    "nested cross-validation": (
        "the interval at each grid's best point, widened to cover the one found when each split "
        "chooses its point by 3-fold cross-validation within its training part"
    ),
}


def _sources(experiment: Experiment) -> dict[str, Data]:
    return {key: data for key in _FINGERPRINTS if (data := getattr(experiment, key))}


def job(study: Study, pictures: bool = False) -> Job:
    """The job whose result `written` takes."""
    fingerprints = [_FINGERPRINTS[key] for key in _sources(study.experiment)]
    return study.job(*figures.json_probes(study), *fingerprints, pictures=pictures)


def _data(study: Study, result: Result, manifest: Manifest) -> dict[str, ResultsRecord]:
    credits = {each.name: each.credit.get("citation") for each in manifest.of_kind("dataset")}
    found = {}
    for key, data in _sources(study.experiment).items():
        known = {"name": "written texts", **msgspec.to_builtins(data)}
        found[key] = {name: known[name] for name in known if name not in ("texts", "labels")}
        found[key] |= result.value(_FINGERPRINTS[key])
        found[key] |= {"citation": credits[data.name]} if credits.get(data.name) else {}
    return found


def _versions(result: Result, manifest: Manifest) -> dict[str, str]:
    """Of the tutor and its libraries, then of installed plugins and what those used."""
    plugins = {
        entry.origin: entry.version
        for entry in manifest.registered
        if entry.source in result.used and not Path(entry.origin).is_absolute()
    }
    models = {f"{step} model": version for step, version in result.models.items()}
    return manifest.versions | plugins | libraries(result.used) | models


def _settings(experiment: Experiment, scored: bool) -> ResultsRecord:
    split = "fixed test set" if experiment.test_data else str(parse_split(experiment.split))
    testing = {"split": split, "metric": experiment.metric, "fit_on": experiment.fit_on}
    testing["duplicates"] = experiment.duplicates
    if experiment.positive:
        testing["positive"] = experiment.positive
    return (testing if scored else {}) | {"seed": experiment.seed}


def _rows(study: Study, result: Result, manifest: Manifest) -> Iterator[ResultsRecord]:
    """One for each arm of each run, with the settings that it really had."""
    for changes, outcome in zip(study.changes, study.outcomes(result), strict=True):
        verdicts = {each.arm: each for each in outcome.verdicts}
        places = {arm_name(index): index for index in range(len(outcome.arms))}
        for arm in outcome.arms:
            index = places[arm.name]  # A ranking has them in another order.
            own = arm_experiment(vary(study.experiment, changes), index)
            row = {"over": study.over, "value": changes[study.over]} if changes else {}
            row |= {"arm": arm.name, "pipeline": arm.pipeline, "features": arm.features}
            row["label"] = arm.label
            if departures := study.experiment.arms[index].changes:
                row["changes"] = settings_text(departures)
            if study.scored:
                model = check_pipeline(arm.pipeline, manifest).model or own.model
                row |= {"model": str(model), "params": figures.params_text(arm)}
                row |= {"score": arm.score, "scores": arm.scores}
                row |= {"measure": arm.metric, "per_class": arm.per_class}
            if verdict := verdicts.get(arm.name):
                low, high = verdict.interval
                row |= {"gap": verdict.gap, "low": low, "high": high}
                row |= {"verdict": verdict.effect, "test": verdict.test}
            elif study.kind == "rank":
                row["verdict"] = "best"
            for name, value in figures.probe_values(study, result, changes).items():
                row[f"probe {name}"] = value
            yield row | _settings(own, study.scored)


def _json(study: Study, result: Result, manifest: Manifest) -> str:
    record = figures.as_json(study, result) | {
        "format": 1,
        "study": study.kind,
        "settings": _settings(study.experiment, study.scored),
        "arms": list(_rows(study, result, manifest)),
        **_data(study, result, manifest),
        "versions": _versions(result, manifest),
    }
    return json.dumps(msgspec.to_builtins(record), indent=2) + "\n"


def _cell(value: object) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return spreadsheet_cell(value if isinstance(value, str) else literal(value))


def _csv(study: Study, result: Result, manifest: Manifest) -> str:
    shared = {
        key if name == "name" else f"{key}_{name}": value
        for key, facts in _data(study, result, manifest).items()
        for name, value in facts.items()
    }
    shared |= {**_versions(result, manifest), "notes": " ".join(figures.notes(study, result))}
    rows = list(_rows(study, result, manifest))
    last_rows = {row["arm"]: row for row in rows}
    for arm, text in figures.account_texts(study, result).items():
        last_rows[arm]["account"] = text
    if study.search:
        last_rows["b"]["choices"] = result.text(study.search.probe("worth"))
    for row in rows:
        row |= {f"split_{n}": score for n, score in enumerate(row.pop("scores", ()), 1)}
    per_class = [row.pop("per_class", ()) for row in rows]
    header = [*dict.fromkeys(name for row in sorted(rows, key=len)[::-1] for name in row), *shared]
    for row, classes in zip(rows, per_class, strict=True):
        for each, figure in product(classes, _CLASS_FIGURES):
            name, value = printable(f"{figure} {each.label}"), getattr(each, figure)
            row[name] = "" if value is None else value
    header = [*dict.fromkeys([*header, *(name for row in rows for name in row)])]
    body = [[_cell((row | shared).get(name, "")) for name in header] for row in rows]
    return "".join(csv_rows([header, *body]))


def _table_row(row: ResultsRecord, study: Study) -> dict[str, str]:
    tested, is_ranked = "gap" in row, study.kind == "rank"
    gap, interval = ("Gap to the best", "Interval") if is_ranked else ("Gap to A", "95% interval")
    return {
        study.over: code(literal(row["value"])) if study.over else "",
        "Arm": row["arm"].upper(),
        "Label": code(row["label"]) if study.kind == "ablate" else "",
        "Pipeline": code(row["pipeline"]),
        "Changes": code(row.get("changes", "")),
        "Model": code(row.get("model", "")),
        "Best of the grid": code(row.get("params", "")),
        "Features": f"{row['features']:,}",
        "Score": f"{row['score']:.3f}" if "score" in row else "",
        gap: change(row["gap"]).text if tested else "",
        interval: change_range(row["low"], row["high"]) if tested else "",
        "Verdict": row.get("verdict", "").replace("too_close", "too close to call"),
    }


def class_rows(study: Study, result: Result) -> list[Sequence[object]]:
    """A header, and a row for each class of each arm of each run."""
    rows: list[Sequence[object]] = [("arm", "label", "class", *_CLASS_FIGURES, "tests")]
    for changes, outcome in zip(study.changes, study.outcomes(result), strict=True):
        at = "".join(f", at {key}={literal(value)}" for key, value in changes.items())
        for arm in outcome.arms:
            rows += [(arm.name, arm.label + at, *astuple(each)) for each in arm.per_class]
    return rows


def _legend(study: Study, rows: list[ResultsRecord]) -> list[str]:
    """What the screen calls the score and the arms, where the table does not say."""
    measures = dict.fromkeys(row["measure"] for row in rows if "measure" in row)
    said = [f"Score: {prose(', '.join(measures))}."] if measures else []
    if study.kind not in ("ablate", "rank"):
        labels = {row["arm"]: row["label"] for row in rows if row["label"] != row["pipeline"]}
        said += [f"{arm.upper()}: {code(label)}." for arm, label in labels.items()]
    return ["", " ".join(said)] if said else []


def _class_table(study: Study, result: Result) -> list[str]:
    """Only for one or two arms. More would bury the rest, and the CSV and JSON have them all."""
    arms = [arm for outcome in study.outcomes(result) for arm in outcome.arms]
    if not study.scored or len(arms) > 2 or study.over:
        return []
    rows: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for arm in arms:
        whose = f"{arm.name.upper()}: " if len(arms) > 1 else ""
        for each in arm.per_class:
            rows[each.label] |= {"Class": code(each.label), "Tests": f"{each.tests:,}"}
            for figure in _CLASS_FIGURES:
                value = getattr(each, figure)
                rows[each.label][whose + figure.title()] = (
                    "0/0" if value is None else f"{value:.3f}"
                )
    return ["", "## Each class", "", *table(list(rows.values()))]


def _method(
    study: Study, result: Result, manifest: Manifest, rows: list[ResultsRecord]
) -> Iterator[str]:
    for key, facts in _data(study, result, manifest).items():
        size = f"{facts['documents']:,} documents"
        if facts["used"] < facts["documents"]:
            size += f", of which {facts['used']:,} were used"
        citation = f" {prose(facts['citation'])}" if "citation" in facts else ""
        title = key.replace("_", " ").capitalize()
        if "classes" in facts:
            size += f", with the classes {code(facts['classes'])}"
        if "group_column" in facts:
            size += f", grouped by {code(facts['group_column'])}"
        yield f"{title}: {code(facts['name'])}, {size}; SHA-256 `{facts['sha256']}`.{citation}"
    titles = {"split": "Split", "metric": "Metric", "fit_on": "Features fitted on", "seed": "Seed"}
    titles["duplicates"] = "Duplicates"
    for key, title in titles.items():
        if values := dict.fromkeys(code(str(row[key])) for row in rows if key in row):
            yield f"{title}: {', '.join(values)}"
    level = "a 95% interval"
    if study.kind == "rank":
        level = f"an interval at a risk of 5% / {len(rows) - 1} (Bonferroni's rule)"
    for test in dict.fromkeys(row["test"] for row in rows if "test" in row):
        yield f"Test: {_TESTS[test]}. A verdict needs {level} that excludes zero."
    software = (f"{name} {version}" for name, version in _versions(result, manifest).items())
    yield "Software: " + printable(", ".join(software))


def _probe_item(text: str, result: Result) -> str:
    answer = result.answers[text]
    shown = answer.text if isinstance(answer, Value) else msgspec.json.encode(answer).decode()
    return f"{code(text)}: {code(shown)}"


def _search_items(study: Study, result: Result) -> Iterator[str]:
    if study.search:
        yield prose(study.search.summary)
        for each in result.value(study.search.probe("worth")):
            worth = "an unknown amount" if each["worth"] is None else f"{each['worth']:+.3f}"
            yield f"{code(each['choice'])} was worth {worth} on those folds."


def markdown(study: Study, result: Result, manifest: Manifest, more: Sequence[str] = ()) -> str:
    """`more` are lines to put after the tables."""
    rows = list(_rows(study, result, manifest))
    title = {
        "compare": "Comparison",
        "ablate": "Ablation",
        "rank": "Ranking",
        "tune": "Search",
    }.get(study.kind, study.kind.title())
    lines = [f"# {title}", ""]
    if study.kind == "compare" and len(rows) > 1:
        lines += [figures.conclusion(study.outcomes(result)[0]), ""]
    elif study.kind in ("rank", "tune"):
        lines += [prose(result.text(HELD_OUT if study.search else RANKING)), ""]
    lines += table([_table_row(row, study) for row in rows])
    lines += [*_legend(study, rows), *_class_table(study, result), *more]
    labelled = zip(study.texts, study.labels(result), strict=True)
    sections = {
        "What changed": [*map(prose, figures.account_texts(study, result).values())],
        "The search": [*_search_items(study, result)],
        "Labels": [f"{code(text)}: {code(label)}" for text, label in labelled],
        "Probes": [_probe_item(text, result) for text in study.all_asked()],
        "Method": list(_method(study, result, manifest, rows)),
        "Notes": [*map(prose, figures.notes(study, result))],
    }
    for heading, items in sections.items():
        lines += ["", f"## {heading}", "", *(f"- {item}" for item in items)] if items else []
    return "\n".join(lines) + "\n"


_WRITERS: dict[str, Callable[[Study, Result, Manifest], str]] = {
    "json": _json,
    "csv": _csv,
    "markdown": markdown,
}
FORMATS = tuple(_WRITERS)


def written(study: Study, result: Result, manifest: Manifest, format: str) -> str:
    if format not in _WRITERS:
        raise UnknownNameError("format", format, _WRITERS)
    return _WRITERS[format](study, result, manifest)


def render(engine: Engine, study: Study | Experiment, format: str) -> str:
    study = as_study(study)
    return written(study, engine.run(job(study)), engine.manifest(), format)


def check_target(
    engine: Engine, study: Study | Experiment, path: Path, replace: bool = False
) -> str:
    """The format that the path asks for, if the path may be written."""
    if path.suffix.lower() not in _SUFFIXES:
        raise TutorError(f"Cannot tell the format from {path}. End the name in .json, .csv or .md.")
    check_writable(path, replace, input_paths(as_study(study).job(), engine.manifest()))
    return _SUFFIXES[path.suffix.lower()]


def write(path: Path, text: str, replace: bool = False) -> None:
    encoding = CSV_ENCODING if path.suffix.lower() == ".csv" else "utf-8"
    files.write(path, [text.encode(encoding)], replace=replace)


def save(engine: Engine, study: Study | Experiment, path: Path, replace: bool = False) -> None:
    path = user_path(path)
    write(path, render(engine, study, check_target(engine, study, path, replace)), replace)
