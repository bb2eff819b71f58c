"""The computed account, against plain scikit-learn and on data with a planted cause."""

import random
import re
import textwrap
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from support.jobs import answer, corpus, job
from support.lab import write_csv
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.engine.worker.accounting.patterns import Concentration
from tutor.engine.worker.accounting.sentences import collapses
from tutor.errors import TutorError

SENTENCES = Data("sentences", sample=600)
FILLERS = [f"thing{n}" for n in range(30)]


def planted(make, size=240):
    """`make` gives the telling words of a document, and its label."""
    draw = random.Random(0)
    rows = [make(draw, n) for n in range(size)]
    texts = [" ".join([words, *draw.sample(FILLERS, 3)]) for words, _ in rows]
    return Data(texts=tuple(texts), labels=tuple(label for _, label in rows))


def negated(draw, n):
    return ("not tasty", "neg") if n % 3 == 0 else ("tasty", "pos")


def told(engine, data, pipelines, probe="account", **settings):
    result = engine.run(job(data, pipelines, probe, "account_details", **settings))
    assert len(textwrap.wrap(result.text(probe), 74)) <= 5
    return result.value(probe)


def plain_tests(texts, labels, splitter, vectorizers):
    """A row for each test: the document, its training part, and each vectorizer's answer."""
    texts, labels, found = np.array(texts, dtype=object), np.array(labels), []
    for train, test in splitter.split(texts, labels):
        models = [make_pipeline(each, MultinomialNB()) for each in vectorizers]
        answers = [each.fit(texts[train], labels[train]).predict(texts[test]) for each in models]
        found += [(row, train, a, b) for row, a, b in zip(test, *answers, strict=True)]
    return found


@pytest.mark.parametrize(
    ("split", "splitter"),
    [
        ("kfold(5)", StratifiedKFold(5, shuffle=True, random_state=0)),
        (
            "shuffle(train=0.3, repeats=3)",
            StratifiedShuffleSplit(3, train_size=0.3, random_state=0),
        ),
    ],
)
def test_the_counts_are_those_of_plain_scikit_learn(engine, split, splitter):
    texts, labels = corpus(engine, SENTENCES)
    tests = plain_tests(texts, labels, splitter, [CountVectorizer(min_df=3), CountVectorizer()])
    fixed = [row for row, _, a, b in tests if a != labels[row] == b]
    broken = [row for row, _, a, b in tests if b != labels[row] == a]

    def holding(rows):
        return 100 * np.mean(["but" in re.findall(r"\w+", texts[row]) for row in rows])

    expected = {
        "fixed": len(Counter(fixed) - Counter(broken)),
        "broken": len(Counter(broken) - Counter(fixed)),
        "fixed_share": 100 * len(fixed) / len(tests),
        "broken_share": 100 * len(broken) / len(tests),
        'fixed_with("but")': holding(fixed),
        'broken_with(["BUT"])': holding(broken),
        'tested_with("but")': holding([row for row, *_ in tests]),
        'b.answer_share("pos")': 100 * np.mean([b == "pos" for *_, b in tests]),
        "a.answer_share": 100 * max(Counter(a for *_, a, _ in tests).values()) / len(tests),
    }
    data, arms = Data(texts=tuple(texts), labels=tuple(labels)), ["count(min_df=3)", "count"]
    result = engine.run(job(data, arms, "account", *expected, model="naive_bayes", split=split))
    assert {probe: result.value(probe) for probe in expected} == pytest.approx(expected)
    assert fixed and broken
    if split == "kfold(5)":
        said = f"B fixed {len(fixed)} that A got wrong, and broke {len(broken)}."
    else:
        said = f"In an average split, B fixed {result.text('fixed_share')} of the test documents"
    assert said in result.text("account")


