"""Turns one point of an arm's grid into the stages of a scikit-learn pipeline."""

import ast
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from tutor.engine.model.records import Data
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import objects
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import (
    INDENT,
    Expression,
    call,
    comprehension,
    fits,
    line,
    list_of,
)
from tutor.engine.worker.codegen.page import NotExportableError, ProgramPage
from tutor.engine.worker.codegen.usual import can_drop, input_name, usual_source
from tutor.engine.worker.plugins.recipe import Point, Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.run import ArmRun
from tutor.engine.worker.text import chain, clauses, counting, tokenizer
from tutor.engine.worker.text.features import column_names
from tutor.engine.worker.word_notes import differing_text
from tutor.errors import TutorError

Overrides = dict[str, Expression]
_DEFAULT_PATTERN = r'[token for token in re.findall(r"(?u)\b\w\w+\b", text) if token]'
_WITHOUT_STOP_WORDS = "word if word not in ENGLISH_STOP_WORDS else None"


@contextmanager
def _exporting(step: Bound) -> Iterator[None]:
    try:
        yield
    except NotExportableError as error:
        raise TutorError(f"The plugin {step.name} cannot be exported: {error}.") from None


def _is_spelled(step: Bound, expression: str) -> bool:
    """Whether the step does what one of the options of scikit-learn's vectorizers does."""
    return usual_source(step, lambda path: "FILE").rpartition("\n")[2] == expression


def reads_labels(arm: ArmRun) -> bool:
    """False if the features are surely the same without the labels."""
    recipe = arm.points[0].recipe
    if recipe.is_union or recipe.matrix_steps or recipe.vectorizer.shape != "text":
        return True
    made = recipe.vectorizer.estimator(0)
    parts = counting.take_apart(made)
    return not parts or parts.counter is not made


def trains_only_tokenizer(recipe: Recipe) -> bool:
    """Whether its one technique is a tokenizer that learns from the texts."""
    steps = [] if recipe.is_union else recipe.techniques
    return len(steps) == 1 and steps[0].trained and steps[0].shape == "tokenizer"


def numeric_columns(arm: ArmRun) -> list[str]:
    """Those that any point of the arm's grid reads."""
    steps = [step for point in arm.points for step in point.recipe.vectorizers]
    each = (column_names(step, arm.documents) for step in steps if step.shape == "columns")
    return list(dict.fromkeys(name for names in each for name in names))


def numbers_of(page: ProgramPage, rows: str, names: Sequence[str]) -> Expression:
    if len(names) == 1:
        table = f"[[row[{literal(names[0])}]] for row in {rows}]"
    else:
        columns = page.define("columns", list_of(map(literal, names)))
        table = f"[[row[column] for column in {columns}] for row in {rows}]"
    return call(f"{page.imported('numpy', alias='np')}.array", table, dtype="float")


