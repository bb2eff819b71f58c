"""The order of a search: change one thing about the best so far, and keep what helps.

It goes in stages. What a stage tries depends only on the scores of earlier stages, so the number
of cores does not change a search.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator

from tutor.engine.model.records import Progress
from tutor.engine.model.search import Budget, Ending, SearchReport, SearchTrial
from tutor.engine.worker.runtime import channel
from tutor.engine.worker.searching.space import Candidate, ChosenStep, StepOffer
from tutor.engine.worker.searching.trials import Assessment, Assessor, patience
from tutor.errors import TutorError

EQUAL = 0.25
"""Scores count as equal if they differ by less than this share of their standard error."""
SLOWEST_SHARE = 1 / 6
"""The share of the seconds that one candidate may take, unless the baseline is slow too."""
MOST_KEPT_BACK = 0.5
"""The largest share of the seconds that is kept back for what follows the search."""
OVERHEAD = 1.0
"""The seconds that are kept back for starting the worker, and for the test's statistics."""
LEADERS = 8
"""The slowest of this many best candidates tells how long the winner may need."""
RIVALS = 3
"""How many of the best models, kinds of vectorizer or helpful steps a stage works on."""


class Climb:
    def __init__(
        self,
        assessor: Assessor,
        baseline: Candidate,
        offers: dict[str, StepOffer],
        budget: Budget,
        start: float,
        keeps_model: bool,
    ) -> None:
        self._keeps_model = keeps_model
        self._assessor = assessor
        self._baseline = baseline
        self._offers = offers
        self._budget = budget
        self._start = start
        self._tried: dict[str, Candidate] = {}
        """In the order in which they were proposed, which does not depend on their speed."""
        self._assessments: dict[str, Assessment] = {}
        self._extended = baseline
        """The candidate that steps were last added to, one at a time."""
        self._is_exploring = True
        self._was_cut = False
        self._reported = 0.0

    def run(self) -> SearchReport:
        stages: list[Callable[[], Iterable[Candidate]]] = [
            self._vectorizer_settings,
            self._model_settings,
            self._unions,
            self._other_models,
            self._more_steps,
            self._helpful_steps,
            self._other_vectorizers,
        ]
        self._try(self._opening())
        before = -math.inf
        while self._top_score > before + self._margin and self._has_room():
            before = self._top_score
            for stage in stages:
                if self._top_score < 1:
                    self._try(stage())
        self._simplify()
        return self._report("budget" if self._was_cut else "finished")

    def _simplify(self) -> None:
        """Tries the winner without each of its choices, and again if that gives a new winner."""
        self._is_exploring, simplest = False, None
        while simplest is not self._winner:
            # The winner's choices must be weighed in any case, so the first pass has no deadline.
            is_first, simplest = simplest is None, self._winner
            self._try(
                (other for _, other in simplest.undone(self._baseline, self._keeps_model)),
                in_full=is_first,
            )

    # What has been found.

    def _score(self, candidate: Candidate) -> float:
        assessment = self._assessments.get(candidate.text)
        return -math.inf if assessment is None or assessment.score is None else assessment.score

    @property
    def _ranked(self) -> list[Candidate]:
        scored = [each for each in self._tried.values() if self._score(each) > -math.inf]
        return sorted(scored, key=lambda each: (-self._score(each), each.size))

    @property
    def _top(self) -> Candidate:
        return self._ranked[0]

    @property
    def _top_score(self) -> float:
        return self._score(self._top)

    @property
    def _margin(self) -> float:
        score = self._top_score
        return EQUAL * math.sqrt(score * (1 - score) / self._assessor.part.validated)

    @property
    def _winner(self) -> Candidate:
        """The simplest of those that equal the best. Of equally simple ones, the baseline."""
        least = self._top_score - self._margin
        equals = [each for each in self._ranked if self._score(each) >= least]
        return min(equals, key=lambda each: (each.size, each is not self._baseline))

    def _best_of_each_model(self, count: int) -> list[Candidate]:
        best: dict[str, Candidate] = {}
        for candidate in self._ranked:
            best.setdefault(candidate.model.name, candidate)
        return list(best.values())[:count]

    def _report(self, ending: Ending) -> SearchReport:
        trials = {
            text: SearchTrial(text, assessment.score, assessment.problem)
            for text in self._tried
            if (assessment := self._assessments.get(text))
        }
        winner = self._winner
        failed = {text for text, trial in trials.items() if trial.score is None}
        choices = tuple(
            (name, "" if other.text in failed else other.text)
            for name, other in winner.undone(self._baseline, self._keeps_model)
        )
        method = self._assessor.part.method
        return SearchReport(trials[winner.text], choices, (*trials.values(),), method, ending)

    # The stages.

    def _starts(self, *phases: str, early_only: bool = False) -> list[ChosenStep]:
        return [
            offer.start
            for offer in self._offers.values()
            if offer.start.phase in phases and (offer.is_early or not early_only)
        ]

    def _opening(self) -> Iterator[Candidate]:
        """A vectorizer is only as good as its model, so the early ones are tried in every pair."""
        yield self._baseline
        # What differs most from the baseline comes first, in case time is short.
        usual = {step.name for step in self._baseline.steps}
        vectorizers = self._starts("vectorizer", early_only=True)
        models = self._starts("model", early_only=True) or [self._baseline.model]
        for vectorizer in sorted(vectorizers, key=lambda step: step.name in usual):
            for model in sorted(models, key=lambda step: step.name in usual):
                yield self._baseline.having(vectorizer).having(model)

    def _changed(self, candidate: Candidate, step: ChosenStep) -> Iterator[Candidate]:
        if offer := self._offers.get(step.name):
            for setting in (*offer.changes, *offer.start.settings):
                yield candidate.swapped(step, step.with_setting(setting))
            for setting in step.optional_settings:
                yield candidate.swapped(step, step.without_setting(setting))

    def _vectorizer_settings(self) -> Iterator[Candidate]:
        for candidate in self._best_of_each_model(2):
            for step in candidate.vectorizers:
                yield from self._changed(candidate, step)

    def _model_settings(self) -> Iterator[Candidate]:
        for candidate in self._best_of_each_model(RIVALS):
            yield from self._changed(candidate, candidate.model)

    def _unions(self) -> Iterator[Candidate]:
        """The best vectorizer beside the best of each other kind, such as words and characters."""
        best: dict[tuple[str, str], ChosenStep] = {}
        for candidate in self._ranked:
            for step in candidate.vectorizers:
                best.setdefault((step.name, str(step.options.get("analyzer"))), step)
        top = self._top
        if len(top.vectorizers) == 1:
            own, *others = best.values()
            for other in sorted(others, key=lambda step: step.name != own.name)[:RIVALS]:
                yield top.swapped(own, *sorted([own, other], key=lambda step: len(str(step))))

    def _other_models(self) -> Iterator[Candidate]:
        top = self._top
        tuned = [candidate.model for candidate in self._best_of_each_model(RIVALS)]
        for model in (*tuned, *self._starts("model")):
            yield top.having(model)

    def _with_more_steps(self, base: Candidate) -> Iterator[tuple[ChosenStep, Candidate]]:
        starts = self._starts("text step", "tokenizer", "word step", "matrix step")
        changed = [
            start.with_setting(setting)
            for start in starts
            for setting in self._offers[start.name].changes
        ]
        return ((step, base.having(step)) for step in (*starts, *changed))

    def _more_steps(self) -> Iterator[Candidate]:
        self._extended = self._top
        yield from (candidate for _, candidate in self._with_more_steps(self._extended))
        yield from (
            candidate for _, candidate in self._extended.undone(self._baseline, self._keeps_model)
        )

    def _helpful_steps(self) -> Iterator[Candidate]:
        """The steps that helped alone in the stage before, now together."""
        together = self._extended
        least = self._score(together)
        found = sorted(self._with_more_steps(together), key=lambda pair: -self._score(pair[1]))
        for step, candidate in found[:RIVALS]:
            if self._score(candidate) > least:
                together = together.having(step)
                yield together

    def _other_vectorizers(self) -> Iterator[Candidate]:
        top = self._top
        for vectorizer in self._starts("vectorizer"):
            yield top.having(vectorizer)
            # Not every model can read every matrix, and the baseline's is the safest.
            yield top.having(vectorizer).having(self._baseline.model)

    # The budget.

    def _seconds_of(self, candidate: Candidate) -> float:
        return self._assessments[candidate.text].seconds

    def _deadline(self) -> float:
        """The baseline is always scored. Time is kept back to weigh the choices, and to test."""
        if self._budget.candidates is not None or self._baseline.text not in self._assessments:
            return math.inf
        winner, part = self._winner, self._assessor.part
        # The winner's own time is no guide: it may have reused another candidate's counts.
        slowest = max(map(self._seconds_of, [winner, *self._ranked[:LEADERS]]))
        needed = OVERHEAD + (slowest + self._seconds_of(self._baseline)) * part.test_cost
        if self._is_exploring:
            needed += slowest * math.ceil(winner.size / self._assessor.size)
        seconds = self._budget.seconds
        return self._start + seconds - min(needed, MOST_KEPT_BACK * seconds)

    def _patience(self) -> float:
        if self._baseline.text not in self._assessments:
            return math.inf
        baseline = self._seconds_of(self._baseline)
        if self._budget.candidates is not None:
            return patience(baseline)
        return max(SLOWEST_SHARE * self._budget.seconds, 3 * baseline)

    def _places_left(self) -> int | None:
        """A few of a number of candidates are kept back, to try the winner without each choice."""
        if (most := self._budget.candidates) is None:
            return None
        kept_back = (
            min(self._winner.size, most // 4) if self._assessments and self._is_exploring else 0
        )
        return max(0, most - kept_back - len(self._assessments))

    def _has_room(self) -> bool:
        has_room = self._places_left() != 0 and time.monotonic() < self._deadline()
        self._was_cut |= not has_room and self._top_score < 1
        return has_room

    def _is_hopeless(self, candidate: Candidate) -> bool:
        """Whether it has a step that has only ever hung or crashed."""
        lost = [self._tried[text] for text, each in self._assessments.items() if each.was_lost]
        suspects = {step.name for each in lost for step in each.steps}
        if suspects:
            suspects -= {step.name for each in self._ranked for step in each.steps}
        return any(step.name in suspects for step in candidate.steps)

    def _try(self, candidates: Iterable[Candidate], in_full: bool = False) -> None:
        new: dict[str, Candidate] = {}
        for candidate in candidates:
            if candidate.text not in self._assessments and not self._is_hopeless(candidate):
                new.setdefault(candidate.text, candidate)
        chosen = list(new.values())[: self._places_left()]
        self._tried |= {candidate.text: candidate for candidate in chosen}
        # Leaving out more in mid-stage depends on timing, so a repeatable search does not.
        is_timed = self._budget.candidates is None
        deadline = (lambda: math.inf) if in_full else self._deadline
        found = self._assessor.assess(
            chosen, self._patience, deadline, lambda c: is_timed and self._is_hopeless(c)
        )
        for ended in found:
            for candidate, assessment in ended:
                if candidate is self._baseline and assessment.score is None:
                    raise TutorError(f"The baseline cannot be scored: {assessment.problem}")
                self._assessments[candidate.text] = assessment
            self._show()
        missed = (each for text, each in new.items() if text not in self._assessments)
        self._was_cut |= not all(map(self._is_hopeless, missed))

    def _show(self) -> None:
        now = time.monotonic()
        if self._baseline.text not in self._assessments or now - self._reported < 0.2:
            return
        self._reported = now
        done, total = len(self._assessments), self._budget.candidates
        if total is None:
            done, total = int(now - self._start), math.ceil(self._budget.seconds)
        channel.send(Progress("Searching", min(done, total), total, self._report("running")))
