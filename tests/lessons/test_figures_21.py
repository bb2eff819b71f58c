"""What the task of lesson 21's exercise says of the questions."""

from statistics import fmean

from tutor_plugins.datasets.questions import questions


def test_capitals_mean_an_abbreviation_only_in_a_short_question():
    data, short, long = questions(), [], []
    for text, label in zip(data.texts, data.labels, strict=True):
        words = text.split()
        if any(len(word) >= 2 and word.isupper() for word in words):
            (short if len(words) <= 5 else long).append(label == "abbreviation")
    assert fmean(short) > 0.5
    assert fmean(long) < 0.2
