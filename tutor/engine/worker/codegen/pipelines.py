"""Turns one point of an arm's grid into the stages of a scikit-learn pipeline."""

import ast
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tutor.engine.model.records import Data
from tutor.engine.model.syntax import literal
from tutor.engine.worker.codegen import objects
from tutor.engine.worker.codegen.copied import unspaced
from tutor.engine.worker.codegen.copying import Copier
from tutor.engine.worker.codegen.expressions import (
    INDENT,
    Brackets,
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
from tutor.engine.worker.plugins.steps import Bound, keys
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
    return usual_source(step).rpartition("\n")[2] == expression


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
    return call(f"{page.numpy()}.array", table, dtype="float")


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
        model = self.as_one(self.estimator(point.model))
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
        return stages + [stage for step in recipe.matrix_steps for stage in self.estimator(step)]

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
        # A question that is scored is shown neither its tokens nor their order.
        only_counts = self.page.is_question and not self.only_training and self._by_token(parts)
        if only_counts and (learning := self._learning_counter(recipe)):
            return learning
        # The arms of such a question can then differ in nothing but their analyzers.
        is_analyzer = only_counts and self.arm.experiment.fit_on == "all" and _changes_words(steps)
        can_lower = steps and not is_analyzer and not chain.is_fitted(steps)
        if parts and can_lower and _is_spelled(steps[0], "text.lower()"):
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
            if only_counts and self._has_only_pairs_and_words(recipe):
                split = self.copier.helper("pairs_and_words", unspaced)
            else:
                split = self.copier.helper("default_tokens", tokenizer)
        if parts and split:
            overrides |= {"tokenizer": split, "token_pattern": "None"}
        only_tokenizes = self._by_token(parts) and "lowercase" not in overrides
        if last and takes_tokens and not before and only_tokenizes:
            overrides = {"lowercase": "", "analyzer": last}
        elif parts and takes_tokens:
            overrides |= {"tokenizer": last or "list", "token_pattern": "None"}
        elif parts and last and not tokenised:
            overrides["preprocessor"] = last
        else:
            joins = [join] if tokenised and not takes_tokens else []
            before += [*map(self._each, [*filter(None, [last]), *joins])]
        first, *rest = self.estimator(vectorizer, overrides)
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

    def _by_token(self, parts: counting.Counting | None) -> bool:
        """Whether the tokens are counted as they are, so that their function is the analyzer."""
        if not parts or (parts.counter.analyzer, parts.counter.ngram_range) != ("word", (1, 1)):
            return False
        recipes = {str(keys(point.recipe.steps)) for point in self.arm.points}
        return len(recipes) == 1 and self.copier.spelled_out != "ngram_range"

    def _has_only_pairs_and_words(self, recipe: Recipe) -> bool:
        texts = chain.apply_text(recipe.techniques, self.arm.documents.texts)
        return all(
            sorted(unspaced.pairs_and_words(text)) == sorted(tokenizer.default_tokens(text))
            for text in texts
        )

    def _learning_counter(self, recipe: Recipe) -> list[Expression]:
        """A vectorizer that learns its analyzer as it is fitted, if only the last step learns."""
        if self.copier.spelled_out or not _learns_only_last(recipe):
            return []
        *earlier, step = recipe.techniques
        first, *rest = self.estimator(recipe.vectorizer, {"lowercase": ""})
        if not isinstance(first, Brackets) or not first.defaults:
            return []
        inside = INDENT * 2
        lines = [f"{INDENT}def fit_transform(self, texts, labels=None):"]
        if step.trained:
            trained = self._applied(step, self.arm.documents.texts)
            lines.append(line("self.analyzer = ", trained, indent=inside))
        else:
            tokens = f"{self._techniques(recipe, earlier, tokenise=True)[1]}(text)"
            kept = self.each_word(step, earlier, tokens)
            counter = self.page.imported("collections", "Counter")
            lines.append(f"{inside}counts = {counter}(word for text in texts for word in {tokens})")
            lines.append(line("self.analyzer = lambda text: ", kept, indent=inside))
        lines.append(f"{inside}return super().fit_transform(texts)")
        wanted = f"{step.name.title().replace('_', '')}Vectorizer"
        name = self.page.subclass(wanted, first.opening.removesuffix("("), lines)
        return [replace(first, opening=f"{name}("), *rest]

    def estimator(self, step: Bound, overrides: Overrides | None = None) -> list[Expression]:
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
        lines = [self._line(step, "") for step in cleaning]
        if not tokenise:
            return [], self._function("text", lines, "text")
        by_clause = [i for i in range(len(steps)) if chain.needs_ends(steps[: i + 1])]
        # The ends of the clauses are among the tokens until this step has run.
        last_with_ends = max(by_clause, default=-1)
        only_by_clause = by_clause == [len(cleaning)] and len(steps) == len(cleaning) + 1
        if self.page.is_question and only_by_clause and not steps[-1].trained:
            return [], self._function("text", lines + self._by_clause(recipe), "tokens")
        if by_clause:
            lines.append(f"{INDENT}text = {self.copier.helper('mark_clauses', clauses)}(text)")
        if chain.has_default_tokenizer(steps):
            text = "text"
            if self.page.is_question and lines == [f"{INDENT}text = text.lower()"]:
                lines, text = [], "text.lower()"
            lines.append(f"{INDENT}tokens = {self.default_tokens(recipe, text)}")
        stages: list[Expression] = []
        source, skipped = "text", recipe.techniques.index(steps[0]) if steps else 0
        for index, step in enumerate(steps[len(cleaning) :], len(cleaning)):
            earlier = recipe.techniques[: skipped + index]
            markers = tuple(sorted(chain.markers(earlier)))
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
                lines.append(self._line(step, self._is_marker(earlier, markers)))
            if index == last_with_ends:
                lines.append(f"{INDENT}tokens = {self.copier.helper('unmarked', clauses)}(tokens)")
        return stages, self._function(source, lines, "tokens")

    def default_tokens(self, recipe: Recipe, text: str) -> str:
        """scikit-learn's own pattern, wherever it gives the same tokens."""
        if differing_text(recipe, self.arm.documents):
            return f"{self.copier.helper('default_tokens', tokenizer)}({text})"
        return f'{self.page.imported("re")}.findall(r"{tokenizer.TOKEN_PATTERN.pattern}", {text})'

    def each_word(self, step: Bound, earlier: Sequence[Bound], tokens: str) -> Expression:
        """What a word step or a fitted step makes of the tokens."""
        is_marker = self._is_marker(earlier, tuple(sorted(chain.markers(earlier))))
        return _each_word(self._applied(step), is_marker, tokens)

    def _is_marker(self, earlier: Sequence[Bound], markers: tuple[str, ...]) -> str:
        """The condition for a word that later steps leave as it is, or "" if there is none."""
        if not markers:
            return ""
        is_plain = chain.has_default_tokenizer(earlier) and not chain.is_fitted(earlier)
        if self.page.is_question and is_plain and all(each.startswith("<") for each in markers):
            documents = self.arm.documents
            words = chain.token_stream(earlier, documents, documents.rows).types
            if all(word in markers for word in words if word.startswith("<")):
                return 'word.startswith("<")'
        return f"word in {literal(markers)}"

    def _by_clause(self, recipe: Recipe) -> list[str]:
        """The lines for a last step that is run on each clause, straight after the tokenizer."""
        ends = self.copier.helper("PUNCTUATION", clauses)
        found = f"[{self.default_tokens(recipe, 'clause')} for clause in {ends}.split(text)]"
        applied = f"{self._with_options(recipe.techniques[-1])}(tokens)"
        joined = comprehension("word", "for tokens in clauses if tokens", f"for word in {applied}")
        return [f"{INDENT}clauses = {found}", line("tokens = ", joined, indent=INDENT)]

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

    def _applied(self, step: Bound, texts: Sequence[str] = ()) -> Expression:
        with _exporting(step):
            return objects.spelling(self.copier, step, texts) or self._call(step)

    def _line(self, step: Bound, is_marker: str) -> str:
        applied = self._applied(step)
        if step.shape == "word":
            applied = _each_word(applied, is_marker, "tokens")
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


def _learns_only_last(recipe: Recipe) -> bool:
    """Whether it has just a trained tokenizer, or learns nothing until a last, fitted step."""
    steps = recipe.techniques
    if not steps or chain.is_fitted(steps[:-1]) or chain.any_needs_ends(steps):
        return False
    return steps[-1].shape == "fitted" or trains_only_tokenizer(recipe)


def _changes_words(steps: Sequence[Bound]) -> bool:
    """Whether the last step is a word step for which a vectorizer has no option."""
    is_word_step = bool(steps) and steps[-1].shape == "word"
    return is_word_step and not _is_spelled(steps[-1], _WITHOUT_STOP_WORDS)


def _each_word(applied: Expression, is_marker: str, tokens: str) -> Expression:
    """A word step on all the tokens. It is a call of its function, or its usual spelling."""
    loop = f"for word in {tokens}"
    new = f"word if {is_marker} else {applied}" if is_marker else str(applied)
    if condition := _keeping_condition(str(applied)):
        if is_marker:
            condition = f"{is_marker} or {condition}"
        return comprehension("word", loop, f"if {condition}")
    if isinstance(applied, str) and not can_drop(applied):
        return comprehension(new, loop)
    return comprehension("new", loop, f"if (new := {new})")


def _keeping_condition(expression: str) -> str | None:
    """The condition of a word step that only keeps a word or drops it."""
    match ast.parse(expression, mode="eval").body:
        case ast.IfExp(test, body=ast.Name(id="word"), orelse=ast.Constant(value=None)):
            return ast.get_source_segment(expression, test)
    return None
