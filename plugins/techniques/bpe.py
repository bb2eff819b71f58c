import functools
import io
import textwrap
from collections.abc import Sequence
from typing import Any

from tutor import Technique, TrainingText, hookimpl

from ._merges import WORD_START, stages

# SentencePiece stops the whole process if it is trained on a word of over 65,535 characters.
LONGEST_LINE = 10_000
DEFAULT_LINE_BYTES = 4192
"""Unless it is told otherwise, SentencePiece does not learn from a longer text."""
LARGEST_VOCABULARY = 1_000_000


class PieceCutter:
    """Cuts a text with a trained SentencePiece model."""

    def __init__(self, processor: Any) -> None:
        self.processor = processor
        # No piece reaches across a space, so each distinct word needs cutting only once.
        self._pieces = functools.cache(functools.partial(processor.encode, out_type=str))

    def __call__(self, text: str) -> list[str]:
        return [piece for word in text.split() for piece in self._pieces(word)]


def bpe(texts: list[str], vocab_size: int = 4000) -> PieceCutter:
    """Cut words into pieces that are learned from the training part.

    Byte-pair encoding starts from single characters. It joins the pair of neighbours that is most
    common into one new piece, and repeats this until the vocabulary is full. A common word ends
    up as one piece, and a rare or new word as several. The sign ▁ marks the start of a word.
    It needs no spaces and no list of words, so it works in any language. This is SentencePiece's
    BPE, with every character kept as it is. The probe a.merge_table lists the merges that it
    learned, and a.merge_steps("word") applies them to a word, one at a time.

    vocab_size: the most pieces to learn. Every character is a piece, so if the text has more
        different characters than this, none are joined
    """
    import sentencepiece

    if not 1 <= vocab_size <= LARGEST_VOCABULARY:
        raise ValueError(f"vocab_size={vocab_size} must be from 1 to {LARGEST_VOCABULARY:,}.")
    lines = [line for text in texts for line in _lines(text)]
    characters = {WORD_START}.union(*lines) - {" "}
    if not any(character.isalnum() for character in characters):
        raise ValueError("the training part has no words to learn pieces from.")
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type="bpe",
        # One place in the vocabulary is for the characters that it has never seen.
        vocab_size=max(vocab_size, len(characters) + 1),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        max_sentence_length=4 * LONGEST_LINE,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return PieceCutter(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()))


def _lines(text: str) -> list[str]:
    """The text with single spaces, in lines that are short enough for SentencePiece."""
    line = " ".join(text.split())
    if len(line) <= LONGEST_LINE:
        return [line]
    return textwrap.wrap(line, LONGEST_LINE, break_on_hyphens=False)


def _tries(data: TrainingText) -> list[dict[str, object]]:
    """It is trained for each fold, which is slow on much text."""
    return [{}] if data.characters <= 1_000_000 else []


def _suits_defaults(texts: Sequence[str], vocab_size: int) -> bool:
    """Whether SentencePiece can take the texts as they are."""
    characters = {WORD_START, " "}.union(*texts)
    only_spaces = all(each == " " or not each.isspace() for each in characters)
    all_short = all(len(text.encode(errors="replace")) <= DEFAULT_LINE_BYTES for text in texts)
    return only_spaces and all_short and len(characters) <= vocab_size


def _usual(vocab_size: int, texts: Sequence[str] = ()) -> str:
    if texts and _suits_defaults(texts, vocab_size):
        return f"""
import io
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

def train_bpe(texts, size):
    SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=(model := io.BytesIO()), model_type="bpe",
        vocab_size=size, hard_vocab_limit=False, character_coverage=1.0, bos_id=-1, eos_id=-1,
        normalization_rule_name="identity", minloglevel=2,
    )
    return SentencePieceProcessor(model_proto=model.getvalue(), out_type=str).encode

train_bpe(texts, {vocab_size})
"""
    return f"""
import io
import textwrap
import sentencepiece

def train_bpe(texts, size):
    spaced, model = [" ".join(text.split()) for text in texts], io.BytesIO()
    wrap = textwrap.TextWrapper({LONGEST_LINE}, break_on_hyphens=False).wrap
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(line for text in spaced for line in wrap(text)),
        model_writer=model, model_type="bpe", character_coverage=1.0,
        vocab_size=max(size, len(set("{WORD_START} ").union(*spaced))), hard_vocab_limit=False,
        normalization_rule_name="identity", max_sentence_length={4 * LONGEST_LINE},
        bos_id=-1, eos_id=-1, minloglevel=2,
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return lambda text: pieces.encode(" ".join(text.split()), out_type=str)

train_bpe(texts, {vocab_size})
"""


@hookimpl
def register_techniques() -> list[Technique]:
    return [
        Technique(
            bpe,
            "tokenizer",
            trained=True,
            example="low lower lowest slowest",
            example_options={"vocab_size": 14},
            lesson_data="sentences",
            stages=stages,
            usual=_usual,
            tries=_tries,
        )
    ]
