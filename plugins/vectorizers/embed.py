from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tutor import Download, TrainingText, Vectorizer, hookimpl

from ..techniques.pretrained_tokenizer import load_tokenizer
from ._encoder import (
    USUAL_LIMIT,
    encode,
    load_network,
    pools_first_token,
    token_ids,
    token_limit,
)

NETWORK_FILES = ["onnx/model.onnx", "tokenizer.json"]
SETTING_FILES = ["sentence_bert_config.json", "1_Pooling/config.json", "modules.json"]
LEAST_CUT = 0.05
"""If a smaller share of the documents is cut short, there is no note."""
LEAST_KNOWN = 0.4
"""MiniLM knows about 0.9 of the words of English text, and under 0.25 of other languages."""
FEWEST_WORDS = 10
WORD_STARTS = "▁Ġ"


def embed(model: Path = Path("minilm"), max_tokens: int | None = None) -> Any:
    """Give each document a row from a pretrained sentence encoder.

    The encoder is a neural network that was trained to give close rows to texts that mean similar
    things. It learns nothing from your data. It reads the words in order, so give it the text as
    it was written. The row is the mean of a vector for each token, scaled to length 1, and no
    column stands for a word. The default, all-MiniLM-L6-v2, gives 384 columns, reads the first
    256 tokens, and knows only English.

    model: a downloaded encoder, such as "minilm" or a name on the hub; or the path of a folder
        with onnx/model.onnx and tokenizer.json
    max_tokens: read only this many tokens of a document, counting the two that mark its start
        and end; None is the model's own limit
    """
    from sklearn.preprocessing import FunctionTransformer

    token_limit(model, max_tokens)
    pools_first_token(model)
    options: dict[str, object] = {"model": model}
    if max_tokens is not None:
        options["max_tokens"] = max_tokens
    return FunctionTransformer(encode, kw_args=options)


_USUAL = """
import os
import numpy as np
from sklearn.preprocessing import FunctionTransformer
from tokenizers import Tokenizer, Truncation
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from onnxruntime import InferenceSession
{name}_pieces = Tokenizer.from_file(str({model} / "tokenizer.json")).compile()
{name}_network = InferenceSession({model} / "onnx/model.onnx")
{cache}
def {name}_vector(text, limit):
    ids = [{name}_pieces.encode(text, padding=None, truncation=Truncation(max_length=limit)).ids]
    feed = dict(input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids))
"""
_USUAL_ONCE = """\
    return {name}_network.run(None, feed)[0][0].mean(axis=0)

from sklearn.preprocessing import normalize
FunctionTransformer(lambda texts: normalize([{name}_vector(text, {limit}) for text in texts]))
"""
# `normalize` rounds differently from `encode`, and even the last bits of a row can change a score.
_USUAL_SCORED = """\
    mean = {name}_network.run(None, feed)[0][0].mean(axis=0)
    return mean / np.linalg.norm(mean, axis=0)

FunctionTransformer(lambda texts: np.array([{name}_vector(text, {limit}) for text in texts]))
"""
_USUAL_INPUTS = {"input_ids", "attention_mask", "token_type_ids"}


def _usual(model: Path | str, max_tokens: int | None, texts: Sequence[str] = ()) -> str | None:
    # It is asked first with the folder, and then with the name of the folder's variable.
    limit = max_tokens or USUAL_LIMIT
    if isinstance(model, Path) and (
        pools_first_token(model)
        or token_limit(model, max_tokens) != limit
        or {each.name for each in load_network(model).get_inputs()} != _USUAL_INPUTS
    ):
        return None
    name = "model" if isinstance(model, Path) else model.lower().replace("_file", "")
    # Cross-validation meets each text again in every split.
    cache = "" if texts else "import functools\n@functools.cache"
    source = _USUAL + (_USUAL_ONCE if texts else _USUAL_SCORED)
    return source.format(name=name, model=model, limit=limit, cache=cache)


def _prepare(model: Path, max_tokens: int | None) -> None:
    load_network(model)


def _tokens(text: str, model: Path, max_tokens: int | None) -> list[str]:
    [ids] = token_ids([text], model, max_tokens)
    return list(load_tokenizer(model).decode_tokens(ids))


def _notes(texts: Sequence[str], model: Path, max_tokens: int | None) -> list[str]:
    tokenizer, limit = load_tokenizer(model), token_limit(model, max_tokens)
    if (known := _known_share(texts, tokenizer)) < LEAST_KNOWN:
        return [
            f"embed cannot read this language: the model {model.name} knows {known:.0%} of "
            "the words, so its rows miss much of the meaning. Use tfidf, or give embed a "
            "multilingual model."
        ]
    cut = sum(len(tokenizer.encode(text, padding=None, truncation=None)) > limit for text in texts)
    if cut < LEAST_CUT * len(texts):
        return []
    share = f"{cut / len(texts):.0%}"
    return [f"embed reads only the first {limit} tokens. About {share} of the documents have more."]


def _known_share(texts: Sequence[str], tokenizer: Any) -> float:
    """The share of the longer words that are one token of a model for English, or else 1."""
    import regex

    vocabulary = tokenizer.get_vocab()
    # A model for many languages cuts most words into pieces, even those that it knows well.
    if sum(piece.lstrip(WORD_STARTS).isascii() for piece in vocabulary) < 0.9 * len(vocabulary):
        return 1
    words = [word for text in texts for word in regex.findall(r"[\p{L}\p{M}]{4,}", text)[:100]]
    if len(words) < FEWEST_WORDS:
        return 1
    known = 0
    for word in words:
        pieces = tokenizer.tokenize(f" {word}", add_special_tokens=False, padding=None)
        # The token for an unknown word is in brackets, as [UNK] is.
        if len(pieces) == 1 and pieces[0].lstrip(WORD_STARTS).isalpha():
            known += 1
    return known / len(words)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """The default encoder reads English, and takes about a second for 30,000 characters."""
    is_quick = data.characters <= 1_000_000
    return [{}] if is_quick and data.script == "Latin" else []


@hookimpl
def register_vectorizers() -> list[Vectorizer]:
    return [
        Vectorizer(
            embed,
            example="a friendly puppy",
            stateless=True,
            prepare=_prepare,
            pretrained={"model": NETWORK_FILES},
            notes=_notes,
            own_tokens=_tokens,
            usual=_usual,
            lesson_data="subjectivity",
            lesson_sample=500,
            tries=_tries,
        )
    ]


@hookimpl
def register_downloads() -> list[Download]:
    return [
        Download(
            "minilm",
            "A sentence encoder for English: all-MiniLM-L6-v2.",
            repository="Xenova/all-MiniLM-L6-v2",
            revision="751bff37182d3f1213fa05d7196b954e230abad9",
            files=[*NETWORK_FILES, "tokenizer_config.json"],
            optional_files=SETTING_FILES,
            megabytes=91,
            licence="Apache-2.0",
        )
    ]
