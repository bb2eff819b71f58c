"""The prompts for the bench's settings, and for a sweep."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tutor.course.kinds.base import pick
from tutor.data.reading.classes import class_mapping
from tutor.engine.model import studies
from tutor.engine.model.manifest import PluginInfo
from tutor.engine.model.records import Experiment
from tutor.engine.model.search import Budget, parse_budget
from tutor.engine.model.syntax import literal, split_pipelines
from tutor.errors import TutorError, UnknownNameError
from tutor.lab import bench, completion, tracing
from tutor.lab.completion import Completion, Suggestion, suggestions_from
from tutor.lab.lab import Lab, StudyPlan, Survey
from tutor.lab.tracing import Trace
from tutor.ui.app.lab.picker import pick_data
from tutor.ui.app.lab.prompt import Prompt, among, ask
from tutor.ui.app.screens.base import BaseScreen
from tutor.wording import some

_BUDGETS = {
    "20 seconds": "a quick look",
    "60 seconds": "enough for most data",
    "300 seconds": "for much text, or many classes",
    "50 candidates": "gives the same result on any machine",
}


def edit_setting(screen: BaseScreen, lab: Lab, name: str, classes: Sequence[str] = ()) -> None:
    """The `classes` are offered besides the setting's own choices."""

    def made(text: str) -> Experiment:
        if name == "split" and text == bench.FIXED_TEST:
            return lab.experiment
        return bench.changed(lab.experiment, name, text, lab.manifest)

    def take(text: str) -> None:
        if name == "split" and text == bench.FIXED_TEST:
            pick_data(screen, lab, "test_data")
        else:
            lab.set(name, text)

    def worker_check(text: str) -> list[Trace]:
        """Only the worker knows which values a model takes."""
        with suppress(TutorError):
            return lab.traces(made(text))[:1]
        return []

    offered = [*bench.choices(name), *(Suggestion(each, each) for each in classes)]
    fixed = name == "split" and lab.experiment.test_data
    prompt = Prompt(
        bench.title(name),
        bench.HELP[name],
        bench.FIXED_TEST if fixed else bench.text_of(lab.experiment, name),
        _models(lab) if name == "model" else among(offered),
        check=made,
        so_far=lambda text: made(completion.closed(text)),
        worker_check=worker_check if name == "model" else None,
        replacing=True,
        choosing=name in ("metric", "fit_on", "model", "duplicates"),
    )
    ask(screen, lab, prompt, take)


def edit_classes(screen: BaseScreen, lab: Lab) -> None:
    def edit(known: tuple[str, ...]) -> None:
        def check(text: str) -> None:
            if rules := bench.changed(lab.experiment, "classes", text, lab.manifest).data.classes:
                class_mapping(rules, known)

        prompt = Prompt(
            "Classes",
            f"{bench.HELP['classes']} * stands for all the others.\n"
            f"The data has: {some(known, 20) or 'no labels'}.",
            bench.text_of(lab.experiment, "classes"),
            among(_class_examples(known)),
            check=check,
            so_far=lambda text: None,
            replacing=True,
        )
        ask(screen, lab, prompt, partial(lab.set, "classes"))

    screen.wait_for(lab.every_class(), edit, "Reading the data")


def _class_examples(known: Sequence[str]) -> list[Suggestion]:
    """Rules to start from, made of names that hold none of a rule's own signs."""
    rules = {"all": "keep every class"}
    match [name for name in known if name.isalnum()]:
        case [first, second, *_, last]:
            rules[f"{first},{last}"] = "keep only these two"
            rules[f"drop={second}"] = "leave this one out"
            rules[f"merged={first},{second}; rest=*"] = "these two against all the others"
    return suggestions_from(rules)


def _models(lab: Lab) -> Callable[[str, int], Completion]:
    entries = lab.manifest.of_kind("model")
    names = among(Suggestion(e.name, e.name, e.summary, _model_help(e)) for e in entries)
    options = partial(completion.complete, entries=entries)
    return lambda text, cursor: (options if "(" in text else names)(text, cursor)


def _model_help(entry: PluginInfo) -> str:
    how = "To set options, press tab and type an opening bracket.\n" if entry.options else ""
    return how + completion.step_help(entry)


