"""The default tokenizer's tokens, found without making a Python string for each of them."""

import re
from collections.abc import Callable, Sequence
from itertools import compress, pairwise

import numpy as np

from tutor.engine.worker.text.documents import Ints
from tutor.engine.worker.text.tokenizer import default_tokens

# Every ASCII character that cannot be part of a word becomes a space.
_SEPARATE = bytes(b if b > 127 or re.match(r"\w", chr(b)) else 32 for b in range(256))
_MOSTLY_ASCII = 1.05
"""Bytes for each character, up to which nearly all the words of a text are ASCII."""
_LONGEST = 16
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], dtype=np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 18


class Scanner(dict[bytes, bytes]):
    """Maps a run of bytes between separators to the ids of the tokens in it, four bytes each.

    `intern` gives the id of a token in that form.
    """

    def __init__(self, intern: Callable[[str], bytes]) -> None:
        self._intern = intern
        # The word last seen in each slot, as two integers of eight letters, and its id.
        # A fourth, unused column keeps each slot within one line of the processor's cache.
        self._slots = np.zeros((1 << _SLOT_BITS, 4), dtype=np.uint64)

    def __missing__(self, piece: bytes) -> bytes:
        if piece.isascii():
            code = self._intern(piece.decode()) if len(piece) > 1 else b""
        else:
            code = b"".join(map(self._intern, default_tokens(piece.decode())))
        self[piece] = code
        return code

    def scan(self, texts: Sequence[str]) -> list[bytes]:
        """The ids of each text's tokens."""
        encoded = [text.encode() for text in texts]
        is_plain = [
            len(raw) <= _MOSTLY_ASCII * len(text) for raw, text in zip(encoded, texts, strict=True)
        ]
        plain = iter(self._scan_arrays(list(compress(encoded, is_plain))))
        return [
            next(plain)
            if mostly_ascii
            else b"".join(map(self.__getitem__, raw.translate(_SEPARATE).split()))
            for raw, mostly_ascii in zip(encoded, is_plain, strict=True)
        ]

    def _scan_arrays(self, texts: list[bytes]) -> list[bytes]:
        raw = b" ".join([b"", *texts, b" " * _LONGEST]).translate(_SEPARATE)
        letters = np.frombuffer(raw, dtype=np.uint8)
        inside = letters != 32
        # Runs of neighbouring letters: a word of one letter makes none.
        paired = inside[:-1] & inside[1:]
        edges = np.flatnonzero(paired[1:] != paired[:-1])
        starts: Ints = edges[::2] + 1
        ends = edges[1::2] + 2
        if raw.isascii():
            ids = self._look_up(raw, starts, ends)
        else:
            odd = np.searchsorted(starts, np.flatnonzero(letters > 127), side="right") - 1
            ids, starts = self._look_up_mixed(raw, starts, ends, np.unique(odd))
        bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
        encoded = ids.tobytes()
        return [encoded[start:stop] for start, stop in pairwise((4 * bounds).tolist())]

    def _look_up_mixed(self, raw: bytes, starts: Ints, ends: Ints, odd: Ints) -> tuple[Ints, Ints]:
        """The ids, and where each one's run starts.

        The runs numbered in `odd` are not ASCII, and may hold any number of tokens.
        """
        codes = self._codes(raw, starts[odd], ends[odd])
        tokens = [len(code) // 4 for code in codes]
        ascii_starts = np.delete(starts, odd)
        ids = self._look_up(raw, ascii_starts, np.delete(ends, odd))
        places = np.repeat(odd - np.arange(len(odd)), tokens)
        return (
            np.insert(ids, places, np.frombuffer(b"".join(codes), dtype=np.int32)),
            np.insert(ascii_starts, places, np.repeat(starts[odd], tokens)),
        )

    def _codes(self, raw: bytes, starts: Ints, ends: Ints) -> list[bytes]:
        pieces = map(raw.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return [*map(self.__getitem__, pieces)]

    def _look_up(self, raw: bytes, starts: Ints, ends: Ints) -> Ints:
        """The id of each word. Those not found in their slot are looked up as bytes."""
        lengths = ends - starts
        # Eight bytes from each position on, as one integer.
        windows = np.ndarray(len(raw) - 7, dtype="<u8", buffer=raw, strides=(1,))
        heads = windows[starts] & _MASKS.take(lengths, mode="clip")
        tails = np.zeros_like(heads)
        long = np.flatnonzero(lengths > 8)
        tails[long] = windows[starts[long] + 8] & _MASKS.take(lengths[long] - 8, mode="clip")
        slots = ((heads + tails * _MIXER) * _MIXER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        seen = self._slots.take(slots, axis=0)
        ids: Ints = seen[:, 2].astype(np.int32)
        missed = np.flatnonzero(
            (seen[:, 0] != heads) | (seen[:, 1] != tails) | (lengths > _LONGEST)
        )
        codes = self._codes(raw, starts[missed], ends[missed])
        ids[missed] = np.frombuffer(b"".join(codes), dtype=np.int32)
        short = missed[lengths[missed] <= _LONGEST]
        slots, first = np.unique(slots[short], return_index=True)
        for column, values in enumerate((heads, tails, ids)):
            self._slots[slots, column] = values[short[first]]
        return ids