def test_unseen_forms_are_counted_as_plain_python_counts_them(engine):
    texts, labels = corpus(engine, Data("pros_cons", sample=300))
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    vectorizers = CountVectorizer(lowercase=False), CountVectorizer()
    words = [set(vectorizers[0].build_analyzer()(text)) for text in texts]
    found = {"fixed_unseen": [], "broken_unseen": [], "tested_unseen": []}
    for row, train, a, b in plain_tests(texts, labels, splitter, vectorizers):
        met = set().union(*(words[each] for each in train))
        holds = any(word.lower() in {*map(str.lower, met)} for word in words[row] - met)
        found["tested_unseen"].append(holds)
        if a != b:
            found["fixed_unseen" if b == labels[row] else "broken_unseen"].append(holds)
    data, arms = Data(texts=tuple(texts), labels=tuple(labels)), ["count", "lowercase | count"]
    result = engine.run(job(data, arms, *found, model="naive_bayes"))
    for probe, holds in found.items():
        assert result.value(probe) == pytest.approx(100 * np.mean(holds))


@pytest.mark.parametrize("model", ["logreg", "naive_bayes", "logreg(C=[1, 10])"])
def test_it_names_a_dropped_not(engine, model):
    found = told(engine, planted(negated), ["count", "stopwords | count"], model=model)
    assert (found["causes"][0]["kind"], found["causes"][0]["features"]) == ("dropped", [["not"]])
    assert "features that B lacks, especially 'not'." in found["text"]
    assert 'Only A gave "not tasty' in found["text"]


def test_it_names_the_word_for_a_model_without_weights(engine):
    def make(draw, n):
        return [("not tasty", "neg"), ("tasty", "pos"), ("bland", "neg"), ("tasty", "pos")][n % 4]

    def diluted(draw, n):
        return make(draw, n) if n < 120 else make(draw, 1 + n % 2)

    arms = ["count", "stopwords | count"]
    found = told(engine, planted(diluted), arms, model="forest(n_estimators=20)")
    assert not found["causes"]
    assert re.search(r"Of the broken ones, \d+% hold 'not', against 12% of all", found["text"])


@pytest.mark.parametrize("swapped", [False, True])
def test_it_names_merged_forms(engine, swapped):
    def make(draw, n):
        return ("universe", "space") if n % 2 else ("university", "school")

    arms = ["stem | count", "count"] if swapped else ["count", "stem | count"]
    found = told(engine, planted(make), arms)
    [forms] = found["causes"][0]["features"]
    assert sorted(forms) == ["universe", "university"]
    assert f"tokens that {'only B keeps apart' if swapped else 'B merges'}" in found["text"]
    [change] = told(engine, planted(make), arms, "features_account")["changes"]
    assert (change["kind"], change["columns"]) == ("split" if swapped else "merged", 2)


def test_it_names_merged_forms_that_help(engine):
    def make(draw, n):
        word, label = ("wonderful", "pos") if n % 2 else ("disgusting", "neg")
        return "".join(draw.choice([letter, letter.upper()]) for letter in word), label

    found = told(engine, planted(make), ["count", "lowercase | count"])
    assert "of the fixed ones were decided mainly by tokens that B merges" in found["text"]
    named = {forms[0].lower() for forms in found["causes"][0]["features"]}
    assert named == {"wonderful", "disgusting"}


def test_it_names_a_hash_collision(engine):
    hasher, words = HashingVectorizer(n_features=1024), [f"word{n}" for n in range(5000)]
    buckets = hasher.transform(["tasty", *words]).indices
    twin = words[list(buckets[1:]).index(buckets[0])]
    data = planted(lambda draw, n: ("tasty", "pos") if n % 2 else (twin, "neg"))
    found = told(engine, data, ["count", "hashing(n_features=1024, alternate_sign=False)"])
    assert found["causes"][0]["kind"] == "hashed"
    assert sorted(found["causes"][0]["features"][0]) == ["tasty", twin]
    assert "terms that collide in B's hash buckets" in found["text"]


def test_it_names_a_collapse_into_one_class(engine):
    found = told(engine, planted(negated), ["count", "count | logreg(C=0.0001)"])
    assert found["collapsed"] == {"b": "pos"}
    assert "B collapsed into one class: 'pos', always" in found["text"]


