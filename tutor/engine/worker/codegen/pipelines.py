"""Turns one point of an arm's grid into the stages of a scikit-learn pipeline."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import objects, token_plumbing
from tutor.engine.worker.codegen.bindings import has_source, statements_for
from tutor.engine.worker.codegen.expressions import Expression, call, comprehension, line
from tutor.engine.worker.codegen.page import NotExportableError
from tutor.engine.worker.codegen.quoting import Quoter
from tutor.engine.worker.plugins.recipe import Point, Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain, clauses, counting, tokenizer
from tutor.engine.worker.text.features import column_names
from tutor.engine.worker.word_notes import differing_text
from tutor.errors import TutorError

_INDENT = "    "


@contextmanager
def _exporting(step: Bound) -> Iterator[None]:
    try:
        yield
    except NotExportableError as error:
        raise TutorError(f"The plugin {step.name} cannot be exported: {error}.") from None


def _only_lowercases(step: Bound) -> bool:
    """Whether the function is just `text.lower()`, which scikit-learn's vectorizers do unasked."""
    module = inspect.getmodule(step.function)
    if step.shape != "text" or not module or not has_source(module):
        return False
    match statements_for(module, step.function.__qualname__):
        case [ast.FunctionDef(args=ast.arguments(args=[text]), decorator_list=[]) as node]:
            body = node.body[bool(ast.get_docstring(node)) :]
            return [*map(ast.unparse, body)] == [f"return {text.arg}.lower()"]
    return False


def numeric_columns(arm: ArmRun) -> list[str]:
    """Those that any point of the arm's grid reads."""
    each = (column_names(point.recipe.vectorizer, arm.documents) for point in arm.points)
    return list(dict.fromkeys(name for names in each for name in names))