class StageWriter:
    def __init__(
        self, copier: Copier, arm: ArmRun, corpus: Callable[[ArmRun, Data], str] | None = None
    ) -> None:
        """`corpus` gives the variable for the texts of a separate corpus."""
        self.copier, self.page, self.arm, self.seed = copier, copier.page, arm, arm.experiment.seed
        self._corpus = corpus
        self.only_training = ""
        """The variable for the texts, if nothing is ever fitted on others."""

    def model(self, point: Point) -> list[Expression]:
        """Exactly one stage, after any that makes the matrix dense."""
        model = self.as_one(self._estimator(point.model))
        if point.model.plugin.dense and point.recipe.reads_text:
            return [self._applying(self.copier.helper("to_dense")), model]
        return [model]

    def as_one(self, stages: Sequence[Expression]) -> Expression:
        if len(stages) == 1:
            return stages[0]
        return call(self.page.imported("sklearn.pipeline", "make_pipeline"), *stages)

    def features(self, recipe: Recipe) -> list[Expression]:
        parts = {}
        for name, part in recipe.parts.items():
            parts[name] = [*self._input(part, recipe), *self._vectorizer(part)]
        if recipe.is_union:
            named = [call("", literal(name), self.as_one(each)) for name, each in parts.items()]
            stages: list[Expression] = [
                call(self.page.imported("sklearn.pipeline", "FeatureUnion"), list_of(named))
            ]
        else:
            [stages] = parts.values()
        return stages + [stage for step in recipe.matrix_steps for stage in self._estimator(step)]

    def _input(self, part: Recipe, whole: Recipe) -> list[Expression]:
        """Any stage that is needed to take what one vectorizer reads from the arm's input."""
        if part.reads_text:
            if whole.reads_columns:
                return [self._applying('lambda rows: [row["text"] for row in rows]')]
            return []
        names = column_names(part.vectorizer, self.arm.documents)
        if whole.reads_text:
            table = numbers_of(self.page, "rows", names)
            return [self._applying(f"lambda rows: {table}")]
        if names == (known := numeric_columns(self.arm)):
            return []
        chooser = self.page.imported("sklearn.compose", "make_column_transformer")
        return [call(chooser, literal(("passthrough", [*map(known.index, names)])))]

    def _vectorizer(self, recipe: Recipe) -> list[Expression]:
        """The techniques and one vectorizer, which runs them itself wherever it can."""
        vectorizer, steps = recipe.vectorizer, recipe.techniques
        made = vectorizer.estimator(self.seed) if vectorizer.shape == "text" else None
        parts = counting.take_apart(made)
        overrides: Overrides = {}
        if parts and steps and _is_spelled(steps[0], "text.lower()") and not chain.is_fitted(steps):
            later_text = chain.text_steps(steps[1:])
            if not later_text and (parts.counter.analyzer == "word" or len(steps) == 1):
                overrides["lowercase"], steps = "", steps[1:]
        by_word = parts and parts.counter.analyzer == "word"
        if by_word and len(steps) == 1 and _is_spelled(steps[0], _DEFAULT_PATTERN):
            steps = []
        only_stops = by_word and len(steps) == 1 and _is_spelled(steps[0], _WITHOUT_STOP_WORDS)
        if only_stops and not differing_text(recipe, self.arm.documents):
            overrides["stop_words"], steps = '"english"', []
        tokenised = chain.is_tokenised(steps)
        takes_tokens = vectorizer.shape == "tokens" or (by_word and tokenised)
        before, last = self._techniques(recipe, steps, tokenised or vectorizer.shape == "tokens")
        # `split` is the tokenizer of a vectorizer that is given strings, where it needs one.
        split, join = "", '" ".join'
        if tokenised and not parts and tokenizer.word_counters(made):
            split = self.copier.helper("split_tokens", tokenizer)
            join = self.copier.helper("join_tokens", tokenizer)
        elif made is not None and not tokenised and differing_text(recipe, self.arm.documents):
            split = self.copier.helper("default_tokens", tokenizer)
        if parts and split:
            overrides |= {"tokenizer": split, "token_pattern": "None"}
        if last and takes_tokens and not before and self._only_tokenizes(parts, overrides):
            overrides = {"lowercase": "", "analyzer": last}
        elif parts and takes_tokens:
            overrides |= {"tokenizer": last or "list", "token_pattern": "None"}
        elif parts and last and not tokenised:
            overrides["preprocessor"] = last
        else:
            joins = [join] if tokenised and not takes_tokens else []
            before += [*map(self._each, [*filter(None, [last]), *joins])]
        first, *rest = self._estimator(vectorizer, overrides)
        if split and not parts:
            first = call(self.copier.helper("WithTokenizer"), first, split)
        if vectorizer.corpus:
            first = self._fitted_once(first, last, vectorizer.corpus)
        return [*before, first, *rest]

    def _fitted_once(self, stage: Expression, tokenize: str, corpus: Data) -> Expression:
        """The stage, fitted on a separate corpus. Cross-validation then leaves it as it is."""
        frozen = self.page.imported("sklearn.frozen", "FrozenEstimator")
        if self._corpus is None:
            return call(frozen, call(f"{stage}.fit", "other_documents"))
        texts = self._corpus(self.arm, corpus)
        documents = self.page.define("other_documents", f"[{tokenize}(text) for text in {texts}]")
        fitted = call(f"{stage}.fit", documents)
        return self.page.define("pretrained", call(frozen, fitted))

    def _only_tokenizes(self, parts: counting.Counting | None, overrides: Overrides) -> bool:
        """Whether the tokens are counted as they are, so that their function is the analyzer."""
        counts_words = parts is not None and parts.counter.ngram_range == (1, 1)
        is_varied = len(self.arm.points) > 1 or self.copier.spelled_out == "ngram_range"
        return counts_words and not is_varied and "lowercase" not in overrides

    def _estimator(self, step: Bound, overrides: Overrides | None = None) -> list[Expression]:
        texts = self.arm.data.texts if self.only_training == "texts" else ()
        with _exporting(step):
            return objects.stages(self.copier, step, self.seed, overrides or {}, texts)

    def _applying(self, function: str) -> Expression:
        return call(self.page.imported("sklearn.preprocessing", "FunctionTransformer"), function)

    def _each(self, function: str) -> Expression:
        return self._applying(f"lambda documents: [*map({function}, documents)]")

    def _techniques(
        self, recipe: Recipe, steps: Sequence[Bound], tokenise: bool
    ) -> tuple[list[Expression], str]:
        """The stages up to the last step that learns, and the function for the steps after it."""
        if self.only_training == "texts" and trains_only_tokenizer(recipe):
            with _exporting(steps[0]):
                if trained := objects.spelling(self.copier, steps[0], self.arm.data.texts):
                    return [], trained
        cleaning = chain.text_steps(steps)
        lines = [self._line(step, ()) for step in cleaning]
        if not tokenise:
            return [], self._function("text", lines, "text")
        by_clause = [i for i in range(len(steps)) if chain.needs_ends(steps[: i + 1])]
        # The ends of the clauses are among the tokens until this step has run.
        last_with_ends = max(by_clause, default=-1)
        if by_clause:
            lines.append(f"{INDENT}text = {self.copier.helper('mark_clauses', clauses)}(text)")
        if chain.has_default_tokenizer(steps):
            lines.append(f"{INDENT}tokens = {self._default_tokens(recipe)}")
        stages: list[Expression] = []
        source, skipped = "text", len(recipe.techniques) - len(steps)
        for index, step in enumerate(steps[len(cleaning) :], len(cleaning)):
            markers = tuple(sorted(chain.markers(recipe.techniques[: skipped + index])))
            ends = index <= last_with_ends
            if ends:
                markers += (clauses.END_OF_CLAUSE,)
            if step.shape == "fitted" or step.trained:
                if lines:
                    result = "text" if step.shape == "tokenizer" else "tokens"
                    stages.append(self._each(self._function(source, lines, result)))
                stages.append(self._learning(step, markers, ends))
                lines, source = [], "tokens"
            elif ends and step.shape == "tokens":
                lines.append(self._clause_line(step))
            else:
                lines.append(self._line(step, markers))
            if index == last_with_ends:
                lines.append(f"{INDENT}tokens = {self.copier.helper('unmarked', clauses)}(tokens)")
        return stages, self._function(source, lines, "tokens")

    def _default_tokens(self, recipe: Recipe) -> str:
        """scikit-learn's own pattern, wherever it gives the same tokens."""
        if differing_text(recipe, self.arm.documents):
            return f"{self.copier.helper('default_tokens', tokenizer)}(text)"
        return f'{self.page.imported("re")}.findall(r"{tokenizer.TOKEN_PATTERN.pattern}", text)'

    def _clause_line(self, step: Bound) -> str:
        how = "each_clause" if step.plugin.by_clause else "across_clauses"
        applied = call(self.copier.helper(how, clauses), self._with_options(step), "tokens")
        return line("tokens = ", applied, indent=INDENT)

    def _function(self, source: str, lines: list[str], result: str) -> str:
        if not lines:
            return ""
        if lines == [f"{INDENT}tokens = text.split()"]:
            return "str.split"
        lines = _with_first_two_joined(lines)
        last = lines[-1].replace(f"{result} = ", "return ", 1)
        # Cross-validation meets each document again in every split.
        cache = ""
        if source == "text" and not self.page.brief and self.arm.experiment.fit_on != "all":
            cache = f"{self.page.imported('functools')}.cache"
        verb = "clean" if result == "text" else "tokenize"
        return self.page.function(f"{verb}_{self.arm.name}", source, [*lines[:-1], last], cache)

    def _line(self, step: Bound, markers: tuple[str, ...]) -> str:
        applied: Expression
        with _exporting(step):
            applied = objects.spelling(self.copier, step) or self._call(step)
        if step.shape == "word":
            applied = _each_word(applied, markers)
        return line("text = " if step.shape == "text" else "tokens = ", applied, indent=INDENT)

    def _call(self, step: Bound) -> Expression:
        name = objects.function_name(self.copier, step)
        if step.shape == "word" and all(isinstance(v, Hashable) for v in step.options.values()):
            # A corpus has far fewer distinct words than tokens.
            cache = f"{self.page.imported('functools')}.cache"
            name = self.page.define(f"cached_{step.name}", call(cache, name))
        return call(name, input_name(step), **objects.options(self.copier, step))

    def _with_options(self, step: Bound) -> Expression:
        with _exporting(step):
            if step.trained and (spelled := objects.spelling(self.copier, step)):
                return f"lambda {input_name(step)}: {spelled}"
            function: Expression = objects.function_name(self.copier, step)
            if options := objects.options(self.copier, step):
                partial = f"{self.page.imported('functools')}.partial"
                function = call(partial, function, **options)
        return function

    def _learning(self, step: Bound, markers: tuple[str, ...], ends: bool) -> Expression:
        """The stage for a step that learns from the training part."""
        kept = {}
        if not step.trained:
            helper = "WithCountsOfWords" if ends else "WithCounts"
            kept = {"markers": literal(markers)} if markers else {}
        elif ends:
            helper = "TrainedByClause" if step.plugin.by_clause else "TrainedAcrossClauses"
        else:
            helper = "Trained"
        return call(self.copier.helper(helper), self._with_options(step), **kept)


