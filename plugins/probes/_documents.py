"""Finds the class or the numeric column that a probe's argument names."""

from typing import Any

from tutor import DocumentsView, UnknownNameError


def class_number(documents: DocumentsView, label: str | None) -> int:
    """The number that stands for a class in `documents.labels`: by default the last."""
    if label is None:
        return len(documents.classes) - 1
    if label not in documents.classes:
        raise UnknownNameError("class", label, documents.classes)
    return documents.classes.index(label)


def in_class(documents: DocumentsView, label: str | None) -> Any:
    """Whether each document has that label. Data without labels is refused."""
    return documents.labels == class_number(documents, label)


def column_values(documents: DocumentsView, column: str) -> Any:
    """Each document's number in a numeric column."""
    if column not in documents.numbers:
        raise UnknownNameError("numeric column", column, documents.numbers, f"in {documents.name}")
    return documents.numbers[column]
