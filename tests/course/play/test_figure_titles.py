from tutor.course.play.prepared import figures_of
from tutor.engine.model.figures import Bars
from tutor.engine.model.records import Result


def test_figures_with_one_title_say_what_was_varied():
    answers = {
        "a.bars": Bars((), title="Rows"),
        'vary(bins__strategy="uniform").a.bars': Bars((), title="Rows"),
        "vary(sample=5).a.other": Bars((), title="Columns"),
    }
    titles = [figure.title for figure in figures_of(answers, Result(answers))]
    assert titles == ["Rows", 'Rows, strategy="uniform"', "Columns"]
