import pytest

from tutor.ui.render.glossary import mentioned

GLOSSARY = {
    "C": "The penalty.",
    "class": "Documents with one label.",
    "stop list": "Words to drop.",
}


@pytest.mark.parametrize(
    ("page", "terms"),
    [
        ("the C of vitamin C", []),
        ("A counts  B lemmas  C stems", []),
        ("d details  c code", []),
        ("model logreg(C=[0.1, 1])", ["C"]),
        ("best at C = 10", ["C"]),
        ("Classes, and a stop\nlist", ["class", "stop list"]),
    ],
)
def test_the_terms_of_a_page(page, terms):
    assert mentioned(GLOSSARY, page) == terms