def test_a_coarse_document_is_not_the_example_if_another_will_do(engine):
    def make(draw, n):
        words, label = negated(draw, n)
        return (f"{words} sex and more" if n % 2 else words), label

    assert "sex" not in told(engine, planted(make), ["count", "stopwords | count"])["text"]


def test_it_names_no_cause_for_noise(engine):
    noise = replace(SENTENCES, shuffle_labels=True)
    found = told(engine, noise, ["count", "stem | count"], model="naive_bayes")
    assert found["fixed"] and found["broken"] and not found["causes"] and not found["collapsed"]
    assert re.search("could be chance|cancel out", found["text"])
    assert "Only" not in found["text"]


def test_a_union_and_numeric_columns_are_named(engine):
    union = ['count(analyzer="char")', 'count(analyzer="char") + count']
    data = planted(lambda draw, n: ("stop", "neg") if n % 2 else ("pots", "pos"))
    [cause, *_] = told(engine, data, union)["causes"]
    assert (cause["kind"], sorted(cause["features"])) == ("added", [["pots"], ["stop"]])
    columns = ['numbers(columns=("age",))', 'numbers(columns=("age", "capital_gain"))']
    found = told(engine, Data("adult", sample=3000), columns)
    assert found["causes"][0]["features"] == [["capital_gain"]]


def test_arms_with_different_splits_are_compared_on_the_documents_that_they_share(engine):
    arms = Arm("count"), Arm("count", changes={"train": 40})
    result = engine.run(Job(Experiment(SENTENCES, arms, "naive_bayes"), ("account",)))
    assert "documents that both were tested on" in result.text("account")
    assert "no verdict. A trained on 480 documents, and B on 40." in result.text("account")
    assert not result.value("account")["causes"]


def test_arms_on_different_data_have_an_account_but_no_counts(engine):
    other = Arm("count", changes={"data": {"name": "questions", "sample": 300}})
    experiment = Experiment(SENTENCES, (Arm("count"), other), "naive_bayes")
    text = engine.run(Job(experiment, ("account",))).text("account")
    assert "share no labelled test document" in text
    assert "A learned from sentences, and B from questions." in text
    with pytest.raises(TutorError, match="no test document in common"):
        engine.run(Job(experiment, ("fixed",)))


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ("count", "Both have the same 5 columns, with the same values."),
        ("tfidf", "Both have the same 5 columns, but with different values."),
        ("stopwords | count", "B lacks 1 of A's columns: 'the'."),
        ("stem | count", "B merges 2 of A's columns into 1: 'cat'/'cats'."),
        ("count(ngram_range=(1, 2))", "B has 3 new columns: 'cat sat', 'cats ran', 'the cat'."),
        ("hashing(n_features=1)", "B hashes 5 terms into 1 column: 100% share one, as"),
        ("lsa(n_components=2)", "B has 2 columns of computed values"),
        ('count(analyzer="char")', "Most of their features differ: A has 'cat'"),
        ("count(ngram_range=(2, 2))", "Most of their features differ: A has 'cat'"),
    ],
)
def test_feature_counts_have_an_account_that_needs_no_labels(engine, second, said):
    texts = ["the cat sat", "cats ran", "cat"]
    assert said in engine.run(job(texts, ["count", second], "features_account")).text(
        "features_account"
    )


def test_collisions_are_not_named_where_both_arms_have_the_same(engine):
    arms = ["hashing(n_features=4, alternate_sign=False)"] * 2
    arms[1] += ' | select(k=2, by="weight")'
    result = engine.run(job(["the cat sat", "cats ran", "cat"], arms, "features_account"))
    assert "hash in the same way. In the end, A has 4 columns and B has 2." in result.text(
        "features_account"
    )


