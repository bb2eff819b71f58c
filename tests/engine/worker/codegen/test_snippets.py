"""A snippet is the few lines that a person would write, and prints the tutor's figures."""

import json

import pytest
from msgspec.structs import replace

from support.plugins import write_plugin
from support.snippets import assert_figures, length, measured, run_snippets
from tutor.engine.client.scheduler import Engine
from tutor.engine.export.program import snippet
from tutor.engine.model import studies
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.errors import TutorError

SENTENCES = Data("sentences", sample=90)
FEW = Data(texts=("good good fun", 'dull "fun" {x}'), labels=("pos", "neg"))


def study(*pipelines, data=SENTENCES, scored=True, probes=(), **settings):
    experiment = Experiment(data, tuple(map(Arm, pipelines)), split="kfold(3)", **settings)
    return studies.Study("compare", experiment, scored=scored, probes=probes)


def swept(over, values, *pipelines):
    return replace(study(*pipelines), kind="sweep", over=over, values=values)


def test_snippets_use_the_real_names_and_print_the_figures(engine, tmp_path):
    copied = tmp_path / "copied.jsonl"
    rows = [{"text": f"Word{n % 20} {'ab'[n % 2] * 2}", "label": "xy"[n % 2]} for n in range(50)]
    copied.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    tested = Data("sentences", part=(0.99, 1))
    two_arms = swept("count__min_df", (1, 3), "count", "stopwords | count")
    cases = {
        "CountVectorizer(min_df=2)": study("lowercase | count(min_df=2)"),
        'stop_words="english"': study("count", "lowercase | stopwords | count(ngram_range=(1, 2))"),
        "analyzer=str.split": study("whitespace | tfidf", metric="f1_macro"),
        "GridSearchCV(": study("count", model="naive_bayes(alpha=[0.1, 1])", fit_on="all"),
        ".score(test_texts, test_labels)": study("count", test_data=tested),
        "casefold": study("count", data=Data(str(copied))),
        "for min_df in [1, 2]:": swept("count__min_df", (1, 2), "count"),
        "for train in [0.3, 0.6]:": swept("train", (0.3, 0.6), "count"),
        'print(f"{min_df=}, {name}: ': two_arms,
        "default_tokens": study("count", data=Data(texts=("हिन्दी भाषा",)), scored=False),
    }
    results = run_snippets(engine, cases.values(), tmp_path)
    for (name, each), (source, output) in zip(cases.items(), results, strict=True):
        assert_figures(engine, each, source, output)
        assert name in source
        # Only the data that needs them gets the tutor's own additions.
        assert all(extra not in source for extra in {"casefold", "default_tokens"} - {name})
        assert length(source) <= (13 if each is two_arms else 12) or name == "default_tokens"


def test_a_question_is_given_its_documents_and_prints_only_what_was_asked(engine, tmp_path):
    copied = tmp_path / "copied.jsonl"
    rows = [{"text": f"Word{n % 20} w{n % 20 % 3}", "label": "xy"[n % 7 % 2]} for n in range(50)]
    copied.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    pieces, tested = ('b.token_count("unfunny")',), Data("sentences", part=(0.99, 1))
    cases = [
        study("count", "tfidf", data=Data(str(copied))),
        swept("train", (0.3, 0.6), "count"),
        study("count", test_data=tested),
        study("count", test_data=tested, model="naive_bayes(alpha=[0.01, 10])"),
        study("count", "bpe(vocab_size=200) | count", scored=False, probes=pieces),
    ]
    cases = [replace(each, is_question=True) for each in cases]
    results = run_snippets(engine, cases, tmp_path)
    for each, (source, output) in zip(cases, results, strict=True):
        assert_figures(engine, each, source, output)
        assert "# texts: " in source and "permutation" not in source and "casefold" not in source
        assert length(source) <= 12
    assert "# texts: 20 documents from " in results[0][0]
    [count] = engine.run(Job(cases[-1].experiment, pieces)).answers.values()
    assert results[-1][1] == f"B: token count of unfunny: {count.value}\n"


def assert_questions(engine, cases, folder):
    """Each case is code that the snippet must have, and the study."""
    questions = [replace(each, is_question=True) for _, each in cases]
    results = run_snippets(engine, questions, folder)
    for (code, _), each, (source, output) in zip(cases, questions, results, strict=True):
        assert_figures(engine, each, source, output)
        assert code in source and source.count("\nclass ") <= 1


