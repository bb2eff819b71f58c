"""Fits a vectorizer once on a separate corpus, in place of each split's training part."""

from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from typing import Any

import numpy as np

from tutor.engine.digest import digest
from tutor.engine.model.notes import Note
from tutor.engine.worker.plugins.recipe import Recipe
from tutor.engine.worker.plugins.steps import Bound
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.runtime.store import store
from tutor.engine.worker.text import chain
from tutor.engine.worker.text.documents import Documents, Ints, load_documents, rows_digest
from tutor.errors import TutorError
from tutor.wording import counted


@dataclass(frozen=True)
class _Rows:
    rows: Ints


def unseen(corpus: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The corpus without any copy of the texts, so that no test document is learned from."""
    known = {" ".join(text.casefold().split()) for text in texts}
    return [text for text in corpus if " ".join(text.casefold().split()) not in known]


def _corpus(step: Bound) -> Documents:
    assert step.corpus
    try:
        return load_documents(step.corpus, 0, step.manifest)
    except TutorError as error:
        # Its own advice names settings that are for the experiment's data.
        raise TutorError(
            f"{step.name} cannot use its corpus. {error.cause}",
            "To choose how a file is read, add it with `text-tutor datasets add`, and give its "
            "name as the corpus.",
        ) from None


def _usable_rows(corpus: Documents, documents: Documents) -> Ints:
    """Training documents are left out too. One fit then serves every split."""
    documents = documents.taken_from or documents

    def make() -> _Rows:
        kept = set(unseen(corpus.texts, documents.texts))
        return _Rows(np.flatnonzero([text in kept for text in corpus.texts]))

    return store.persist(f"unseen-{digest(corpus.key, documents.key)}", _Rows, make).rows


def with_corpus(recipe: Recipe, documents: Documents, seed: int) -> Any:
    """The vectorizer, with its first stage fitted on the corpus and then frozen."""
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    made = recipe.vectorizer.estimator(seed)
    first = made.steps[0][1] if isinstance(made, Pipeline) else made
    vars(first).update(_learned(recipe, documents, first))
    if first is made:
        return FrozenEstimator(first)
    return made.set_params(**{made.steps[0][0]: FrozenEstimator(first)})


def check_techniques(recipe: Recipe) -> None:
    if learners := [step.name for step in recipe.techniques if chain.is_fitted([step])]:
        raise TutorError(
            f"{learners[0]} gives each split its own tokens, so {recipe.vectorizer.name} cannot "
            f"learn them once from a corpus. Remove {learners[0]}, or the corpus."
        )


def _learned(recipe: Recipe, documents: Documents, transformer: Any) -> dict[str, Any]:
    """The transformer's fitted attributes."""
    step = recipe.vectorizer
    corpus = _corpus(step)
    rows = _usable_rows(corpus, documents)
    if not len(rows):
        raise TutorError(
            f"Every document of {corpus.name} is also in the experiment, so {step.name} would "
            "learn from the test documents. Give it another corpus, run the experiment on a "
            "sample of the data, or remove the corpus to learn from each training part."
        )

    def fit() -> Any:
        tokens = chain.token_stream(recipe.techniques, corpus, corpus.rows).documents()
        channel.progress(f"Fitting {step.name} on {corpus.name}")
        with channel.inside(step.name, channel.patience_for(rows)):
            transformer.fit([tokens[row] for row in rows.tolist()], None)
        return _record(**{n: v for n, v in vars(transformer).items() if n.endswith("_")})

    seeds = [value for name, value in vars(transformer).items() if name == "random_state"]
    key = f"unlabelled-{digest(recipe.key, rows_digest(rows), seeds)}"
    return dict(vars(store.persist(key, _record, fit)))  # type: ignore[arg-type]


def _record(**attributes: Any) -> Any:
    """The store keeps dataclasses."""
    return make_dataclass("Learned", attributes)(**attributes)


def corpus_notes(recipe: Recipe, documents: Documents) -> list[Note]:
    notes = []
    for step in (step for step in recipe.vectorizers if step.corpus):
        corpus = _corpus(step)
        used = len(_usable_rows(corpus, documents))
        text = f"{step.name} learned from {counted(used, 'document')} of {corpus.name}."
        if used < len(corpus):
            text += f" It left out {len(corpus) - used:,} that the experiment also has."
        notes += [Note(f"corpus {corpus.name}", text)]
        notes += [
            Note(f"corpus: {note}", f"In {corpus.name}: {note}") for note in corpus.facts.notes
        ]
    return notes
