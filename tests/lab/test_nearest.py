"""Search: the documents nearest to a typed query, in the engine, the app and plain mode."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tutor_lessons
from support.jobs import answer, corpus
from support.lab import open_lab
from support.lab_app import in_lab, see
from tutor.engine.model.records import Data
from tutor.errors import TutorError

PAGES = ["Reset a lost password", "Change the delivery address", "Close my account"]


def test_the_nearest_documents_are_scikit_learns(engine):
    data, query = Data("questions", sample=300), "Who wrote the first book"
    texts, plain = corpus(engine, data)[0], TfidfVectorizer()
    cosines = (plain.fit_transform(texts) @ plain.transform([query]).T).toarray().ravel()
    best = np.argsort(-cosines)[:4]

    def ask(probe):
        return answer(engine, data, "lowercase | tfidf", probe)

    lines = ask(f"a.nearest_documents({query!r}, 4)").lines
    assert lines == tuple((f"{cosines[row]:.2f}", texts[row]) for row in best)
    assert ask(f"a.top_document({query!r})") == best[0] + 1
    holders = sum("who" in texts[row].lower().split() for row in best)
    assert ask(f'a.found_with({query!r}, ("WHO",), 4)') == holders > 0


def test_a_search_that_finds_nothing_or_cannot_run(engine):
    assert answer(engine, PAGES, "count", 'a.top_document("refund")') == 0
    assert answer(engine, PAGES, "count", 'a.top_document("")') == 0
    with pytest.raises(TutorError, match="1 document or more"):
        answer(engine, PAGES, "count", 'a.nearest_documents("my", 0)')
    with pytest.raises(TutorError, match="a query has none"):
        answer(engine, Data("adult", sample=50), "numbers", 'a.top_document("old")')


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "pages.txt").write_text("\n".join(PAGES))
    return str(tmp_path / "pages.txt")


async def test_the_app_searches_as_the_learner_types_even_without_labels(engine, pages):
    async with in_lab(engine, open_lab(engine, pages, "count", "lowercase | count")) as player:
        await player.press("t", "ctrl+n", *"CLOSE")
        await see(player, "0.58 Close my account")
        await see(player, "No document has a cosine above 0")
        await player.press("ctrl+n")
        await see(player, "has no column")


@pytest.mark.slow
def test_plain_mode_searches_in_the_lab_and_at_a_reveal(cli, pages):
    said = cli("lab", "count", "count", "--data", pages, stdin="nearest lost address\n").stdout
    assert "Reset a lost password" in said and "Close my account" not in said
    lesson = Path(tutor_lessons.__file__).with_name("20-sentence-embeddings.md")
    said = cli("learn", lesson, "--at", "shared-word", stdin="skip\ntry\nmoney\n").stdout
    assert "Get money back" in said.partition("nearest to 'money'")[2]
