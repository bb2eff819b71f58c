"""Measurements and pictures, on texts small enough to check by eye."""

import math

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from support.jobs import answer, corpus
from support.plugins import write_plugin
from support.reference import logistic
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.figures import Group
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.engine.model.values import percent
from tutor.engine.worker.probes.curves import _shape
from tutor.errors import TutorError

WALKS = ["The cat walks and walked", "the cats walk", "A cat is walking"]
LEMMAS = ["lowercase | count", "lowercase | lemmatize | count"]


@pytest.mark.parametrize(
    ("probe", "expected"),
    [
        ("a.features", 9),
        ("b.features", 5),
        ("features_verdict", "fewer"),
        ('features_verdict(of="tokens")', "same"),
        ("feature_change", pytest.approx(-400 / 9)),
        ("a.nonzeros", 11),
        ("a.density", pytest.approx(100 * 11 / 27)),
        ("a.hapaxes", 7),
        ("b.rare_columns", 2),
        ('b.cell(1, "walk")', 2),
        ('b.cell("walks walks unseen", "walk")', 2),
        ('a.row_total("unseen cat")', 1),
        ('a.same_rows("cat walks", "walks cat")', "yes"),
        ('b.df("walk")', 3),
        ('b.occurrences("walk")', 4),
        ('b.becomes("Mice were")', "mouse be"),
        ('a.has_column("a")', "no"),
        ("a.column(1)", "and"),
        ("a.column(-1)", "walks"),
        ("b.commonest", "walk"),
        ("merge_count", 2),
        ('merged_into("cat")', ["cats"]),
        ("gained", ["be"]),
        ("vary(count__min_df=2).a.features", 2),
        ('curve_shape("count__min_df", (1, 2), of="features")', "falls"),
    ],
)
def test_values(engine, probe, expected):
    assert answer(engine, WALKS, LEMMAS, probe) == expected


def test_idf(engine):
    assert answer(engine, WALKS, "tfidf", 'a.idf("cat")') == pytest.approx(math.log(4 / 3) + 1)


@pytest.mark.parametrize(
    ("arms", "first"),
    [
        (LEMMAS, Group("walk", ("walks", "walking", "walked"), 3)),
        (LEMMAS[::-1], Group("walk", ("walks", "walking", "walked"), 3)),
        (["count", "lowercase | count"], Group("the", ("The",), 1)),
        (["count", "stopwords | count"], Group("only in A", ("and", "is", "the"), 3)),
    ],
)
def test_merges(engine, arms, first):
    assert answer(engine, WALKS, arms, "merges").groups[0] == first


@pytest.mark.parametrize(
    ("arms", "count"),
    [
        (["count", "stem | count"], 1),
        (["stem | count", "count"], 0),
        # A step that reads the context can split a column, so leaving it out can merge two.
        (["negation | count", "count"], 1),
    ],
)
def test_leaving_out_a_step_merges_columns_only_if_the_step_splits_them(engine, arms, count):
    assert answer(engine, ["good cats", "not good", "cat"], arms, "merge_count") == count


def test_the_matrix_marks_the_columns_that_changed(engine):
    table = answer(engine, WALKS, LEMMAS, "b.matrix")
    assert [table.header[index] for index in table.marked_columns] == ["be", "cat", "walk"]
    assert table.rows[0][1:] == ("1", "0", "1", "1", "2")


def test_a_trace_fits_on_the_data_and_keeps_markers_whole(engine):
    text = "lowercase | lexicon | stem | hapax | count"
    assert answer(engine, WALKS, text, 'a.trace("Great cats and")').lines == (
        ("text", "Great cats and"),
        ("lowercase", "great cats and"),
        ("tokens", "great cats and"),
        ("lexicon", "<POSITIVE_WORD> cats and"),
        ("stem", "<POSITIVE_WORD> cat and"),
        ("hapax", "<POSITIVE_WORD> cat"),
    )


def test_weights_and_labels_are_the_plain_models(engine):
    data, sentence = Data("sentences", sample=1500), "a dull and bad film"
    texts, labels = corpus(engine, data)
    counter = CountVectorizer(lowercase=False)
    model = logistic().fit(counter.fit_transform(texts), labels)
    weights = dict(zip(counter.get_feature_names_out(), model.coef_[0], strict=True))
    assert answer(engine, data, "count", 'a.weight("bad")') == pytest.approx(weights["bad"])
    assert answer(engine, data, "count", 'a.strongest_for("neg")') == min(weights, key=weights.get)
    row = counter.transform([sentence])
    assert answer(engine, data, "count", f"a.label({sentence!r})") == model.predict(row)[0] == "neg"
    chance = answer(engine, data, "count", f"a.probability({sentence!r})")
    assert chance == pytest.approx(model.predict_proba(row)[0, 1])
    top = answer(engine, data, "count", f"a.deciding({sentence!r})").bars[0]
    assert top.label == min(counter.build_analyzer()(sentence), key=weights.get)