class Stages:
    def __init__(self, quoter: Quoter, arm: ArmRun) -> None:
        self.quoter, self.page, self.arm, self.seed = quoter, quoter.page, arm, arm.experiment.seed

    def model(self, point: Point) -> list[Expression]:
        """Exactly one stage, after any that makes the matrix dense."""
        found = self._estimator(point.model)
        found = [self.pipeline(found) if len(found) > 1 else found[0]]
        if point.model.plugin.dense and point.recipe.vectorizer.shape != "columns":
            wrapper = self.page.imported("sklearn.preprocessing", "FunctionTransformer")
            found.insert(0, call(wrapper, self.quoter.helper("to_dense")))
        return found

    def pipeline(self, stages: Sequence[Expression]) -> Expression:
        return call(self.page.imported("sklearn.pipeline", "make_pipeline"), *stages)

    def features(self, recipe: Recipe) -> list[Expression]:
        vectorizer, steps = recipe.vectorizer, recipe.techniques
        made = vectorizer.estimator(self.seed) if vectorizer.shape == "text" else None
        parts = counting.take_apart(made)
        overrides: dict[str, Expression] = {}
        if parts and steps and _only_lowercases(steps[0]) and not chain.is_fitted(steps):
            later_text = chain.text_steps(steps[1:])
            if not later_text and (parts.counter.analyzer == "word" or len(steps) == 1):
                overrides["lowercase"], steps = "", steps[1:]
        tokenised = chain.is_tokenised(steps)
        takes_tokens = vectorizer.shape == "tokens" or (
            parts and parts.counter.analyzer == "word" and tokenised
        )
        before, last = self._techniques(recipe, steps, tokenised or vectorizer.shape == "tokens")
        # `split` is the tokenizer of a vectorizer that is given strings, where it needs one.
        split, join = "", '" ".join'
        if tokenised and not parts and tokenizer.word_counters(made):
            split = self.quoter.name(tokenizer, "split_tokens")
            join = self.quoter.name(tokenizer, "join_tokens")
        elif made is not None and not tokenised and differing_text(recipe, self.arm.documents):
            split = self.quoter.name(tokenizer, "default_tokens")
        if parts and split:
            overrides |= {"tokenizer": split, "token_pattern": "None"}
        if parts and takes_tokens:
            overrides |= {"tokenizer": last or "list", "token_pattern": "None"}
        elif parts and last and not tokenised:
            overrides["preprocessor"] = last
        else:
            joins = [join] if tokenised and not takes_tokens else []
            before += [*map(self._each, [*filter(None, [last]), *joins])]
        if vectorizer.shape == "columns":
            before = self._choose(column_names(vectorizer, self.arm.documents))
        after = [stage for step in recipe.matrix_steps for stage in self._estimator(step)]
        first, *rest = self._estimator(vectorizer, overrides)
        if split and not parts:
            first = call(self.quoter.name(token_plumbing, "WithTokenizer"), first, split)
        return [*before, first, *rest, *after]

    def _estimator(
        self, step: Bound, overrides: dict[str, Expression] | None = None
    ) -> list[Expression]:
        with _exporting(step):
            return objects.stages(self.quoter, step, self.seed, overrides or {})

    def _choose(self, names: list[str]) -> list[Expression]:
        if names == (known := numeric_columns(self.arm)):
            return []
        chooser = self.page.imported("sklearn.compose", "make_column_transformer")
        return [call(chooser, literal(("passthrough", [*map(known.index, names)])))]

    def _each(self, function: str) -> Expression:
        return call(self.quoter.helper("EachDocument"), function)

    def _techniques(
        self, recipe: Recipe, steps: Sequence[Bound], tokenise: bool
    ) -> tuple[list[Expression], str]:
        """The stages up to the last fitted step, and the function for the steps after it."""
        stages: list[Expression] = []
        lines = [self._line(step, ()) for step in chain.opening(steps)]
        if not tokenise:
            return [], self._function("clean", "text", lines, "text")
        by_clause = [i for i in range(len(steps)) if chain.needs_ends(steps[: i + 1])]
        # The ends of the clauses are among the tokens until this step has run.
        last_with_ends = max(by_clause, default=-1)
        if by_clause:
            lines.append(f"{_INDENT}text = {self.quoter.name(clauses, 'mark_clauses')}(text)")
        if chain.has_default_tokenizer(steps):
            lines.append(f"{_INDENT}tokens = {self._default_tokens(recipe)}")
        source = "text"
        skipped = len(recipe.techniques) - len(steps)
        for index in range(len(chain.opening(steps)), len(steps)):
            step = steps[index]
            markers = tuple(sorted(chain.markers(recipe.techniques[: skipped + index])))
            ends = index <= last_with_ends
            if ends and step.shape == "tokens":
                lines.append(self._clause_line(step))
                if index == last_with_ends:
                    unmarked = self.quoter.name(clauses, "unmarked")
                    lines.append(f"{_INDENT}tokens = {unmarked}(tokens)")
                continue
            if ends:
                markers += (clauses.END_OF_CLAUSE,)
            if step.shape != "fitted":
                lines.append(self._line(step, markers))
                continue
            if lines:
                stages.append(self._each(self._function("tokenize", source, lines, "tokens")))
            stages.append(self._fitted(step, markers, ends))
            lines, source = [], "tokens"
        return stages, self._function("tokenize", source, lines, "tokens")

    def _default_tokens(self, recipe: Recipe) -> str:
        """scikit-learn's own pattern, wherever it gives the same tokens."""
        if differing_text(recipe, self.arm.documents):
            return f"{self.quoter.name(tokenizer, 'default_tokens')}(text)"
        return f'{self.page.imported("re")}.findall(r"{tokenizer.TOKEN_PATTERN.pattern}", text)'

    def _clause_line(self, step: Bound) -> str:
        how = "each_clause" if step.plugin.by_clause else "across_clauses"
        applied = call(self.quoter.name(clauses, how), self._with_options(step), "tokens")
        return line("tokens = ", applied, indent=_INDENT)

    def _function(self, verb: str, source: str, lines: list[str], result: str) -> str:
        if not lines:
            return ""
        last = lines[-1].replace(f"{result} = ", "return ", 1)
        # Cross-validation meets each document again in every split.
        cache = f"{self.page.imported('functools')}.cache" if source == "text" else ""
        return self.page.function(f"{verb}_{self.arm.name}", source, [*lines[:-1], last], cache)

    def _line(self, step: Bound, markers: tuple[str, ...]) -> str:
        given, result = {
            "text": ("text", "text"),
            "tokenizer": ("text", "tokens"),
            "tokens": ("tokens", "tokens"),
            "word": ("word", "tokens"),
        }[step.shape]
        with _exporting(step):
            name = objects.function_name(self.quoter, step, memoise=step.shape == "word")
            applied = call(name, given, **objects.options(self.quoter, step))
        if step.shape != "word":
            return line(f"{result} = ", applied, indent=_INDENT)
        new = f"word if word in {self._markers(markers)} else {applied}" if markers else applied
        return line(
            "tokens = ",
            comprehension("new", "for word in tokens", f"if (new := {new})"),
            indent=_INDENT,
        )

    def _markers(self, markers: tuple[str, ...]) -> str:
        return self.page.define("markers", literal(markers))

    def _with_options(self, step: Bound) -> Expression:
        with _exporting(step):
            function: Expression = objects.function_name(self.quoter, step)
            if options := objects.options(self.quoter, step):
                partial = f"{self.page.imported('functools')}.partial"
                function = call(partial, function, **options)
        return function

    def _fitted(self, step: Bound, markers: tuple[str, ...], ends: bool) -> Expression:
        helper = self.quoter.helper("WithCounts")
        if ends:
            helper = self.quoter.name(token_plumbing, "WithCountsOfWords")
        kept = {"markers": self._markers(markers)} if markers else {}
        return call(helper, self._with_options(step), **kept)
