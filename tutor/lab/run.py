"""Makes a study into a question or two, and plays them. Each reveal goes into the history."""

import time
from collections.abc import Collection
from typing import Literal

from msgspec.structs import replace

from tutor.course.format.lesson import Lesson, Question
from tutor.course.kinds import CurveShape, FeatureCount, Larger, OneOf, QuestionKind, Rank, Score
from tutor.course.pages import Asking, Page, Reveal, Waiting
from tutor.course.play.session import Session
from tutor.course.progress.journal import new_id
from tutor.course.template import unescape, verbatim
from tutor.engine.client.scheduler import Engine
from tutor.engine.model.experiment import TEST_SETTINGS, vary
from tutor.engine.model.records import Experiment, arm_name
from tutor.engine.model.search import SearchReport
from tutor.engine.model.studies import HELD_OUT, RANKING, AccountRequest, Study
from tutor.engine.model.syntax import Step, literal, parse_probe
from tutor.errors import Wording
from tutor.lab.bench import anchored
from tutor.lab.history import History, HistoryEntry, contents_of

TITLES = {
    "compare": "Comparison",
    "score": "Score",
    "sweep": "Sweep",
    "ablate": "Ablation",
    "rank": "Ranking",
    "tune": "Search",
}
_SCORES = {
    "< 0.6": "Under 0.6",
    "< 0.7": "0.6 to 0.7",
    "< 0.8": "0.7 to 0.8",
    "< 0.9": "0.8 to 0.9",
    ">= 0.9": "0.9 or more",
}


def _question(
    name: str,
    kind: QuestionKind,
    experiment: Experiment,
    wording: str = "",
    account: str = "",
    *,
    show: tuple[str, ...] | None = None,
    details: tuple[str, ...] = (),
) -> Question:
    """It explains every outcome, since nobody has chosen the experiment for its stability."""
    outcomes = kind.choices(experiment) if kind.account_by_outcome else ["other"]
    return Question(
        id=name,
        kind=kind,
        experiment=experiment,
        question=wording or kind.wording(experiment),
        explain={key: account or kind.account(experiment, key) for key in outcomes},
        show=show,
        details=details,
        unstable=True,
    )


def _told(account: AccountRequest) -> str:
    return f"{verbatim(account.about)} {{{account.probe}}}".strip()


def _with_accounts(question: Question, study: Study) -> Question:
    """Adds the study's accounts to each of its explanations, a paragraph for each."""
    told = [*map(_told, study.accounts)]
    explain = {key: "\n\n".join([text, *told]) for key, text in question.explain.items()}
    return replace(question, explain=explain)


def _alone(study: Study) -> Question:
    experiment = study.experiment
    if not study.scored:
        sizes = {"< 1000": "Under 1,000", "< 10000": "1,000 to 10,000", "other": "10,000 or more"}
        wording = "On $data, how many features will there be?"
        account = "On $data, there are {a.features} features, and {a.density} of cells are filled."
        kind = OneOf("a.features", sizes)
        return _question("features", kind, experiment, wording, account, show=("feature_bars",))
    usual = "positive" if experiment.metric == "f1" else "commonest"
    return _question(
        "score",
        OneOf("a.score", _SCORES),
        experiment,
        "On $data, how well will it score?",
        "On $data, it scores {a.score} with {a.features} features. "
        f"Always giving the {usual} label scores {{majority}}.",
        show=study.pictures,
        details=("a.strongest",),
    )


def _ablation(study: Study) -> Question:
    options = {arm_name(index): step.title for index, step in enumerate(study.left_out, 1)}
    probe = "most_missed" if study.scored else "most_changed"
    effect = "lower the score" if study.scored else "change the number of features"
    question = _question(
        "ablation",
        OneOf(probe, options | {"none": "None of them"}),
        study.experiment,
        f"On $data, leaving out which step will {effect} the most?",
        f"{{{probe}}}",
        show=study.pictures,
    )
    reasons = {each.arm: f"{{{probe}}} {_told(each)}" for each in study.accounts}
    return replace(question, explain=question.explain | reasons)


def _comparison(study: Study) -> list[Question]:
    experiment, arms = study.experiment, study.experiment.arms
    paired = not any(arm.changes.keys() & TEST_SETTINGS for arm in arms)
    grid = tuple(probe for probe in study.pictures if probe == "grid")
    if len(arms) > 2:
        features = _question("features", Rank("features"), experiment)
    else:
        sizes = "On $data, A has {a.features} features and B has {b.features}. {features_account}"
        features = _question("features", FeatureCount(), experiment, account=sizes)
    if not study.scored:
        return [features]
    scores = "On $data, A scores {a.score} and B {b.score}. {account}"
    if not paired:
        kind = Larger(("A's score", "a.score"), ("B's score", "b.score"))
        wording = "On $data, will A or B have the higher mean score?"
        score = _question("score", kind, experiment, wording, scores, show=("score_bars",))
        return [features, replace(score, details=("account_details",))]
    if len(arms) > 2:
        score = _question("score", Rank(), experiment, details=("splits", *grid))
        return [features, _with_accounts(score, study)]
    details = (*grid, "account_details", "a.class_scores", "b.class_scores")
    details += ("a.confusion(rates=False)", "b.confusion(rates=False)")
    return [features, _question("score", Score(), experiment, account=scores, details=details)]