def test_an_unseen_form_is_found_in_a_fixed_test_set(engine):
    train = Data(texts=("great phone", "awful phone"), labels=("pos", "neg"))
    test = Data(texts=("GREAT phone", "awful phone"), labels=("pos", "neg"))
    pipelines = ["count", "lowercase | count"]
    assert answer(engine, train, pipelines, "tested_unseen", test_data=test) == 50


def test_a_part_without_column_names_is_not_taken_for_a_column(engine):
    texts, arms = ["good film", "bad film"], ["count", "count + hashing(n_features=8)"]
    for pair, verb in ((arms, "adds"), (arms[::-1], "lacks")):
        told = engine.run(job(texts, pair, "features_account")).answers["features_account"].text
        assert f"B {verb} the 8 unnamed columns of hashing." in told and "'hashing'" not in told


def test_one_feature_is_singular(engine):
    told = engine.run(job(["good good"], "count", "outcome(scored=False)"))
    assert told.answers["outcome(scored=False)"].text == "A has 1 feature"


def test_a_document_that_went_both_ways_is_an_example_for_neither_arm(engine):
    settings = {"model": "naive_bayes", "split": "shuffle(train=100, repeats=10)"}
    figure = answer(engine, SENTENCES, ["count", "stem | count"], "disagreements(600)", **settings)
    first = {text for head, text in figure.lines if head.startswith("only A")}
    second = {text for head, text in figure.lines if head.startswith("only B")}
    assert first and second and not first & second


def test_no_disagreement_is_lost_where_the_arms_have_other_amounts_of_data(engine):
    data, test = Data("sentences", part=(0, 0.05)), Data("sentences", part=(0.5, 0.55))
    arms = Arm("count"), Arm("count(min_df=3)", changes={"sample": 500})
    probes = "disagreements(600)", "a.only_right", "b.only_right"
    result = engine.run(Job(Experiment(data, arms, "naive_bayes", test_data=test), probes))
    shown = Counter(head[:6] for head, _ in result.answers[probes[0]].lines)
    assert shown == {"only A": result.value(probes[1]), "only B": result.value(probes[2])}


def test_a_row_of_a_fixed_test_set_has_the_number_that_its_mistake_has(engine, tmp_path):
    def data(name, rows):
        return Data(str(write_csv(tmp_path / name, rows, ("flat", "age", "label"))))

    train = data("train.csv", [(1, 20 + n, "young" if n < 25 else "old") for n in range(40)])
    test = data("test.csv", [(1, 21.5, "young"), (1, 58.5, "old"), (1, 22.5, "young")])
    arms = ['numbers(columns=("flat",))', 'numbers(columns=("age",))']
    result = engine.run(job(train, arms, "account", "a.mistakes", test_data=test))
    assert result.text("a.mistakes") == "1 of 3 documents"
    assert "On document 2, A said 'young' and B 'old'" in result.text("account")


def test_two_collapses_that_read_the_same_are_told_once():
    answers = [Concentration("x", 0.961, 0.3), Concentration("x", 0.962, 0.3)]
    assert list(collapses(SimpleNamespace(names=("A", "B"), answers=answers))) == [
        "Both collapsed into one class: 'x', 96% of the time (true share: 30%)."
    ]


def test_a_collapse_is_set_beside_an_arm_that_nearly_did_the_same():
    answers = [Concentration("x", 0.95, 0.88), Concentration("x", 0.97, 0.88)]
    assert list(collapses(SimpleNamespace(names=("A", "B"), answers=answers))) == [
        "B collapsed into one class: 'x', 97% of the time (true share: 88%).",
        "A gave that answer 95% of the time.",
    ]


def test_an_arm_that_often_gives_other_answers_has_not_collapsed():
    account = SimpleNamespace(
        names=("A", "B"), answers=[Concentration("x", 0.79, 0.3), Concentration("x", 0.96, 0.3)]
    )
    assert list(collapses(account)) == [
        "A favoured one class: 'x', 79% of the time (true share: 30%).",
        "B collapsed into one class: 'x', 96% of the time (true share: 30%).",
    ]
