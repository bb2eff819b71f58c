"""Runs a sentence encoder that was saved in the ONNX format."""

import functools
import json
import os
from pathlib import Path
from typing import Any

from tutor import cores, report_progress

from ..techniques.pretrained_tokenizer import load_tokenizer

USUAL_LIMIT = 256
"""The most tokens to read, for a model that has no sentence_bert_config.json to say so."""
BATCH_TOKENS = 512
"""Small batches stay in the processor's cache, and so are quicker than large ones."""


def encode(texts: list[str], model: Path, max_tokens: int | None = None) -> Any:
    """A row of length 1 for each text."""
    import numpy as np

    session, first_only = load_network(model), pools_first_token(model)
    wanted = [each.name for each in session.get_inputs()]
    tokens = token_ids(texts, model, max_tokens)
    rows: dict[int, Any] = {}
    for batch in batches(tokens):
        ids = np.array([tokens[place] for place in batch], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        # Any other input, such as token_type_ids, is all zeros for a single text.
        inputs = {name: given.get(name, np.zeros_like(ids)) for name in wanted}
        vectors = session.run(None, inputs)[0]  # One for each token of each text.
        pooled = vectors[:, 0] if first_only else vectors.mean(axis=1)
        rows.update(zip(batch, pooled / np.linalg.norm(pooled, axis=1, keepdims=True), strict=True))
        report_progress(len(rows), len(tokens))
    return np.array([rows[place] for place in range(len(tokens))])


def batches(tokens: list[list[int]]) -> list[list[int]]:
    """The places of texts with the same number of tokens, so that none needs padding."""
    by_length: dict[int, list[int]] = {}
    for place, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(place)
    found = []
    for length, places in by_length.items():
        size = max(1, BATCH_TOKENS // length)
        found += [places[start : start + size] for start in range(0, len(places), size)]
    return found


def token_ids(texts: list[str], model: Path, max_tokens: int | None) -> list[list[int]]:
    from tokenizers import Truncation

    # The tokenizer's file may pad and cut at a length that is not the model's own.
    tokenizer, cut = load_tokenizer(model), Truncation(max_length=token_limit(model, max_tokens))
    return [tokenizer.encode(text, padding=None, truncation=cut).ids for text in texts]


def token_limit(model: Path, max_tokens: int | None) -> int:
    most = setting(model, "tokenizer_config.json").get("model_max_length", 512)
    if max_tokens is None:
        own = setting(model, "sentence_bert_config.json").get("max_seq_length")
        return int(own or min(USUAL_LIMIT, most))
    if not 3 <= max_tokens <= most:
        raise ValueError(f"max_tokens={max_tokens} must be from 3 to {most:,} for this model.")
    return max_tokens


def pools_first_token(model: Path) -> bool:
    """Whether the first token's vector stands for the text, in place of the mean of all."""
    pooling = setting(model, "1_Pooling/config.json")
    ways = [key for key, chosen in pooling.items() if key.startswith("pooling_mode_") and chosen]
    layers = {each["type"].rpartition(".")[2] for each in setting(model, "modules.json")}
    unknown = layers - {"Transformer", "Pooling", "Normalize"}
    if ways not in ([], ["pooling_mode_mean_tokens"], ["pooling_mode_cls_token"]):
        unknown.update(ways)
    if unknown:
        raise ValueError(
            f"{model.name} uses {', '.join(sorted(unknown))}. Choose a model that takes the mean "
            "of its tokens, or its first token, and has no further layer."
        )
    return ways == ["pooling_mode_cls_token"]


def setting(model: Path, name: str) -> Any:
    """What one of the model's JSON files holds. A missing file counts as empty."""
    return json.loads((model / name).read_bytes()) if (model / name).exists() else {}


@functools.cache
def load_network(model: Path) -> Any:
    # Without this, onnxruntime reports its use to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    # Threads that spin while they wait would slow down everyone else on a shared machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    file = str(model / "onnx" / "model.onnx")
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no common base of their own.
        raise ValueError(f"cannot load the network of {model.name}: {error}") from None