@pytest.mark.slow
def test_weights_for_pairs_of_classes_are_not_taken_for_those_of_a_class(tmp_path):
    code = """
    def pairwise():
        from sklearn.svm import SVC

        return SVC(kernel="linear")
    """
    words = ("ant", "bee", "cat", "dog")
    with Engine([write_plugin(tmp_path / "pairwise.py", code, "Model(pairwise)")]) as engine:

        def strongest(count):
            data = Data(texts=words[:count] * 2, labels=words[:count] * 2)
            return answer(engine, data, "count | pairwise", "a.strongest(1)")

        assert [group.members for group in strongest(2).groups] == [("ant",), ("bee",)]
        assert strongest(3).groups == strongest(4).groups == ()


@pytest.mark.parametrize(
    ("over", "values", "shape"),
    [
        ("train", (0.02, 0.2, 0.8), "rises"),
        ("naive_bayes__alpha", (1e-9, 1, 10000), "peak"),
        ("naive_bayes__alpha", (1, 1.001), "flat"),
        ("count__min_df", (1, 30, 300), "falls"),
    ],
)
def test_the_shape_of_a_curve(engine, over, values, shape):
    probe = f"curve_shape({over!r}, {values})"
    assert answer(engine, Data("sentences", sample=3000), "count | naive_bayes", probe) == shape


@pytest.mark.parametrize(
    ("heights", "shape"),
    [
        ((2, 8, 3), "flat"),
        ((8, 2, 7), "flat"),
        ((3, 8, 2), "flat"),
        ((2, 8, 7), "rises"),
        ((8, 2, 3), "falls"),
    ],
)
def test_a_clear_step_that_the_curve_mostly_gives_back_is_no_direction(heights, shape):
    assert _shape(heights, lambda i, j: heights[i] - heights[j] > 5) == shape


def test_titles_name_a_file_without_its_folder(engine, tmp_path):
    path = tmp_path / "notes.csv"
    path.write_text("text,label\n" + "".join(f"note {i}th,{'ab'[i % 2]}\n" for i in range(20)))
    assert answer(engine, Data(str(path)), "count", "preview").title.startswith("notes.csv: 3 of")
    assert answer(engine, Data(str(path)), "count", "class_bars").title == "Classes of notes.csv"


def test_a_curve_over_samples_ends_at_the_size_of_the_data(engine):
    probe = 'curve("sample", (10, 100, 20000, 30000), "density")'
    result = engine.run(Job(Experiment(Data("sentences"), (Arm("count"),)), (probe,)))
    assert result.answers[probe].points == ("10", "100", "10,662")


@pytest.mark.parametrize(
    ("probe", "words"),
    [
        ('curve_shape("count__min_df", (1, 2), "features", arm="d")', "Unknown arm 'd'"),
        ("c.only_right", "for the arms a and b"),
    ],
)
def test_no_arm_answers_for_another(engine, probe, words):
    with pytest.raises(TutorError, match=words):
        answer(engine, WALKS, [*LEMMAS, "count"], probe)


def test_a_share_is_not_rounded_to_all():
    assert percent(1 - 1 / 100_000).text == "99.9990%"


def test_an_arms_change_can_be_a_tuple(engine):
    arms = (Arm("count", changes={"count__ngram_range": (1, 2)}),)
    result = engine.run(Job(Experiment(Data(texts=("aa bb",)), arms), ("a.names",)))
    assert result.value("a.names") == ["aa", "aa bb", "bb"]


def test_a_renamed_column_is_not_reported_as_lost(engine):
    texts = ["Ann met Bob in Rome", "The end, the end, said Cyd"]
    figure = answer(engine, texts, ["count", "lowercase | count"], "merges")
    assert figure.groups == (Group("the", ("The",), 1),)


def test_rescued_columns_pass_min_df_only_by_merging(engine):
    texts = ["cat walks", "cat walked", "cats walk", "dogs"]
    arms = ["count(min_df=2)", "lemmatize | count(min_df=2)"]
    assert answer(engine, texts, arms, "rescued").groups == (
        Group("walk(3)", ("walk(1)", "walked(1)", "walks(1)"), 3),
    )


def test_a_word_table_has_a_column_for_each_arm(engine):
    arms = ["stopwords | count", "lemmatize | count"]
    assert answer(engine, WALKS, arms, 'word_table(("were", "mice ran"))').rows == (
        ("were", "(nothing)", "be"),
        ("mice ran", "mice ran", "mouse run"),
    )


def test_a_spread_table_counts_documents_by_class(engine):
    data = Data(texts=("hot hot tea", "hot soup", "cold tea"), labels=("pos", "pos", "neg"))
    table = answer(engine, data, "count", 'a.spread_table(("hot", "tea"))')
    assert (table.header, *table.rows) == (("", "neg", "pos"), ("hot", "0", "2"), ("tea", "1", "1"))


def test_a_label_says_which_words_it_ignored(engine):
    data = Data(texts=("good soup", "bad tea"), labels=("pos", "neg"))
    bars = answer(engine, data, "lowercase | count", 'a.deciding("Good pizza")')
    assert bars.note == "Ignored, for lack of a column: pizza."
