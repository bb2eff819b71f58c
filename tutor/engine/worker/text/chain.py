"""Runs a pipeline's techniques, each in the quickest way that its shape allows."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.worker.plugins.steps import Bound, keys
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.parallel import chunks, parallel_map
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import clauses
from tutor.engine.worker.text.documents import LARGE, Documents, Ints, rows_digest
from tutor.engine.worker.text.stream import Interner, Stream, build_stream, concatenate

T = TypeVar("T")

DOCUMENTS_PER_CHUNK = 250
WORDS_PER_CHUNK = 2500
MANY_WORDS = 20_000
"""What a word step makes of so many different words is worth keeping on disk."""
ONE_SPLIT = "split-"
"""How the store's keys begin for what was trained on one split's rows."""


def text_steps(steps: Sequence[Bound]) -> list[Bound]:
    return [step for step in steps if step.shape == "text"]


def opening(steps: Sequence[Bound]) -> list[Bound]:
    """The text steps and the tokenizer."""
    return [step for step in steps if step.shape in ("text", "tokenizer")]


def has_default_tokenizer(steps: Sequence[Bound]) -> bool:
    return not any(step.shape == "tokenizer" for step in steps)


def is_tokenised(steps: Sequence[Bound]) -> bool:
    """Whether the steps give tokens, and not text."""
    return any(step.shape != "text" for step in steps)


def is_fitted(steps: Sequence[Bound]) -> bool:
    """Whether what the steps give depends on the training part."""
    return any(step.shape == "fitted" or step.trained for step in steps)


def trained_prefixes(steps: Sequence[Bound]) -> list[Sequence[Bound]]:
    """For each trained step, the steps up to and including it."""
    return [steps[:length] for length, step in enumerate(steps, 1) if step.trained]


def chain_key(steps: Sequence[Bound], documents: Documents, fit: Ints) -> str:
    return digest(documents.key, keys(steps), is_fitted(steps) and rows_digest(fit))


def shared(
    what: object, steps: Sequence[Bound], documents: Documents, fit: Ints, make: Callable[[], T]
) -> T:
    """Remembers what was made from these steps, unless it holds for one split only."""
    if is_fitted(steps) and len(fit) < len(documents):
        return make()
    return store.remember(digest(what, chain_key(steps, documents, fit)), make)


def token_stream(
    steps: Sequence[Bound], documents: Documents, fit: Ints, ends: bool = False
) -> Stream:
    """All the documents after these techniques, of which fitted ones see only the rows `fit`.

    With `ends`, the ends of the clauses are among the tokens, for a later step that needs them.
    """

    def make() -> Stream:
        if documents.parts and not is_fitted(steps):
            parts = [token_stream(steps, part, part.rows, ends) for part in documents.parts]
            return concatenate(parts)
        ready = ready_to_run(steps, documents, fit)
        if len(opening(steps)) == len(steps):
            return _tokenize(ready, documents.texts, ends)
        stream = token_stream(steps[:-1], documents, fit, ends or needs_ends(steps))
        return _last_step(ready, stream, lambda: totals(stream, fit), ends)

    name = "clauses" if ends else "stream"
    if trained_prefixes(steps) and _is_first_part(documents, fit):
        # What was trained on the first part serves, whatever is joined to it.
        first, second = documents.parts
        new = apply_fitted(steps, first, second, ends)
        return concatenate([token_stream(steps, first, first.rows, ends), new])
    if steps and steps[-1].trained:
        # Even few documents may be trained on in a forked child, whose memory is then lost.
        return store.persist(_trained_key(name, steps, documents, fit), Stream, make)
    by_document = not steps or steps[-1].shape != "word"
    if by_document and len(documents) >= LARGE and not (documents.parts or is_fitted(steps)):
        return store.persist(f"{name}-{chain_key(steps, documents, fit)}", Stream, make)
    return shared(name, steps, documents, fit, make)


def prepare(steps: Sequence[Bound], documents: Documents) -> None:
    """Runs the steps that all splits share. It trains none, as the rows may hold a test set."""
    prefixes = trained_prefixes(steps)
    if not prefixes:
        token_stream(steps, documents, documents.rows)
    elif prefixes[0][-1].shape == "tokens":
        token_stream(prefixes[0][:-1], documents, documents.rows, needs_ends(prefixes[0]))


def train_steps(steps: Sequence[Bound], documents: Documents, fit: Ints) -> None:
    """Trains and runs the trained steps, so that forked processes find it done."""
    if prefixes := trained_prefixes(steps):
        later = range(len(prefixes[-1]) + 1, len(steps) + 1)
        token_stream(prefixes[-1], documents, fit, any(needs_ends(steps[:end]) for end in later))


def _is_first_part(documents: Documents, fit: Ints) -> bool:
    return bool(documents.parts) and np.array_equal(fit, documents.parts[0].rows)


def _trained_key(what: str, steps: Sequence[Bound], documents: Documents, fit: Ints) -> str:
    scope = ONE_SPLIT if len(fit) < len(documents) else ""
    return f"{scope}{what}-{chain_key(steps, documents, fit)}"


def ready_to_run(steps: Sequence[Bound], documents: Documents, fit: Ints) -> Sequence[Bound]:
    """The steps, of which the last, if it is a trained one, has learned from the rows `fit`."""
    if not (steps and steps[-1].trained):
        return steps

    def train() -> Bound:
        channel.progress(f"Training {steps[-1].name}")
        return steps[-1].train(training_inputs(steps, documents, fit))

    return [*steps[:-1], store.remember(_trained_key("trained", steps, documents, fit), train)]


def training_inputs(steps: Sequence[Bound], documents: Documents, fit: Ints) -> list[Any]:
    """What the last step learns from: those rows' texts, tokens or clauses, as it will get them."""
    earlier, by_clause = steps[:-1], needs_ends(steps)
    if steps[-1].shape == "tokenizer":
        return list(apply_text(earlier, [documents.texts[row] for row in fit.tolist()]))
    every = token_stream(earlier, documents, fit, by_clause).documents()
    chosen = [every[row] for row in fit.tolist()]
    if by_clause:
        return [clause for tokens in chosen for clause in clauses.split_clauses(tokens)]
    return chosen


