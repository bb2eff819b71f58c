"""Heavy work takes turns across the machine: first come, first served, and background work last.

The queue is a courtesy. Whatever is wrong with it, the work is done in the end.
"""

import os
import time
from collections import Counter
from collections.abc import Sequence

from tutor.engine.machine import memory
from tutor.engine.machine.tickets import QueuePlace, State, Ticket, others
from tutor.settings import settings

KEEP_SECONDS = 6
"""For this long a turn also covers the next jobs, since a new worker is costly to start."""
_USUAL_JOB = 1_500_000_000
_MOMENT = 0.5


def turn_count() -> int:
    """How many may compute at once. Two even on one core, for a learner with two terminals."""
    cores = max(2, os.cpu_count() or 1)
    return settings().turns or max(1, min(cores, memory.installed() // _USUAL_JOB))


def should_give_way() -> bool:
    """Whether an idle worker's memory is wanted by someone else."""
    # Even one who finds a turn free is listed as waiting for a moment.
    lately = time.monotonic() - _MOMENT
    waiting = any(each.state != State.RUNNING and each.since < lately for each in others())
    return waiting or memory.is_scarce()


def ahead_of(mine: QueuePlace, places: Sequence[QueuePlace], turns: int) -> list[QueuePlace]:
    """Those who are served before this place. One other user can never block all the turns."""
    counted: Counter[int] = Counter()
    ahead = []
    for place in places:
        counted[place.user] += 1
        if place < mine and (place.user == mine.user or counted[place.user] < max(2, turns)):
            ahead.append(place)
    return ahead


class MachineQueue:
    """The queue as one engine sees it. The engine holds at most one ticket in it."""

    def __init__(self) -> None:
        self._ticket: Ticket | None = None
        self._nearest = (0, 0.0)
        """The fewest that have been waiting ahead, and since when."""

    def ask(self, urgent: bool) -> int:
        """Joins the queue or stays in it. Gives how many are ahead, or 0 once the turn has come."""
        try:
            return self._ask(State.WAITING if urgent else State.BACKGROUND)
        except OSError:
            self.leave()
            return 0

    def leave(self) -> None:
        ticket, self._ticket = self._ticket, None
        if ticket:
            ticket.close()

    def _ask(self, state: State) -> int:
        ticket = self._ticket = self._ticket or Ticket(state)
        if ticket.place.state == State.RUNNING and _age(ticket.place.since) < KEEP_SECONDS:
            return 0
        if ticket.place.state != state:
            ticket.move(state)
        mine, turns = ticket.place, turn_count()
        ahead = ahead_of(mine, others(), turns)
        stuck = state == State.WAITING and self._is_stuck(mine, ahead)
        if len(ahead) >= turns and not stuck:
            return len(ahead)
        # Two may find the same turn free. Each says so before it looks again, so one will notice.
        ticket.move(State.RUNNING)
        running = [each for each in others() if each.state == State.RUNNING]
        if len(ahead := ahead_of(mine, running, turns)) >= turns and not stuck:
            ticket.move(mine.state, mine.since)
            return len(ahead)
        return 0

    def _is_stuck(self, mine: QueuePlace, ahead: Sequence[QueuePlace]) -> bool:
        """Whether the line has stood still too long. Those behind allow more, to go one by one."""
        waiting = sum(each.state != State.RUNNING for each in ahead)
        fewest, since = self._nearest
        if waiting < fewest or since < mine.since:
            fewest, since = self._nearest = waiting, time.monotonic()
        return _age(since) > settings().wait_seconds * (1 + fewest)


def _age(moment: float) -> float:
    return time.monotonic() - moment
