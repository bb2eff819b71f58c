"""Runs snippets in one process that cannot import the tutor, and compares their figures."""

import ast
import json
import re
from pathlib import Path

from msgspec.structs import replace

from support.jobs import answer
from support.programs import run_program
from tutor.engine.export.program import snippet
from tutor.engine.model.records import Data
from tutor.engine.model.syntax import parse_probe

# In a sweep, the value may come before the arm's name.
_LINE_START = r"(?m)^(?:\w+=.*?, )?"
_RUNNER = """
import contextlib, io, json, pathlib, re, time, traceback
import numpy

here = pathlib.Path(__file__).parent
sources, data = json.loads((here / "snippets.json").read_text())
results, prepared = [], {}
for source, given in sources:
    names = {name: data[key][kind] for name, (key, kind) in given.items()}
    # Learning from a separate corpus is slow, so snippets that start alike share that work.
    start, *rest = re.split("(?m)^(?=print|value = )", source, maxsplit=1)
    key = repr((start, given)) if "corpus_texts" in given and "print(" not in start else None
    began = time.process_time()
    # Naive Bayes without smoothing takes the logarithm of 0, which is the point of that lesson.
    is_unsmoothed = "NB(alpha=0)" in source or "for alpha in [0," in source
    zeros = numpy.errstate(all="ignore") if is_unsmoothed else contextlib.nullcontext()
    with contextlib.redirect_stdout(output := io.StringIO()), zeros:
        try:
            if key not in prepared:
                exec(start, names)
            exec("".join(rest), prepared.setdefault(key, names) if key else names)
        except Exception:
            print("Failed:", traceback.format_exc())
    results.append((output.getvalue(), time.process_time() - began))
print(json.dumps(results))
"""


def length(source):
    """Its lines, without the imports and the empty ones. Comments count."""
    imports = [e for e in ast.parse(source).body if isinstance(e, ast.Import | ast.ImportFrom)]
    filled = [line for line in source.splitlines() if line.strip()]
    return len(filled) - sum(each.end_lineno - each.lineno + 1 for each in imports)


def _given(engine, program, experiment, data):
    """Where each of a snippet's variables is found in `data`, which this fills."""
    if program.variables:
        path = program.given.partition(" They are in ")[2]
        data[path] = json.loads(Path(path).read_bytes())
        return {name: (path, name) for name in data[path]}
    given = {}
    sources = {"": experiment.data, "test_": experiment.test_data}
    if corpus := re.search(r"corpus_texts: the [\d,]+ documents of (\w+)", program.given):
        sources["corpus_"] = Data(corpus[1])
    for prefix, source in sources.items():
        if source is None:
            continue
        source = replace(source, sample=None, shuffle_labels=False)
        if (key := repr(source)) not in data:
            data[key] = found = answer(engine, source, [], "corpus")
            columns = {"text": found["texts"], **found["columns"]}
            rows = zip(*columns.values(), strict=True) if found["columns"] else ()
            found["rows"] = [dict(zip(columns, row, strict=True)) for row in rows]
        given |= {prefix + kind: (key, kind) for kind in ("texts", "labels", "rows")}
    return given


def run_snippets(engine, studies, folder):
    """Each study's snippet and what it prints. Equal snippets on equal data are run once."""
    data = {}
    programs = [(snippet(engine, each), each.experiment) for each in studies]
    cases = [(each.source, _given(engine, each, experiment, data)) for each, experiment in programs]
    distinct = {repr(case): case for case in cases}
    (folder / "snippets.json").write_text(json.dumps([[*distinct.values()], data]))
    (path := folder / "run_snippets.py").write_text(_RUNNER)
    results = dict(zip(distinct, json.loads(run_program(path).stdout), strict=True))
    print(f"{len(results)} snippets ran in {sum(s for _, s in results.values()):.0f} CPU-seconds")
    return [(case[0], results[repr(case)][0]) for case in cases]


def figure_lines(engine, study, output):
    """The features and the score of each arm, as a snippet must print them."""
    plain = replace(study, probes=())
    asked = {parse_probe(each).arm for each in study.probes}
    has_measure = re.findall(rf"{_LINE_START}([A-Z]): [\w ,.]+: ", output)
    for outcome in plain.outcomes(engine.run(plain.job(pictures=False))):
        for arm in outcome.arms:
            figures = [f"{arm.features} features"]
            if arm.score is not None:
                figures.append(f"{study.experiment.metric} {arm.score:.3f}")
            # A question's snippet prints what was asked in place of the other figures.
            from_scores = {f"{arm.name}.score", f"{arm.name}.score_range", "interval_width"}
            needs_score = from_scores & set(study.probes)
            if study.is_question and arm.name.upper() in has_measure and not needs_score:
                continue
            if study.is_question and arm.score is not None:
                del figures[0]
            elif study.is_question and asked and not asked & {None, arm.name}:
                continue
            yield f"{arm.name.upper()}: {', '.join(figures)}"


def assert_figures(engine, study, source, output):
    assert "Failed:" not in output, f"{source}\n{output}"
    printed = re.findall(rf"{_LINE_START}(\w+: (?:\d+ features.*|\w+ [\d.]+$))", output)
    assert printed == [*figure_lines(engine, study, output)], source
    assert printed or measured(output), source


def measured(output):
    """The values that a snippet prints besides, such as a word's weight."""
    return re.findall(rf"{_LINE_START}[A-Z]: [\w ,.]+: (.*)", output)
