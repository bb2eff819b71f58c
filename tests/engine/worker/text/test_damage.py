"""Steps that copy a mistake of scikit-learn's say so when it happens."""

import pytest

from support.jobs import job


def damage(engine, texts, steps):
    notes = engine.run(job(texts, f"{steps} | count", "a.features")).notes
    return [note for note in notes if "damages words" in note]


@pytest.mark.parametrize(
    ("step", "text", "said"),
    [
        ("lowercase", "Güzel İstanbul", "'İstanbul' becomes 'i\u0307stanbul'"),
        ("strip_accents", "café ガラス", "'ガラス' becomes 'カラス'"),
        ("strip_accents", "பல் பல", "'பல்' becomes 'பல'"),
        ("strip_accents", "हिन्दी", "'हिन्दी' becomes 'हिनदी'"),
        ("strip_accents", "กุ้ง", "'กุ้ง' becomes 'กง'"),
    ],
)
def test_the_note_shows_a_damaged_word(engine, step, text, said):
    [note] = damage(engine, [text, "plain words"], step)
    assert note.startswith(f"{step} damages words in 1 of 2 texts: {said}.")


@pytest.mark.parametrize(
    ("steps", "texts"),
    [
        ("strip_accents | lowercase", ["İstanbul İyi"]),
        ("lowercase | strip_accents", ["Crème brûlée, tiếng Việt, カラス"]),
        ("lowercase", ["İstanbul", *["plain words"] * 100]),
    ],
)
def test_there_is_no_note_without_damage_or_for_one_foreign_name(engine, steps, texts):
    assert not damage(engine, texts, steps)
