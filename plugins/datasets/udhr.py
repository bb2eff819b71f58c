from pathlib import Path

from tutor import Corpus, Dataset, hookimpl

from ._bundle import load

FILE = Path(__file__).parent / "_data" / "udhr.json.zst"


def udhr() -> Corpus:
    """The same 50 paragraphs in each of 20 languages, labelled by language.

    The 30 articles of the Universal Declaration of Human Rights, without the preamble and the
    headings. Every language has the same paragraphs in the same order. So you can compare what a
    tokenizer does to each language, or train a model to name the language.
    """
    return load(FILE)


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            udhr,
            authors="The United Nations and its translators; from the UDHR in Unicode project",
            citation=(
                "United Nations General Assembly. Universal Declaration of Human Rights. "
                "Resolution 217 A (III), 1948."
            ),
            terms="Public domain",
        )
    ]
