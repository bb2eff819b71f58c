from sklearn.model_selection import StratifiedKFold

from support.lab import open_lab, write_csv
from tutor.lab.lab import StudyPlan

FORMS = ["loved", "loving", "loves", "lovely", "loveful"]


def test_the_headline_names_the_largest_loss_in_the_table(engine, tmp_path):
    """Accents matter greatly in one fold alone. Stems matter a little in every fold."""
    labels = ["good", "bad"] * 100
    texts = ["great love", "awful hate"] * 100
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(texts, labels)
    for fold, (_, test) in enumerate(folds):
        good = [row for row in test if labels[row] == "good"]
        for place, row in enumerate(good):
            if place < 2:
                texts[row] = FORMS[fold]
            elif fold == 0:
                texts[row] = "gréat"
    rows = [(f"{text} n{n}", labels[n]) for n, text in enumerate(texts)]
    with open_lab(
        engine, write_csv(tmp_path / "d.csv", rows), "strip_accents | stem | count"
    ) as lab:
        study = lab.study(StudyPlan("ablate"), lab.survey().result())
        with lab.run(study) as run:
            run.decline()
            page = run.wait()
    [table] = study.figures(engine.run(study.job()))
    assert [(row[0], row[3], row[5]) for row in table.rows[1:]] == [
        ("no strip_accents", "-0.090", "too close"),
        ("no stem", "-0.050", "worse"),
    ]
    assert "strip_accents" in page.headline
    assert "the most: by 0.090. That could be chance." in page.explanation
    assert page.explanation.endswith("but clear, with no stem.")
