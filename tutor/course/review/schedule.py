"""When each concept should be met again. It is worked out from the records, and never stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from fsrs import Card, Rating, Scheduler
from msgspec import Struct

from tutor.course.progress.history import (
    CONFIDENT,
    first_tries,
    held,
    is_confident_tie,
    predictions,
    reveals,
    surprise,
)
from tutor.course.progress.practice import efforts
from tutor.course.progress.records import Record, Revealed

Mastery = Literal["shaky", "learning", "firm", "mastered"]
FIRM_DAYS, MASTERED_DAYS = 7, 21
NIGHT = timedelta(hours=4)
"""A day ends at four in the morning, so that an evening's study is not due again at midnight."""

# Without steps of minutes: a surprise is worth meeting again after a night, and not before.
_SCHEDULER = Scheduler(
    learning_steps=(), relearning_steps=(), maximum_interval=365, enable_fuzzing=False
)


class Standing(Struct, frozen=True, kw_only=True):
    """How well the learner knows one concept."""

    concept: str
    mastery: Mastery
    held: int
    predictions: int
    surprise: int
    """The weight of the surest miss that no later day has made good, or 0."""
    confident_tie: bool = False
    """Whether its latest day had a confident bet on a tie."""
    recall: float
    """The chance of being right today, as FSRS has it."""
    interval: int
    """The days from its latest meeting to its next."""
    due_in: int
    """Days from today. It is due at 0 or less."""

    @property
    def due(self) -> bool:
        return self.due_in <= 0

    @property
    def confident_error(self) -> bool:
        return self.surprise >= CONFIDENT


def standings(records: Sequence[Record], now: float) -> list[Standing]:
    """Every concept met: the due ones first, then by surprise, then the least remembered."""
    today, first = _day(now), {reveal.id for reveal in first_tries(records)}
    days: defaultdict[str, dict[date, list[Revealed]]] = defaultdict(dict)
    latest: dict[str, date] = {}
    for reveal in reveals(records):
        # Whatever the clock said, no reveal is from the future, or from before an earlier attempt.
        day = max(min(_day(reveal.at), today), latest.get(reveal.lesson, date.min))
        latest[reveal.lesson] = day
        # Being right in a replay may be mere memory of the answer. Being wrong there still tells.
        if reveal.concept and (reveal.id in first or surprise(reveal) or is_confident_tie(reveal)):
            days[reveal.concept].setdefault(day, []).append(reveal)
    written = _exercise_ratings(records, today)
    found = [_standing(name, days[name], written[name], today) for name in {**days, **written}]
    return sorted(found, key=lambda s: (not s.due, -s.surprise, s.recall, s.due_in))


def _exercise_ratings(
    records: Sequence[Record], today: date
) -> defaultdict[str, dict[date, Rating]]:
    """By concept and day: how each exercise ended, in a skip or in its first pass."""
    found: defaultdict[str, dict[date, Rating]] = defaultdict(dict)
    for effort in efforts(records).values():
        if effort.last and effort.last.concept and effort.status in ("passed", "skipped"):
            rating = Rating.Good if effort.is_unaided else Rating.Hard
            if effort.status == "skipped":
                rating = Rating.Again
            days, day = found[effort.last.concept], min(_day(effort.last.at), today)
            days[day] = min(rating, days.get(day, rating))
    return found


def _standing(
    concept: str, days: dict[date, list[Revealed]], written: dict[date, Rating], today: date
) -> Standing:
    card, open_surprise, rating = Card(card_id=0), 0, Rating.Again
    last, confident_tie = today, False
    for day in sorted({*days, *written}):
        met = days.get(day, [])
        if not met and (open_surprise or confident_tie):
            continue  # Only a prediction makes up for a prediction that missed.
        ratings = [*map(_rating, met)]
        if day in written:
            ratings.append(written[day])
        # A day counts once, at its worst, so that cramming does not pass for memory.
        rating = min(ratings)
        card, _ = _SCHEDULER.review_card(card, rating, _moment(day))
        open_surprise = max([open_surprise, *map(surprise, met)]) if rating == Rating.Again else 0
        last, confident_tie = day, any(map(is_confident_tie, met))
    # FSRS would let a lapse in a long-known concept wait for days.
    is_urgent = open_surprise >= CONFIDENT or confident_tie
    interval = 1 if is_urgent else (card.due.date() - last).days
    made = predictions(reveal for met in days.values() for reveal in met)
    return Standing(
        concept=concept,
        mastery="shaky" if rating == Rating.Again else _mastery(interval),
        held=sum(map(held, made)),
        predictions=len(made),
        surprise=open_surprise,
        confident_tie=confident_tie,
        recall=_SCHEDULER.get_card_retrievability(card, _moment(today)),
        interval=interval,
        due_in=interval - (today - last).days,
    )


def _rating(reveal: Revealed) -> Rating:
    if reveal.mark in ("wrong", "skipped") or is_confident_tie(reveal):
        return Rating.Again
    if reveal.mark == "fair" or surprise(reveal) or reveal.hints or reveal.confidence == "guess":
        return Rating.Hard
    return Rating.Easy if reveal.confidence == "certain" else Rating.Good


def _mastery(interval: int) -> Mastery:
    if interval < FIRM_DAYS:
        return "learning"
    return "firm" if interval < MASTERED_DAYS else "mastered"


def _day(at: float) -> date:
    return (datetime.fromtimestamp(at) - NIGHT).date()


def _moment(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