def _swept_arm(study: Study) -> str:
    """The first arm whose pipeline the sweep changes. A, if it changes a setting of them all."""
    versions = zip(*(vary(study.experiment, each).arms for each in study.changes), strict=True)
    for index, (first, *others) in enumerate(versions):
        if any(other != first for other in others):
            return arm_name(index)
    return "a"


def _sweep(study: Study) -> Question:
    experiment = study.experiment
    measure: Literal["score", "features"] = "score" if study.scored else "features"
    arm = _swept_arm(study)
    if len(study.values) > 2:
        shape = CurveShape(study.over, study.values, measure, arm)
        return _question("sweep", shape, experiment, show=study.pictures)
    # Two points have no shape to ask about.
    first, second = (
        (f"{study.over}={literal(value)}", f"{Step('vary', {study.over: value})}.{arm}.{measure}")
        for value in study.values
    )
    more = "the higher score" if study.scored else "more features"
    wording = f"On $data, which gives {arm.upper()} {more}?"
    return _question("sweep", Larger(first, second), experiment, wording, show=study.pictures)


def _ranking(study: Study) -> Question:
    count = len(study.experiment.arms)
    options = {"< 2": "None: one is clearly the best"}
    if count > 2:
        options[f"< {count}"] = "Some of them"
    options["other"] = "All of them"
    wording = "On $data, how many of the others will be too close to the best to call?"
    kind = OneOf("contenders", options)
    reason = f"{{{RANKING}}}"
    return _question("ranking", kind, study.experiment, wording, reason, show=study.pictures)


def _bet(study: Study, report: SearchReport) -> Question:
    options = {"c": "Your bet", "b": "The search's winner", "too_close": "Too close to call"}
    wording = "The search never saw the held-out part of $data. Which will score higher on it?"
    found = [f"The winner is {report.winner.pipeline}.", report.summary, *report.notes]
    reason = f"{{{HELD_OUT}}}\n\n{verbatim(' '.join(found))}"
    kind = OneOf('score_verdict("b", "c")', options)
    return _question("bet", kind, study.experiment, wording, reason, show=study.pictures)


def questions(study: Study) -> list[Question]:
    if study.search:
        return [_bet(study, study.search)]
    if study.kind == "rank":
        return [_ranking(study)]
    if study.kind == "sweep":
        return [_with_accounts(_sweep(study), study)]
    if study.kind == "ablate":
        return [_ablation(study)]
    return _comparison(study) if len(study.experiment.arms) > 1 else [_alone(study)]


def study_of(reveal: Reveal, experiment: Experiment) -> Study:
    """What a lesson's reveal found out about its experiment, for the code key."""
    study = Study(
        "compare", experiment, scored=reveal.scored, probes=reveal.asked, is_question=True
    )
    if reveal.swept:
        return replace(study, kind="sweep", over=reveal.swept[0], values=reveal.swept[1])
    # One probe that is asked of several sizes of sample is a sweep too.
    asked = [parse_probe(each) for each in reveal.asked]
    sizes = tuple(each.changes.get("sample", experiment.data.sample) for each in asked)
    probes = {".".join(filter(None, [each.arm, str(each.call)])) for each in asked}
    if len(probes) == 1 and len(set(sizes)) > 1 and None not in sizes:
        return replace(study, kind="sweep", over="sample", values=sizes, probes=(*probes,))
    return study


class LabRun(Session):
    def __init__(
        self,
        study: Study,
        engine: Engine,
        history: History,
        previewed: Collection[str],
        wording: Wording,
    ) -> None:
        engine.validate(study.job())
        self.study, self._history, manifest = study, history, engine.manifest()
        self._predicting, self._reword = True, wording.note
        self._revealed: set[str] = set()
        self._entry = HistoryEntry(
            id=new_id(),
            at=time.time(),
            kind=study.kind,
            experiment=anchored(study.experiment, manifest),
            scored=study.scored,
            over=study.over,
            values=tuple(map(literal, study.values)),
            contents=contents_of(study.experiment, manifest),
            findings=(),
        )
        title = TITLES[study.kind] + ("" if study.scored else ": features only, with no labels")
        lesson = Lesson(id="lab", title=title, blocks=tuple(questions(study)))
        # How a messy file was read can fill half a screen, and bury the run's own warnings.
        super().__init__(lesson, engine, notes_read=previewed, explain=wording.error)

    def decline(self) -> None:
        """Go on to every reveal without a prediction."""
        self._predicting = False

    def page(self) -> Page:
        page = super().page()
        if isinstance(page, Asking) and not self._predicting:
            self.skip()
            page = super().page()
        if isinstance(page, Waiting):
            has_more_to_predict = self._predicting and self._open(len(self._blocks) - 1)
            return replace(page, shows_splits=not has_more_to_predict)
        if not isinstance(page, Reveal):
            return page
        if page.id not in self._revealed:
            self._revealed.add(page.id)
            said = [f"{page.remark} {page.headline}"] if page.said else []
            self._entry = replace(
                self._entry,
                findings=(*self._entry.findings, unescape(page.explanation)),
                predictions=(*self._entry.predictions, *said),
            )
            self._history.add(self._entry)
        notes, minor = (tuple(map(self._reword, each)) for each in (page.notes, page.minor_notes))
        return replace(page, notes=notes, minor_notes=minor)

    def take_notices(self) -> list[str]:
        return super().take_notices() + self._history.take_notices()