def edit_sentence(screen: BaseScreen, lab: Lab, survey: Survey | None) -> None:
    texts = dict.fromkeys([tracing.SENTENCE, *(survey.sentences if survey else ())])
    prompt = Prompt(
        "Sentence",
        "Type any text, or choose one from the data.",
        lab.sentence,
        among(Suggestion(text, text) for text in texts),
        traces=lambda text: lab.traces(sentence=text),
        replacing=True,
    )
    ask(screen, lab, prompt, partial(setattr, lab, "sentence"))


def choose_arm(
    screen: BaseScreen,
    lab: Lab,
    heading: str,
    then: Callable[[int], object],
    intro: str = "Which pipeline?",
) -> None:
    experiment = lab.experiment
    names = bench.arm_names(experiment)
    if len(names) == 1:
        then(0)
        return

    def index(text: str) -> int:
        return names.index(pick(text, dict(zip(names, map(str.upper, names), strict=True))))

    offered = (Suggestion(n.upper(), n.upper(), bench.text_of(experiment, n)) for n in names)
    prompt = Prompt(heading, intro, "", among(offered), index, choosing=True)
    ask(screen, lab, prompt, lambda text: then(index(text)))


def plan_sweep(
    screen: BaseScreen, lab: Lab, survey: Survey, then: Callable[[StudyPlan], object]
) -> None:
    known = bench.sweeps(lab.experiment, lab.manifest, survey.documents, bool(survey.classes))

    def values(over: str) -> None:
        def plan(text: str) -> StudyPlan:
            made = StudyPlan("sweep", over=over, values=studies.parse_values(text))
            lab.engine.validate(lab.study(made, survey).job())
            return made

        prompt = Prompt(
            f"Sweep {over}",
            f"{known[over].help}\nGive the values to try, with commas between.",
            ", ".join(map(literal, known[over].values)),
            check=plan,
            so_far=lambda text: studies.parse_values(completion.closed(text)),
            replacing=True,
        )
        ask(screen, lab, prompt, lambda text: then(plan(text)))

    def name(text: str) -> str:
        if text.strip() not in known:
            raise UnknownNameError("setting", text, known, "to sweep")
        return text.strip()

    offered = (
        Suggestion(k.replace("__", ": "), k, each.help, each.help) for k, each in known.items()
    )
    intro = "A sweep repeats the experiment while one thing varies. Choose what."
    prompt = Prompt("Sweep", intro, "", among(offered), name, choosing=True)
    ask(screen, lab, prompt, lambda text: values(name(text)))


def plan_ranking(
    screen: BaseScreen, lab: Lab, survey: Survey, then: Callable[[StudyPlan], object]
) -> None:
    def read(text: str) -> StudyPlan:
        return StudyPlan("rank", entrants=tuple(split_pipelines(text)) if text.strip() else ())

    def plan(text: str) -> StudyPlan:
        lab.engine.validate(lab.study(read(text), survey).job())
        return read(text)

    prompt = Prompt(
        "Ranking",
        "Your pipelines take part. Add more, with commas between. Add models to try every "
        "pipeline with each.\nFor example: lowercase | tfidf, logreg, svm",
        suggest=partial(completion.complete_last, entries=completion.in_order(lab.manifest)),
        check=plan,
        so_far=lambda text: read(completion.closed(text)),
    )
    ask(screen, lab, prompt, lambda text: then(plan(text)))


def plan_search(screen: BaseScreen, lab: Lab, then: Callable[[int, Budget], object]) -> None:
    """`then` is given the pipeline that the learner bets, and the budget."""

    def budget(bet: int) -> None:
        prompt = Prompt(
            "Search",
            f"You bet {bench.arm_names(lab.experiment)[bet].upper()}. How long may the search "
            "take? You can stop it sooner.",
            str(Budget()),
            among(suggestions_from(_BUDGETS)),
            parse_budget,
            replacing=True,
        )
        ask(screen, lab, prompt, lambda text: then(bet, parse_budget(text)))

    intro = "A search will look for the best pipeline. Which of yours do you bet against it?"
    choose_arm(screen, lab, "Search", budget, intro)
