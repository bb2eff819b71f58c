"""`embed` against a plain onnxruntime script. It needs: text-tutor download minilm"""

import time

from measure import heading, line

from support.plain_encoder import plain_rows
from tutor.engine.pretrained import downloaded
from tutor_plugins.datasets.imdb import imdb
from tutor_plugins.datasets.sentences import sentences
from tutor_plugins.vectorizers import _encoder
from tutor_plugins.vectorizers.embed import embed


def _timed(work, *arguments):
    start = time.perf_counter()
    rows = work(*arguments)
    return time.perf_counter() - start, rows


def encoder(inputs):
    """Loading MiniLM and embedding, against a script that sorts by length: the best of three."""
    if (model := downloaded("minilm")) is None:
        print("\nThe encoder is left out. Run: text-tutor download minilm")
        return
    heading("The encoder", "Documents", "Script, s", "embed, s", "Ratio", "Lowest cosine")
    for name, texts in {
        "1,000 sentences": sentences().texts[::10][:1000],
        "100 IMDb reviews": imdb().texts[::250],
    }.items():
        plain, ours, texts = [], [], inputs.pick(texts, texts[:5])
        for _ in range(inputs.pick(3, 1)):
            _encoder.load_network.cache_clear()
            _encoder.load_tokenizer.cache_clear()
            seconds, expected = _timed(plain_rows, model, texts)
            plain.append(seconds)
            seconds, rows = _timed(embed(model).transform, texts)
            ours.append(seconds)
        ratio, cosine = min(plain) / min(ours), (rows * expected).sum(axis=1).min()
        line(name, f"{min(plain):.2f}", f"{min(ours):.2f}", f"{ratio:.2f}x", f"{cosine:.6f}")
