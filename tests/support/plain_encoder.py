"""MiniLM as a plain onnxruntime script that sorts by length: the oracle for `embed`."""

import os

import numpy as np


def plain_rows(folder, texts, batch=32, limit=256):
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Padding, Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json").compile()
    session = onnxruntime.InferenceSession(f"{folder}/onnx/model.onnx")
    order = np.argsort([len(text) for text in texts])
    rows = np.zeros((len(texts), 384), dtype=np.float32)
    for start in range(0, len(texts), batch):
        places = order[start : start + batch]
        chosen = [texts[place] for place in places]
        tokens = tokenizer.encode_batch(
            chosen, padding=Padding(), truncation=Truncation(max_length=limit)
        )
        ids = np.array([each.ids for each in tokens])
        mask = np.array([each.attention_mask for each in tokens])
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (session.run(None, given)[0] * mask[:, :, None]).sum(axis=1)
        rows[places] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return rows
