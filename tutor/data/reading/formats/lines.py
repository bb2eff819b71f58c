"""Text files with a document on each line, which may start or end with its label."""

import re
from collections import Counter
from collections.abc import Sequence

from tutor.data.reading.grid import blank_note
from tutor.data.reading.table import NONE, RawTable, Request, check_documents
from tutor.errors import Advice, Setting, TutorError
from tutor.wording import quoted, some

_OTHER_FORMATS = {
    r"(?i)\A(\s|%.*\n)*+@relation\s": "a Weka ARFF file",
    r"(?i)\A(\s|--.*\n|/\*.*\n)*+(create table \S+ ?\(|insert into \S+ (\(|values))": "an SQL dump",
    r"\A(\S+( \d+:[-+.\de]+)+ *\n){3}": "a LIBSVM file, which holds features and no text",
    r"\A(#.*\n)*+1(\t[^\t\n]+){9}\n": "a CoNLL-U file, with a word on each line",
}
_FASTTEXT_LINE = re.compile(r"\s*__label__[^\s,;]+( |$)|[^\t]* __label__\S+\s*$")
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?: +, )? *")
_PLAINLY_A_LABEL = re.compile(
    r"[-+]?\d{1,3}|[A-Z]+:[a-z]+|\[\w+\]"
    r"|(?i:pos(itive)?|neg(ative)?|neu(tral)?|spam|ham|true|false):?"
)
_LINES_PER_LABEL = 3
"""Words at the edge of the lines can be labels only if each has so many lines on average."""
_LINES_TO_JUDGE = 20
"""It takes this many lines to suspect that ordinary words are labels."""
_MOST = 0.8
_FIRST, _LAST = 0, -1


def check_format(head: Sequence[str]) -> None:
    """Refuses by name the text formats that would be misread as lines or as a table."""
    start = "".join(head)
    for pattern, kind in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            raise TutorError(f"it is {kind}. Save the texts and their labels as CSV.")


def _documents(lines: Sequence[str]) -> tuple[list[str], list[int], tuple[str, ...]]:
    """The lines that are not blank, their numbers, and a note on the others."""
    places = [place for place, line in enumerate(lines, 1) if not line.isspace()]
    check_documents(len(places))
    texts = [lines[place - 1].removesuffix("\n") for place in places]
    return texts, places, blank_note(places[-1] - len(places))


def is_fasttext(head: Sequence[str]) -> bool:
    lines = [line for line in head if not line.isspace()]
    marked = [line for line in lines if "__label__" in line and _FASTTEXT_LINE.match(line)]
    return len(marked) > len(lines) / 2


def read_fasttext(lines: Sequence[str]) -> RawTable:
    documents, places, notes = _documents(lines)
    texts = [_FASTTEXT_LABEL.sub("", document).strip() for document in documents]
    labels = [_FASTTEXT_LABEL.findall(document) for document in documents]
    note = "Took the words that start with __label__ as the labels, as fastText does."
    return RawTable(["text", "label"], [texts, labels], places, "line", (note, *notes))


def _cut(documents: Sequence[str], edge: int) -> tuple[list[str], list[str]]:
    """Each document without the word at that edge, and those words."""
    texts, words = [], []
    for document in documents:
        parts = document.split(None, 1) if edge == _FIRST else document.rsplit(None, 1)
        words.append(parts.pop(edge))
        texts.append("".join(parts))
    return texts, words


def _are_labels(words: Counter[str], texts: Sequence[str], edge: int) -> bool:
    """Whether these few words are surely labels. Sentences too can start with few words."""
    if sum(words[word] for word in filter(_PLAINLY_A_LABEL.fullmatch, words)) > _MOST * len(texts):
        return True
    if edge == _LAST or len(texts) < _LINES_TO_JUDGE:
        return False
    if all(word.endswith(":") for word in words):
        return True
    # In "sport The match was lost", the sentence starts at the second word.
    capitals = len([text for text in texts if text[:1].isupper()])
    return capitals > _MOST * len(texts) and all(w.islower() or w.isupper() for w in words)


def read_lines(lines: Sequence[str], request: Request) -> RawTable:
    documents, places, notes = _documents(lines)
    asked = {"1": _FIRST, "first": _FIRST, "last": _LAST}.get(request.label_word)
    edges = [_FIRST, _LAST] if asked is None else [asked]
    for edge in [] if request.label_word == NONE else edges:
        texts, words = _cut(documents, edge)
        sizes, side = Counter(words), "first" if edge == _FIRST else "last"
        are_few = 1 < len(sizes) <= len(documents) / _LINES_PER_LABEL and all(texts)
        if asked is not None or (are_few and _are_labels(sizes, texts, edge)):
            note = Advice.naming(
                f"Took the {side} word of each line as its label. To keep it in the text, give ",
                Setting("label_column"),
                f" {NONE}.",
            )
            name = "label" if asked is None else side
            return RawTable([name, "text"], [words, texts], places, "line", (note, *notes))
        if are_few and len(documents) >= _LINES_TO_JUDGE and min(sizes.values()) > 1:
            notes += (
                Advice.naming(
                    f"The {side} word of each line is one of {some([*map(quoted, sizes)])}. "
                    "If these are the labels, give ",
                    Setting("label_column"),
                    f" {side}.",
                ),
            )
    empty = [place for place, line in enumerate(lines[: places[-1]], 1) if line.isspace()]
    return RawTable(
        ["text"], [documents], places, "line", notes, empty=empty, label_sources=("first", "last")
    )
