import functools
from pathlib import Path
from typing import Any

from tutor import Download, Technique, TrainingText, hookimpl

from ._language import language_of


def pretrained_tokenizer(text: str, model: Path = Path("gpt2")) -> list[str]:
    """Cut text into the pieces that a language model reads.

    The pieces were learned from the text that the model was trained on, and not from your data.
    A language that was rare in that text needs many more pieces. GPT-2 works on bytes, and shows
    each byte as one sign: Ġ is a space, and a letter outside English is two or three odd signs.
    XLM-R marks the start of a word with ▁, and BERT marks the rest of a word with ##.

    model: a downloaded tokenizer, such as "gpt2", "xlm-r" or a name on the hub; or the path of
        a tokenizer.json file or its folder
    """
    pieces: list[str] = load_tokenizer(model).tokenize(
        text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
    )
    return pieces


@functools.cache
def load_tokenizer(model: Path) -> Any:
    from tokenizers import Tokenizer

    file = model / "tokenizer.json" if model.is_dir() else model
    try:
        return Tokenizer.from_file(str(file)).compile()
    except Exception as error:  # The library raises no narrower kind.
        raise ValueError(f"{file} is not a tokenizer.json file: {error}") from None


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """The default tokenizer was learned from English."""
    return [{}] if data.characters <= 1_000_000 and language_of(data) == "english" else []


def _usual(model: str) -> str:
    name = model.lower().replace("_file", "")
    return f"""
        from tokenizers import Tokenizer

        {name}_json = {model} / "tokenizer.json" if {model}.is_dir() else {model}
        {name}_pieces = Tokenizer.from_file(str({name}_json)).compile()
        AS_WRITTEN = dict(add_special_tokens=False, encode_special_tokens=True)
        {name}_pieces.tokenize(text, padding=None, truncation=None, **AS_WRITTEN)
    """


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            pretrained_tokenizer,
            "tokenizer",
            example="strawberry or strawberry jam",
            pretrained={"model": ["tokenizer.json"]},
            usual=_usual,
            lesson_data="sentences",
            tries=_tries,
        )
    ]


@hookimpl
def register_downloads() -> list[Download]:
    return [
        Download(
            "gpt2",
            "The tokenizer of GPT-2, which was learned from English.",
            repository="openai-community/gpt2",
            revision="607a30d783dfa663caf39e06633721c8d4cfcd7e",
            files=["tokenizer.json"],
            megabytes=1.4,
            licence="MIT",
        ),
        Download(
            "xlm-r",
            "The tokenizer of XLM-R, which was learned from 100 languages.",
            repository="FacebookAI/xlm-roberta-base",
            revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
            files=["tokenizer.json"],
            megabytes=9.1,
            licence="MIT",
        ),
    ]