def _with_first_two_joined(lines: list[str]) -> list[str]:
    """A person would loop over the tokenizer's result, with no variable in between."""
    start = f"{INDENT}tokens = "
    if len(lines) < 2 or not lines[0].startswith(start) or not lines[1].startswith(f"{start}["):
        return lines
    joined = lines[1].replace("for word in tokens", f"for word in {lines[0].removeprefix(start)}")
    is_used_once = len(re.findall(r"\btokens\b", lines[1].removeprefix(start))) == 1
    is_simple = joined != lines[1] and is_used_once and " for " not in lines[0]
    return [joined, *lines[2:]] if is_simple and fits(joined) else lines


def _each_word(applied: Expression, markers: tuple[str, ...]) -> Expression:
    """A word step on all the tokens. It is a call of its function, or its usual spelling."""
    new = f"word if word in {literal(markers)} else {applied}" if markers else str(applied)
    if condition := _keeping_condition(str(applied)):
        if markers:
            condition = f"word in {literal(markers)} or {condition}"
        return comprehension("word", "for word in tokens", f"if {condition}")
    if isinstance(applied, str) and not can_drop(applied):
        return comprehension(new, "for word in tokens")
    return comprehension("new", "for word in tokens", f"if (new := {new})")


def _keeping_condition(expression: str) -> str | None:
    """The condition of a word step that only keeps a word or drops it."""
    match ast.parse(expression, mode="eval").body:
        case ast.IfExp(test, body=ast.Name(id="word"), orelse=ast.Constant(value=None)):
            return ast.get_source_segment(expression, test)
    return None