def apply_fitted(
    steps: Sequence[Bound], fitted_on: Documents, new: Documents, ends: bool = False
) -> Stream:
    """New documents after these techniques, at a cost that does not grow with `fitted_on`."""
    if not is_fitted(steps):
        return token_stream(steps, new, new.rows, ends)
    earlier, rows = steps[:-1], fitted_on.rows
    ready = ready_to_run(steps, fitted_on, rows)
    if steps[-1].shape == "tokenizer":
        return _tokenize(ready, new.texts, ends)
    stream = apply_fitted(earlier, fitted_on, new, ends or needs_ends(steps))

    def count() -> Counter[str]:
        return totals(token_stream(earlier, fitted_on, rows), rows)

    return _last_step(
        ready, stream, lambda: shared("totals", earlier, fitted_on, rows, count), ends
    )


def needs_ends(steps: Sequence[Bound]) -> bool:
    """Whether the last step works clause by clause, after a tokenizer that drops punctuation."""
    step = steps[-1]
    return step.shape == "tokens" and step.plugin.by_clause and has_default_tokenizer(steps)


def any_needs_ends(steps: Sequence[Bound]) -> bool:
    return any(needs_ends(steps[:length]) for length in range(1, len(steps) + 1))


def _last_step(
    steps: Sequence[Bound], stream: Stream, counts: Callable[[], Counter[str]], ends: bool
) -> Stream:
    """Runs the last step on what the others made. `counts` is asked only for a fitted step."""
    *earlier, step = steps
    kept = markers(earlier) | {clauses.END_OF_CLAUSE}
    if step.shape == "word":
        return stream.rename(map_types([step], stream.types, kept))
    if step.shape == "fitted":
        return stream.rename(_fitted_types(step, stream, counts(), kept))
    call = _listing(step)
    if not needs_ends(steps):
        return _per_document(step, partial(clauses.across_clauses, call) if ends else call, stream)
    stream = _per_document(step, partial(clauses.each_clause, call), stream)
    return stream if ends else without_ends(stream)


def without_ends(stream: Stream) -> Stream:
    return stream.rename([None if word == clauses.END_OF_CLAUSE else word for word in stream.types])


def processed_texts(steps: Sequence[Bound], documents: Documents, fit: Ints) -> Sequence[str]:
    """Each document as one string: after any tokenizer or word step, its tokens with spaces."""
    if is_tokenised(steps):
        return [*map(" ".join, token_stream(steps, documents, fit).documents())]
    return shared("texts", steps, documents, fit, lambda: apply_text(steps, documents.texts))


