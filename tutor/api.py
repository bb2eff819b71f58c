"""What a plugin registers.

A step is one plain function. Its name is the step's name. Its parameters, after the input, are
the step's options, and their annotations are checked. The first line of its docstring is the
summary, and a line `option: text` is that option's help. An option annotated `Path` names a file,
and a module-level `Path` is the plugin's own data: both are part of the cache key, and both travel
with exported code. Import heavy libraries inside the function, and raise `ValueError` for an
option that makes no sense.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import pluggy

hookimpl = pluggy.HookimplMarker("text_tutor")

Shape = Literal["text", "tokenizer", "word", "tokens", "fitted"]
Reads = Literal["text", "tokens", "columns", "matrix"]


@dataclass(frozen=True)
class TrainingText:
    """What a search tells a step about the training part. It never holds a held-out document."""

    texts: Sequence[str]
    """Up to 1,000 of the documents."""
    documents: int
    characters: int
    """The size of all that the search reads."""
    class_sizes: Sequence[int]
    script: str
    """That of most letters, by its Unicode name: "Latin", "Cyrillic", "Han"."""


Tries = Sequence[Mapping[str, object]] | Callable[[TrainingText], Sequence[Mapping[str, object]]]


@dataclass(frozen=True)
class Variant:
    """Another function, with the same options, that takes over for certain option values."""

    when: Mapping[str, object]
    function: Callable[..., Any]
    shape: Shape


@dataclass(frozen=True)
class Needs:
    """What must reach a step for it to work. A note tells the learner when it does not.

    `words` are those that it looks for: the note names the earlier step that drops or changes one.
    `script` is the only script that it knows, by its Unicode name, such as "Latin". `advice` is a
    sentence on what to do about text in another.

    `damages` is for a `text` step. It says whether a text, or one word of it, holds something that
    the step gets wrong. The note shows such a word, and then gives the `advice`.
    """

    words: Sequence[str] = ()
    script: str = ""
    advice: str = ""
    damages: Callable[[str], bool] | None = None


@dataclass(frozen=True)
class Technique:
    """A preprocessing step. Its shape says what the function takes and returns.

    text: `f(text) -> str`, run per document.
    tokenizer: `f(text) -> list[str]`, run per document.
    word: `f(word) -> str | None`, run once per distinct word. None or "" drops the word.
    tokens: `f(tokens) -> list[str]`, run per document.
    fitted: `f(word, counts) -> str | None`, like `word`. `counts` is a `Counter` of the words in
        the training part, so the step is run anew for every split.

    `trained` is for a `tokenizer` or `tokens` step that learns from the data. Its function is given
    the training part, as a list of texts or of lists of tokens, and returns the function that
    is then run per document. It is trained once for every split.

    `example` is a sentence that shows the step at work, and `example_options` are the options to
    show it with. They must hold every option that has no default: the generated lesson and the
    conformance kit take those from here. `markers` are tokens that the step writes, which later
    word and fitted steps leave whole.

    `by_clause` is for a `tokens` step that must not reach past punctuation. The default tokenizer
    drops the punctuation, so after it the step is run on one clause at a time. `needs` is a
    function that takes all the step's options by name, and returns a `Needs`.

    `lesson_data` names the dataset for the generated lesson and the conformance kit, and
    `lesson_sample` is how many of its documents the lesson uses. A slow step can ask for few.

    `usual` says how a person would write the step, for exported programs. It takes all the options
    by name, with a file as the name of its variable. It returns Python code that ends in an
    expression of `text`, `word` or `tokens`, or None to have the function copied. An expression
    that can drop a word must have None in it. For a trained step, the expression is of `texts` or
    `documents`, and gives the trained function. For a fitted step, it is of `word` and `counts`.
    `nltk_data` are the zipped corpora of NLTK's that the plugin ships. They take the place of the
    code's `nltk.download("NAME")`, so that it runs offline.

    `stages` lets a trace show how a trained tokenizer gets to its tokens. It is given the trained
    function and a text. It returns a few earlier states, each as a short label and its tokens.

    `pretrained` marks each `Path` option that names a pretrained model, and lists the files that
    the step needs of it. A user gives a download's name or a path, and the step gets the path.

    `tries` tells a search what is worth trying: a list of settings, each a dict of options, or a
    function of a `TrainingText` that returns one. The step is first tried with the first setting,
    and each later one is a change to try on top. An empty list keeps the step out of a search.
    Without `tries`, a search guesses from the options' types and defaults.
    """

    function: Callable[..., Any]
    shape: Shape
    example: str = ""
    markers: tuple[str, ...] = ()
    variant: Variant | None = None
    example_options: Mapping[str, object] = field(default_factory=dict)
    by_clause: bool = False
    needs: Callable[..., Needs] | None = None
    trained: bool = field(default=False, kw_only=True)
    lesson_data: str = field(default="", kw_only=True)
    lesson_sample: int | None = field(default=None, kw_only=True)
    usual: Callable[..., Any] | None = field(default=None, kw_only=True)
    nltk_data: tuple[Path, ...] = field(default=(), kw_only=True)
    stages: Callable[..., Sequence[tuple[str, list[str]]]] | None = field(
        default=None, kw_only=True
    )
    pretrained: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)
    tries: Tries | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Vectorizer:
    """A function of options that returns an unfitted scikit-learn transformer, or such a class.

    `reads` says what the transformer is given:

    text: one string per document; after a tokenizer or a word step, the tokens joined by spaces.
        A `CountVectorizer`, `TfidfVectorizer` or `HashingVectorizer` with `lowercase=False` and no
        preprocessing of its own, alone or first in a `Pipeline`, is given the pipeline's tokens
        as they are, and the engine does its counting. With other settings, as a subclass or in
        a `FeatureUnion`, it counts those same tokens itself, unless it has a tokenizer of its own.
    tokens: one list of tokens per document.
    columns: a float array of the data's numeric columns that the option `columns` names.
        Every cell has a number: the engine refuses a column with gaps.
    matrix: the matrix of the vectorizer before it, which makes this a matrix step.

    It is fitted on the training part, with its labels. `name` replaces the function's name.
    The worked example has only a few documents, so choose `example_options` to suit.
    `lesson_data` and `lesson_sample` are as for a `Technique`.

    `stateless` promises that it learns nothing, so that a document's row depends on that document
    alone. If it reads text or tokens, it is then never fitted on the data. Each distinct document
    is transformed once, in batches of up to 5,000, and its row is kept in the cache.

    `prepare` does slow set-up, such as loading a model, and never counts as hung. It is called
    once in a process, and only if there is something to transform. An exported program does not
    call it, so the transformer must work without it. `version` names the step's model. It is
    part of the cache key, and saved results cite it. `prepare`, and `version` if it is a function,
    take all the step's options by name.

    `usual` takes all the options by name, and returns the plain library object that exported
    programs should show in place of the plugin's own, or None. It may also return code that ends in
    an expression for the object.

    `pretrained` is as for a `Technique`. `notes` is for a step that reads text. It takes up to 200
    of the texts and all the options by name, and returns sentences on what it cannot read well.
    `own_tokens` is for one that cuts the text itself. It takes one text and all the options by
    name, and returns the tokens for a trace to show.

    `tries` is as for a `Technique`. Without it, a search leaves out a vectorizer that reads columns
    or has `prepare`. A search opens with every pair of a vectorizer and a model that are
    `tried_early`, so set that only for a quick one that is often the best.

    `corpus_option` is for one that reads tokens. It names an option, None by default, that takes a
    dataset's name or a file. The transformer, or the first stage of a `Pipeline`, is then fitted
    once on that corpus, without labels and without copies of the experiment's documents. Its
    attributes that end in `_` are kept in the cache, so each must be an array or plain JSON.
    """

    function: Callable[..., Any]
    reads: Reads = "text"
    example: str = ""
    name: str = ""
    example_options: Mapping[str, object] = field(default_factory=dict)
    stateless: bool = field(default=False, kw_only=True)
    prepare: Callable[..., object] | None = field(default=None, kw_only=True)
    version: str | Callable[..., str] = field(default="", kw_only=True)
    lesson_data: str = field(default="", kw_only=True)
    lesson_sample: int | None = field(default=None, kw_only=True)
    usual: Callable[..., Any] | None = field(default=None, kw_only=True)
    pretrained: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)
    notes: Callable[..., Sequence[str]] | None = field(default=None, kw_only=True)
    own_tokens: Callable[..., Sequence[str]] | None = field(default=None, kw_only=True)
    tries: Tries | None = field(default=None, kw_only=True)
    tried_early: bool = field(default=False, kw_only=True)
    corpus_option: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Model:
    """A function of options that returns an unfitted scikit-learn classifier.

    A `random_state` left at None becomes the experiment's seed. `dense` asks for a dense array.
    `ignores_empty_columns` promises that a column of zeros in training cannot affect a
    prediction, which lets the engine leave such columns out.
    `usual`, `tries` and `tried_early` are as for a `Vectorizer`.
    """

    function: Callable[..., Any]
    dense: bool = False
    ignores_empty_columns: bool = False
    example: str = ""
    example_options: Mapping[str, object] = field(default_factory=dict)
    usual: Callable[..., Any] | None = field(default=None, kw_only=True)
    tries: Tries | None = field(default=None, kw_only=True)
    tried_early: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Corpus:
    """Documents, their labels if they have any, and numeric columns with a value per document.

    `notes` tell the learner how the data was read. `groups` names each document's group, such as
    its author: no split puts a group on both sides.
    """

    texts: Sequence[str]
    labels: Sequence[str] | None = None
    columns: Mapping[str, Sequence[float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    groups: Sequence[str] | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Dataset:
    """A function without parameters that returns a `Corpus`, and the credit due for it."""

    function: Callable[[], Corpus]
    authors: str = ""
    citation: str = ""
    terms: str = ""


@dataclass(frozen=True)
class LessonPack:
    """A folder of lesson files, played in the order of their names."""

    name: str
    folder: Path


@dataclass(frozen=True)
class Download:
    """A short name for some files of a model on huggingface.co, at one `revision`.

    `megabytes` and `licence` are shown before the hub is contacted. `optional_files` are fetched
    if the model has them. A model that a user names as OWNER/MODEL is searched for the files of
    every `Download`. Only .json, .txt, .onnx and .safetensors files can be named.
    """

    name: str
    summary: str
    repository: str
    revision: str
    files: Sequence[str]
    megabytes: float
    licence: str
    optional_files: Sequence[str] = ()