def test_the_shorter_forms_of_a_question_print_its_figures(engine, tmp_path):
    grid = {"model": "naive_bayes(alpha=[0.1, 1])"}
    stems = study("lowercase | count", "lowercase | stem | count", fit_on="all", **grid)
    arms = stems.experiment.arms[0], Arm("lowercase | stem | count", changes={"split": "kfold(2)"})
    other_splits = replace(stems, experiment=replace(stems.experiment, arms=arms))

    def in_script(*words):
        texts = tuple(f"{words[n % 2]}{words[n % 3]} w{n} {words[n % 4]}" for n in range(12))
        return study("count", data=Data(texts=texts, labels=("x", "x", "y") * 4))

    cases = [
        ("analyzer=analyzer", stems),
        ("cv=cv", other_splits),
        ("analyzer=list", study("stem | hapax | tfidf", "hapax | stem | count", scored=False)),
        (
            "map(porter_stem",
            study("stem | lexicon | count", "lexicon | stem | count", scored=False),
        ),
        ("HapaxVectorizer(TfidfVectorizer)", study("mask_numbers | hapax | tfidf", **grid)),
        ("WithCounts(hapax)", study("hapax | stem | count")),
        ("WithCounts(hapax)", study("hapax | count(ngram_range=(1, 2))")),
        ("BpeVectorizer(min_df=2)", study("bpe(vocab_size=200) | count(min_df=2)")),
        ("PUNCTUATION.split(text)", study("negation(window=2) | count(ngram_range=(1, 2))")),
        ("pairs_and_words", in_script("我爱", "北", "ที่นี่", " हिन्दी")),
        # The short tokenizer does not know Lao.
        ("default_tokens", in_script("我爱", "北", "ພາສາ", " हिन्दी")),
    ]
    assert_questions(engine, cases, tmp_path)


OWN_STEPS = """
def tag(word):
    return f"<{word.upper()}S" if len(word) == 3 else word

def common(word, counts):
    return word if counts[word] > 2 else None
"""


@pytest.mark.slow
def test_the_shorter_forms_suit_steps_that_have_no_usual_spelling(tmp_path):
    records = 'Technique(tag, "word")', 'Technique(common, "fitted")'
    cases = [
        ('word.startswith("<")', study("lexicon | stem | common | count")),
        # These tags start as the lexicon's markers do, but are stemmed.
        ('word in ("<NEGATIVE_WORD>"', study("tag | lexicon | stem | count", scored=False)),
    ]
    with Engine([write_plugin(tmp_path / "own.py", OWN_STEPS, *records)]) as engine:
        assert_questions(engine, cases, tmp_path)


def test_a_scored_question_prints_a_probe_only_where_its_splits_allow(engine, tmp_path):
    asked = {"probes": ('a.recall("pos")',), "model": "naive_bayes"}
    folds = replace(study("count", **asked), is_question=True)
    # `cross_val_predict` refuses splits that do not test each document once.
    drawn = replace(folds, experiment=replace(folds.experiment, split="shuffle(train=0.5)"))
    (_, first), (source, second) = run_snippets(engine, [folds, drawn], tmp_path)
    recall = engine.run(Job(folds.experiment, folds.probes)).value(folds.probes[0])
    assert [*map(float, measured(first))] == [pytest.approx(recall)] and "accuracy" not in first
    assert_figures(engine, drawn, source, second)
    assert measured(second) == []


def test_a_probe_is_printed_only_where_its_spelling_gives_the_answer(engine, tmp_path):
    chance = ('a.probability("good {x} \\"fun\\"", "pos")',)
    right = study("count", data=FEW, scored=False, probes=chance, model="naive_bayes")
    # The analyzer of this vectorizer also gives the pair, which the probe does not.
    pairs = "count(ngram_range=(1, 2))"
    wrong = study(pairs, data=FEW, scored=False, probes=('a.becomes("good fun")',))
    (_, first), (source, second) = run_snippets(engine, [right, wrong], tmp_path)
    good, bad = 3 / 6 * 2 / 6, 1 / 5 * 2 / 5
    assert [*map(float, measured(first))] == [pytest.approx(good / (good + bad))]
    assert measured(second) == [] and "build_analyzer" not in source


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ("score", "count"),
        ("compare", "count", "tfidf"),
        ("sweep", "count"),
        ("ablate", "stem | count"),
    ],
)
def test_every_command_that_has_a_program_has_a_snippet(cli, command):
    done = cli(*command, "--data", "sentences", "--sample", "90", "--snippet")
    assert "cross_val_score(" in done.stdout and "open(" not in done.stdout
    assert "given texts and labels: the 10,662 documents of sentences" in done.stderr


LEAKY = """
def known(texts):
    words = set(" ".join(texts).split())
    return lambda text: [word for word in text.split() if word in words]
"""


@pytest.mark.slow
def test_a_trained_spelling_cannot_train_on_all_the_texts(tmp_path):
    spelling = (
        'words = " ".join(texts).split()\nlambda text: [w for w in text.split() if w in words]'
    )
    record = f'Technique(known, "tokenizer", trained=True, usual=lambda: {spelling!r})'
    plugin = write_plugin(tmp_path / "leaky.py", LEAKY, record)
    with Engine([plugin]) as engine, pytest.raises(TutorError, match="only in its last line"):
        snippet(engine, study("known | count"))