def apply_text(steps: Sequence[Bound], texts: Sequence[str]) -> Sequence[str]:
    for step in text_steps(steps):
        with channel.inside(step.name, 1 + len(texts) / 5000):
            texts = [*map(step.call, texts)]
        for text in texts:
            if not isinstance(text, str):
                raise step.wrong_type(text, "a string")
    return texts


def _tokenize(steps: Sequence[Bound], texts: Sequence[str], ends: bool) -> Stream:
    def encode(interner: Interner, part: slice) -> list[bytes]:
        cleaned = apply_text(steps, texts[part])
        if steps and steps[-1].shape == "tokenizer":
            return _encode(steps[-1], _listing(steps[-1]), cleaned, interner)
        if ends:
            cleaned = [*map(clauses.mark_clauses, cleaned)]
        return interner.scanner.scan(cleaned)

    return build_stream(encode, _document_chunks(len(texts)), "Tokenising")


def _per_document(step: Bound, call: clauses.TokensStep, stream: Stream) -> Stream:
    def encode(interner: Interner, part: slice) -> list[bytes]:
        return _encode(step, call, stream.documents(part), interner)

    return build_stream(encode, _document_chunks(len(stream)), f"Running {step.name}")


def _document_chunks(size: int) -> list[slice]:
    # Small enough that a few slow documents are still shared out.
    return chunks(size, int(np.clip(size // 24, 10, DOCUMENTS_PER_CHUNK)))


def _listing(step: Bound) -> Callable[[Any], Any]:
    """The step's function, which must return a list."""
    call = step.call

    def checked(given: object) -> object:
        if not isinstance(tokens := call(given), list | tuple):
            raise step.wrong_type(tokens, "a list of strings")
        return tokens

    return checked


def _encode(
    step: Bound, call: Callable[[Any], list[str]], inputs: Sequence[object], interner: Interner
) -> list[bytes]:
    with channel.inside(step.name):
        return [interner.tokens(call(given)) for given in inputs]


def markers(steps: Sequence[Bound]) -> set[str]:
    """The tokens that later word steps must leave whole."""
    return {marker for step in steps for marker in step.plugin.markers}


def map_types(steps: Sequence[Bound], types: Sequence[str], kept: set[str]) -> list[str | None]:
    """What these word steps make of each type, other than the markers in `kept`."""
    words: list[str | None] = list(types)
    for step in steps:
        known: dict[str, str | None] = store.remember(f"words-{step.key}", dict)
        words = _each_once(partial(_stored_words, step), words, kept, known)
        kept = kept | markers([step])
    return words


def _stored_words(step: Bound, words: list[str]) -> list[str | None]:
    make = partial(_map_words, step, step.call, words)
    if len(words) < MANY_WORDS:
        return make()
    return store.persist_record(f"words-{digest(step.key, words)}", list[str | None], make)


def totals(stream: Stream, fit: Ints) -> Counter[str]:
    """How often each word occurs in those rows."""
    counted = zip(stream.types, stream.counts(fit).tolist(), strict=True)
    counts = Counter({word: total for word, total in counted if total})
    del counts[clauses.END_OF_CLAUSE]
    return counts


def _fitted_types(
    step: Bound, stream: Stream, counts: Counter[str], kept: set[str]
) -> list[str | None]:
    call = step.call
    change = partial(_map_words, step, lambda word: call(word, counts))
    return _each_once(change, stream.types, kept, {})


def _each_once(
    change: Callable[[list[str]], list[str | None]],
    words: Sequence[str | None],
    kept: set[str],
    known: dict[str, str | None],
) -> list[str | None]:
    new = [word for word in dict.fromkeys(words) if word and word not in known and word not in kept]
    known.update(zip(new, change(new), strict=True))
    return [known[word] if word and word not in kept else word for word in words]


def _map_words(
    step: Bound, function: Callable[[str], object], words: list[str]
) -> list[str | None]:
    def work(part: slice) -> list[str | None]:
        with channel.inside(step.name):
            results = [*map(function, words[part])]
        for result in results:
            if result is not None and not isinstance(result, str):
                raise step.wrong_type(result, "a string, or None to drop the word")
        # A subclass, such as NumPy's string, could not be stored.
        return [None if result is None else str(result) for result in results]

    parts = parallel_map(work, chunks(len(words), WORDS_PER_CHUNK), f"Running {step.name}")
    return [word for part in parts for word in part]
