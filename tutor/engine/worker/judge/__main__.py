"""The judge's life: keep the libraries loaded, and fork a child for each check."""

import os
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection

import msgspec

from tutor.engine.machine import memory
from tutor.engine.model.exercises import Examine, Preload, Unjudged
from tutor.engine.worker.judge.libraries import preload
from tutor.engine.worker.judge.supervising import adopt_orphans, supervise
from tutor.settings import settings

_IDLE_FACTOR = 10
"""The judge stays this many times as long as a worker: a learner writes for minutes at a time."""


def _is_wanted(client: Connection) -> bool:
    """Waits for a request. False after too long, or when others need the memory."""
    until = time.monotonic() + _IDLE_FACTOR * max(settings().idle_seconds, 1)
    while not client.poll(5):
        if time.monotonic() > until or memory.is_scarce():
            return False
    return True


def main() -> None:
    client = Connection(int(sys.argv[1]))
    os.nice(5)
    adopt_orphans()
    decode = msgspec.json.Decoder(Examine | Preload).decode
    with suppress(EOFError, ConnectionError):
        while _is_wanted(client):
            # An empty message cancels a check. This one came when the check had already ended.
            if not (message := client.recv_bytes()):
                continue
            request = decode(message)
            if isinstance(request, Preload):
                preload(request.codes)
                client.send_bytes(msgspec.json.encode(Unjudged()))
            else:
                preload([request.code, *request.rubric.codes])
                client.send_bytes(msgspec.json.encode(supervise(request, client)))
    os._exit(0)


main()
