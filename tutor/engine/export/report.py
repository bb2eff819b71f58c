"""A folder to hand in: the results, the program and a report in Markdown."""

from pathlib import Path

from msgspec.structs import replace as changed

from tutor import files
from tutor.engine.client.scheduler import Engine
from tutor.engine.export import documents, program, results
from tutor.engine.export.markdown import code, figure_table, prose, table
from tutor.engine.inputs import input_paths
from tutor.engine.model.figures import Table
from tutor.engine.model.records import Job, Result
from tutor.engine.model.studies import Study
from tutor.engine.model.values import excerpt
from tutor.errors import TutorError

REPORT, CLASSES, MISTAKES = "report.md", "classes.csv", "mistakes.csv"
RESULTS = {"results.json": "json", "results.csv": "csv"}
SHOWN_MISTAKES = 10
_IN_THE_RESULTS = (".class_scores", "against_first")
"""Pictures of which the results have a fuller table."""
_EVERY_MISTAKE = documents.mistakes_probe()


def _names(study: Study) -> list[str]:
    names = [REPORT, *RESULTS]
    if study.scored:
        names.append(CLASSES)
    if study.kind == "score":
        names.append(MISTAKES)
    return names


def job(study: Study) -> Job:
    """The job whose result `write` takes."""
    found = results.job(study, pictures=True)
    if MISTAKES not in _names(study):
        return found
    return Job(found.experiment, (*found.probes, _EVERY_MISTAKE))


def check_target(engine: Engine, study: Study, folder: Path, replace: bool) -> None:
    if folder.suffix == ".py" or (folder.exists() and not folder.is_dir()):
        raise TutorError(
            f"A report is a folder of files, and {folder} cannot be one. Give another."
        )
    inputs = input_paths(Job(study.experiment, study.probes), engine.manifest())
    for name in _names(study):
        files.check_free(folder / name, replace=replace, inputs=inputs)


def _mistake_lines(page: documents.MistakePage) -> list[str]:
    rows = [
        {
            "Text": code(excerpt(each.text, 120)),
            "True": code(each.label),
            "Given": code(each.given),
            "Confidence" if each.margin is None else "Margin": each.sureness,
            "Pulled towards the wrong label": code(each.pulling(wrongly=True)),
        }
        for each in page.mistakes[:SHOWN_MISTAKES]
    ]
    summary = f"{page.total:,} of the {page.tested:,} tested documents got a wrong label."
    return ["", "## The surest mistakes", "", summary, *(["", *table(rows)] if rows else [])]


def _report(engine: Engine, study: Study, result: Result, saved: program.SavedProgram) -> str:
    lines = []
    for probe in (probe for probe in study.pictures if not probe.endswith(_IN_THE_RESULTS)):
        if isinstance(figure := result.answers[probe], Table) and figure.rows:
            lines += ["", f"## {prose(figure.title)}", "", *figure_table(figure)]
    if _EVERY_MISTAKE in result.answers:
        lines += _mistake_lines(documents.mistakes_in(result, _EVERY_MISTAKE))
    others = ", ".join(map(code, _names(study)[1:]))
    lines += ["", "## Files", "", f"- The figures in full: {others}"]
    lines.append(
        f"- {code(saved.path.name)} computes the scores without text-tutor. "
        f"It needs {', '.join(saved.needs)}."
    )
    return results.markdown(study, result, engine.manifest(), lines)


def write(engine: Engine, study: Study, result: Result, folder: Path, replace: bool) -> str:
    """If one file would be overwritten, none is written. Says in words what it wrote."""
    check_target(engine, study, folder, replace)
    saved = program.save(engine, changed(study, per_class=True), folder, replace, _names(study))
    for name, format in RESULTS.items():
        text = results.written(study, result, engine.manifest(), format)
        results.write(folder / name, text, replace)
    if study.scored:
        documents.write(folder / CLASSES, results.class_rows(study, result), replace)
    if _EVERY_MISTAKE in result.answers:
        rows = documents.mistake_rows(documents.mistakes_in(result, _EVERY_MISTAKE))
        documents.write(folder / MISTAKES, rows, replace)
    results.write(folder / REPORT, _report(engine, study, result, saved), replace)
    names = [*_names(study), saved.path.name, *(each.name for each in saved.beside)]
    return f"Wrote {folder}, with {', '.join(names)}."
