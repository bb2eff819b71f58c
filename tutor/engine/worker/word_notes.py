"""Notes on an arm's techniques: where its tokens are not scikit-learn's, and what does nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from math import ceil
from typing import Any

import regex

from tutor.api import Needs
from tutor.engine.digest import digest
from tutor.engine.model.notes import Note
from tutor.engine.model.syntax import literal
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.signature import parameters
from tutor.engine.worker.plugins.steps import Bound, keys
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import LARGE, Documents, from_texts
from tutor.engine.worker.text.stream import Stream
from tutor.engine.worker.text.tokenizer import (
    OTHER_SCRIPT,
    TOKEN_PATTERN,
    default_tokens,
    word_counters,
)
from tutor.wording import counted, quoted

LEAST_IN_SCRIPT = 0.2
"""A step is in the wrong script if a smaller share of the words is in its own."""
LEAST_DAMAGED = 0.01
"""Damage to a smaller share of the documents, such as one foreign name, gets no note."""
LONGEST_EXAMPLE = 16
MOST_QUOTED = 4
NOTE_SAMPLE = 200


def _once(
    what: str, steps: Sequence[Bound], documents: Documents, find: Callable[[], list[str]]
) -> list[str]:
    key = f"{what}-{digest(documents.key, keys(steps))}"
    if len(documents) >= LARGE:
        return store.persist_record(key, list[str], find)
    return store.remember(key, find)


def word_notes(recipe: Recipe, data: Documents, *, is_example: bool) -> Iterator[Note]:
    """In a few texts that were typed as an example, a step may well find nothing to do."""
    if not recipe.reads_text:
        return
    if piece := differing_text(recipe, data):
        ours, theirs = default_tokens(piece), TOKEN_PATTERN.findall(piece)
        yield Note(
            "default tokenizer",
            "The default tokenizer differs from scikit-learn's on this data. It keeps marks in "
            "their word, and takes pairs of characters where a script has no spaces: "
            f"'{piece}' gives {_quoted(ours)}, and in scikit-learn {_quoted(theirs)}. "
            "For scikit-learn's tokens, add the step regex.",
        )
    for part in recipe.parts.values():
        if part.vectorizer.plugin.notes and part.vectorizer.shape == "text":
            for text in _once("own notes", part.steps, data, partial(_own_notes, part, data)):
                topic = f"reading of {data.name} by {part.vectorizer.step}"
                yield Note(topic, text, matters=True, is_warning=True)
    if data.parts and chain.trained_prefixes(recipe.techniques):
        data = data.parts[0]  # Nothing is trained on a fixed test set, not even for a note.
    for index, step in enumerate(steps := recipe.techniques):
        observed = Observed(step, steps[:index], data)
        if step.shape == "text" and step.plugin.needs:
            for text in _once("damage", steps[: index + 1], data, observed.damage):
                yield Note(f"damage by {step.step} to {data.name}", text, matters=True)
        if not is_example:
            for text in _once("notes", steps[: index + 1], data, observed.notes):
                yield Note(f"effect of {step.step} on {data.name}", text, matters=True)


def _own_notes(part: Recipe, data: Documents) -> list[str]:
    """What a vectorizer says of the texts that reach it, from an even sample of them."""
    from tutor.engine.worker.text.feeding import text_inputs  # It imports SciPy.

    step = part.vectorizer
    sample = from_texts(data.texts[:: ceil(len(data) / NOTE_SAMPLE)])
    texts = text_inputs(part, sample, sample.rows)
    with channel.inside(step.name):
        return [*map(str, step.plugin.notes(texts, **step.all_options))]


def differing_text(recipe: Recipe, documents: Documents) -> str:
    """A piece of text that the recipe's default tokenizer cuts unlike scikit-learn's, or ""."""
    steps = recipe.techniques

    def readers() -> list[str]:
        return [name for name, part in recipe.parts.items() if _uses_tokens(part)]

    # Finding them imports scikit-learn, which a stored result can otherwise do without.
    if not (
        chain.has_default_tokenizer(steps) and _once("readers", recipe.steps, documents, readers)
    ):
        return ""
    opening = chain.opening(steps)
    # Either stream will do, so take the one that the run has made.
    ends = chain.any_needs_ends(steps)
    for part in documents.parts or (documents,):
        if found := _once("differs", opening, part, partial(_differing, opening, part, ends)):
            return found[0]
    return ""


def _uses_tokens(part: Recipe) -> bool:
    if part.vectorizer.shape == "text" and not chain.is_tokenised(part.techniques):
        return bool(word_counters(part.vectorizer.estimator(0)))
    return part.reads_text


def _differing(steps: Sequence[Bound], documents: Documents, ends: bool) -> list[str]:
    """The first such piece, if there is one."""

    def differs(text: str) -> bool:
        return not text.isascii() and default_tokens(text) != TOKEN_PATTERN.findall(text)

    types = chain.token_stream(steps, documents, documents.rows, ends).types
    if not OTHER_SCRIPT.search("".join(word for word in types if not word.isascii())):
        return []
    for text in filter(differs, chain.apply_text(steps, documents.texts)):
        piece = next(filter(differs, text.split()))
        starts = range(0, len(piece), LONGEST_EXAMPLE // 2)
        short = (piece[start : start + LONGEST_EXAMPLE] for start in starts)
        return [next(filter(differs, short), piece)]
    return []


def _quoted(tokens: Sequence[str]) -> str:
    if not tokens:
        return "nothing"
    shown = " ".join(f"'{token}'" for token in tokens[:MOST_QUOTED])
    return f"{shown} ..." if len(tokens) > MOST_QUOTED else shown


class Observed:
    """A step, the steps before it, and the data that it was run on."""

    def __init__(self, step: Bound, earlier: Sequence[Bound], documents: Documents) -> None:
        self.step, self.earlier, self.documents = step, list(earlier), documents

    def notes(self) -> list[str]:
        """What the step says that it needs explains more than what is seen, so it comes first."""
        if self.step.shape == "tokenizer":
            return []
        if self.step.shape == "text":
            return self._idle_text_step()
        needs = self._needs()
        unmet = self._wrong_script(needs) or self._lost_words(needs.words)
        return unmet or self._several_words() or self._idle_step() or self._idle_options()

    def damage(self) -> list[str]:
        """Shows the first word that a text step says it gets wrong."""
        needs, texts = self._needs(), self.documents.texts
        if needs.damages is None:
            return []
        # Few texts are at risk, so the earlier steps are run again on those alone.
        with channel.inside(self.step.name, channel.LONG):
            at_risk = [*filter(needs.damages, texts)]
        given = chain.apply_text(self.earlier, at_risk)
        with channel.inside(self.step.name, channel.LONG):
            damaged = [*filter(needs.damages, given)]
            if len(damaged) < LEAST_DAMAGED * len(texts):
                return []
            word = next(filter(needs.damages, damaged[0].split()), damaged[0])
        [result] = chain.apply_text([self.step], [word])
        note = (
            f"{self.step.name} damages words in {len(damaged):,} of {counted(len(texts), 'text')}: "
            f"{quoted(word)} becomes {quoted(result)}. {needs.advice}"
        )
        return [note.strip()]

    def _stream(self, steps: Sequence[Bound]) -> Stream:
        return chain.token_stream(steps, self.documents, self.documents.rows)

    def _input_after(self, earlier: Sequence[Bound]) -> Stream:
        if not chain.needs_ends([*earlier, self.step]):
            return self._stream(earlier)
        # The run made this stream already, which saves tokenising the data again.
        marked = chain.token_stream(earlier, self.documents, self.documents.rows, ends=True)
        return chain.without_ends(marked)

    @cached_property
    def _counts(self) -> Counter[str]:
        """The words that reach the step."""
        return chain.totals(self._input_after(self.earlier), self.documents.rows)

    def _needs(self) -> Needs:
        plugin = self.step.plugin
        if plugin.needs is None:
            return Needs()
        options = {each.name: self.step.option(each.name) for each in parameters(plugin)}
        with channel.inside(self.step.name):
            needs = plugin.needs(**options)
        if not isinstance(needs, Needs):
            raise self.step.wrong_type(needs, "a tutor.Needs from its function for needs")
        return needs

    def _wrong_script(self, needs: Needs) -> list[str]:
        if not needs.script:
            return []
        with channel.inside(self.step.name):
            in_script = regex.compile(rf"\p{{Script={needs.script}}}").search
        words = {word: count for word, count in self._counts.items() if not word.isdigit()}
        least, inside = LEAST_IN_SCRIPT * sum(words.values()), 0
        for word, count in words.items():
            if in_script(word):
                inside += count
            if inside >= least:
                return []
        others = [word for word in words if not in_script(word)]
        if not others:
            return []
        note = (
            f"{self.step.step} can do little or nothing here. It knows only words in "
            f"{needs.script} script. Most tokens here are in another script, such as "
            f"'{max(others, key=words.__getitem__)}'. {needs.advice}"
        )
        return [note.strip()]

    def _lost_words(self, wanted: Sequence[str]) -> list[str]:
        """Names the first of the words that an earlier step drops or changes."""
        words = [word for word in dict.fromkeys(wanted) if word not in self._counts]
        lost = self._losses(words) if words else {}
        if not lost:
            return []
        word = next(word for word in words if word in lost)
        note = f"{self.step.name} never sees '{word}', because {lost[word]} first."
        if len(lost) > 1:
            note += f" In all, {len(lost):,} of the words that it looks for cannot reach it."
        return [f"{note} Change the order of the steps, or their options."]

    def _losses(self, words: list[str]) -> dict[str, str]:
        """For each word that does not come through the earlier steps whole, what happens to it."""
        lost: dict[str, str] = {}
        for name, results in self._stages(words):
            for word, result in zip(words, results, strict=True):
                if result != [word]:
                    what = f"turns it into {_quoted(result)}" if result else "drops it"
                    lost.setdefault(word, f"{name} {what}")
        return lost

    def _stages(self, words: list[str]) -> Iterator[tuple[str, list[list[str]]]]:
        """Each earlier step's name, and what has become of each word after it."""
        steps, texts = self.earlier, from_texts(words)
        for length, step in enumerate(chain.text_steps(steps), 1):
            yield step.name, [[text] for text in chain.apply_text(steps[:length], words)]
        for length in range(len(chain.opening(steps)), len(steps) + 1):
            done = steps[:length]
            name = done[-1].name if chain.is_tokenised(done) else "the default tokenizer"
            yield name, chain.apply_fitted(done, self.documents, texts).documents()

    def _several_words(self) -> list[str]:
        if self.step.shape == "tokens" or " " in "".join(self._counts):
            return []
        for made in self._stream([*self.earlier, self.step]).types:
            if " " in made.strip():
                return [
                    f"{self.step.name} returns '{made}', which is one column and not several "
                    'words. A step that writes several tokens has the shape "tokens".'
                ]
        return []

    def _changes_words_after(self, earlier: Sequence[Bound]) -> bool:
        return not self._input_after(earlier).same_as(self._stream([*earlier, self.step]))

    def _idle_step(self) -> list[str]:
        if self._changes_words_after(self.earlier):
            return []
        if self.step.trained:
            return [f"{self.step.name} changed nothing in the documents that it was trained on."]
        for length in reversed(range(len(self.earlier))):
            if self._changes_words_after(self.earlier[:length]):
                return [self._idle_because_of(self.earlier[length])]
        return self._lost_option_words(list(self.step.options)) or [
            f"{self.step.name} changed nothing: none of the words that reach it is one that it "
            "works on."
        ]

    def _idle_because_of(self, other: Bound) -> str:
        return f"{self.step.name} changed nothing, because {other.name} has left it nothing to do."

    def _idle_text_step(self) -> list[str]:
        """Text that needs no cleaning is no surprise, so only an earlier step is worth a note."""

        def changes_text_after(length: int) -> bool:
            steps, texts = self.earlier[:length], self.documents.texts
            for start in range(0, len(texts), chain.DOCUMENTS_PER_CHUNK):
                given = chain.apply_text(steps, texts[start : start + chain.DOCUMENTS_PER_CHUNK])
                if chain.apply_text([self.step], given) != list(given):
                    return True
            return False

        if not self.earlier or changes_text_after(len(self.earlier)):
            return []
        for length in reversed(range(len(self.earlier))):
            if changes_text_after(length):
                return [self._idle_because_of(self.earlier[length])]
        return []

    def _idle_options(self) -> list[str]:
        notes = []
        for name in filter(self._is_idle, self.step.options):
            notes += self._lost_option_words([name]) or [
                f"The option {name}={literal(self.step.step.options[name])} of {self.step.name} "
                "changed nothing: every word in this data comes out the same without it."
            ]
        return notes

    def _lost_option_words(self, names: Sequence[str]) -> list[str]:
        """Of an option that does nothing, a tuple of strings is taken for a list of words."""
        values = [value for value in map(self.step.option, names) if isinstance(value, tuple)]
        return self._lost_words([each for value in values for each in value if type(each) is str])

    def _is_idle(self, name: str) -> bool:
        step = self.step
        [option] = [each for each in parameters(step.plugin) if each.name == name]
        is_chosen = option.default is not option.empty and option.default != step.options[name]
        # Finding out for a trained step would take a second training.
        if not is_chosen or step.trained or step.function is not step.plugin.function:
            return False
        inputs: Iterator[tuple[Any, ...]]
        if step.shape == "tokens":
            stream = self._input_after(self.earlier)
            inputs = ((stream.documents(slice(row, row + 1))[0],) for row in range(len(stream)))
        elif step.shape == "fitted":
            inputs = ((word, self._counts) for word in self._counts)
        else:
            inputs = ((word,) for word in self._counts)
        chosen, default = step.call, partial(step.call, **{name: option.default})
        with channel.inside(step.name, channel.LONG):
            try:
                return all(chosen(*given) == default(*given) for given in inputs)
            except Exception:  # The step cannot run without the option, so the option matters.
                return False
