"""The lines of a program that give a verdict.

The usual test takes a few lines of SciPy. The tutor's longer rules are copied only into a program
whose interval they decide.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import Expression, call, in_f_string, list_of, quoted
from tutor.engine.worker.codegen.page import ProgramPage
from tutor.engine.worker.codegen.running import ArmCode, held_out
from tutor.engine.worker.fitting import choosing, comparison, intervals
from tutor.engine.worker.run import are_paired, best_first, compare

Pair = tuple[ArmCode, ArmCode]


def paired(arms: Sequence[ArmCode], group: int) -> list[Pair]:
    """Each arm with the first of its group of that many, if they were tested alike."""
    pairs = []
    for index, other in enumerate(arms):
        first = arms[index - index % group]
        are_scored = first is not other and first.scored and other.scored
        if are_scored and are_paired(first.arm, other.arm):
            first.is_compared = other.is_compared = True
            pairs.append((first, other))
    return pairs


def ranked(arms: Sequence[ArmCode]) -> list[Pair]:
    """The best arm with each of the others, in their order, at a risk that allows for them all."""
    best, *others = (arms[arm.index] for arm in best_first([each.arm for each in arms]))
    for each in arms:
        each.is_compared, each.risk = True, choosing.risk_among(len(arms))
    return [(best, other) for other in others]


def mark_long_rules(pairs: Sequence[Pair]) -> None:
    for first, other in pairs:
        if _test((first, other)) != comparison.T_TEST:
            first.keeps_labels = other.keeps_labels = True


def write_verdicts(copier: Copier, pairs: Sequence[Pair]) -> None:
    page = copier.page
    for _, group in groupby(pairs, _method):
        alike = list(group)
        cases = [{"first": _name(first), "other": _name(other)} for first, other in alike]
        page.paragraph()
        with page.loop(cases) as names:
            first, other = (in_f_string(names[role]) for role in ("first", "other"))
            scores = page.variable("scores")
            page.comment(f"Could the gap be chance? The test is a {_test(alike[0])}.")
            if (risk := alike[0][0].risk) != intervals.RISK:
                page.comment("The interval is wider than 95%, since there are many comparisons.")
            gaps = page.set("gaps", f"{scores}[{names['other']}] - {scores}[{names['first']}]")
            if _test(alike[0]) == comparison.T_TEST:
                interval = _t_interval(page, alike[0], gaps)
            else:
                interval = _long_rule(copier, alike[0], [names["first"], names["other"]])
            low, high = page.variable("low"), page.variable("high")
            page.write(f"{low}, {high} = ", interval)
            wins, loses = (quoted(f"{each} scores higher") for each in (other, first))
            words = f'{wins} if {low} > 0 else {loses} if {high} < 0 else "too close to call"'
            verdict = page.set("verdict", words)
            page.print(
                f"{other} - {first}: {{{gaps}.mean():+.3f}}, "
                f"{100 * (1 - risk):.4g}% interval {{{low}:+.3f}} to {{{high}:+.3f}}: {{{verdict}}}"
            )


def _name(code: ArmCode) -> str:
    return literal(code.arm.name.upper())


def _test(pair: Pair) -> str:
    return compare(pair[0].arm, pair[1].arm, pair[0].risk).test


def _method(pair: Pair) -> tuple[str, ...]:
    """Equal for pairs that the same lines can judge."""
    first, other = pair
    own = _name(other) if _test(pair) == comparison.NESTED else ""
    return _test(pair), first.names["cv"], first.arm.scorer.name, own


def _t_interval(page: ProgramPage, pair: Pair, gaps: str) -> Expression:
    splits = pair[0].arm.splits
    sizes = [sum(len(split[side]) for split in splits) for side in (0, 1)]
    overlap = Fraction(min(sizes), max(sizes))
    share = f"{overlap.numerator} / {overlap.denominator}"
    error = page.variable("error")
    page.write(
        f"{error} = {gaps}.std(ddof=1) * (1 / {len(splits)} + {share}) ** 0.5"
        f"  # {share} allows for the splits' overlap."
    )
    interval = f"{page.imported('scipy', 'stats')}.t.interval"
    level = f"{1 - pair[0].risk:.10g}"
    return call(interval, level, df=str(len(splits) - 1), loc=f"{gaps}.mean()", scale=error)


def _long_rule(copier: Copier, pair: Pair, names: list[str]) -> Expression:
    page, (first, other), test = copier.page, pair, _test(pair)
    experiment = first.arm.experiment
    known = comparison.design_of(first.arm)
    usual, more = copier.helper(known.usual.__name__, intervals), {"seed": str(experiment.seed)}
    if experiment.metric == "f1":
        more["positive"] = str(known.positive)
    if known.check:
        more["check"] = copier.helper(known.check.__name__, intervals)
    settings = usual, first.names["cv"], literal(experiment.metric)
    made = call(copier.helper("Design", intervals), *settings, **more)
    design = page.set("design", made)
    tested = [f"{page.variable('tested')}[{name}]" for name in names]
    if test in (comparison.BOOTSTRAP, comparison.DELONG):
        return call(usual, design, *tested, risk=str(first.risk))
    risk = {} if first.risk == intervals.RISK else {"risk": str(first.risk)}
    checked = call(copier.helper("checked_interval", intervals), design, *tested, **risk)
    if test != comparison.NESTED:
        return checked
    nested = list_of(_nested(copier, *each, design) for each in zip(pair, tested, strict=True))
    return call(
        copier.helper("allow_for_choosing", choosing),
        checked,
        design,
        list_of(tested),
        grid_sizes=str(comparison.sizes_to_allow_for(first.arm, other.arm)),
        nested=replace(nested, opening="lambda: ["),
    )


def _nested(copier: Copier, code: ArmCode, tested: str, design: str) -> Expression:
    if code.arm.points_tested == 1:
        return tested
    inputs: Expression = code.names["X"]
    if "vectorizer" in code.names:
        inputs = call(f"{code.names['vectorizer']}.fit_transform", *code.whole)
    search, labels = code.names["search"], code.names["y"]
    more = [held_out(copier, code.arm), *filter(None, [code.names.get("groups")])]
    return call(copier.helper("nested_labels"), search, inputs, labels, design, *more)
