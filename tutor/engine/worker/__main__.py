"""The worker's life: take requests from standard input until it closes."""

import gc
import os
import sys
from importlib import import_module
from select import select

import msgspec

from tutor.engine.model.manifest import Manifest
from tutor.engine.model.protocol import Compute, Describe, Described, Failed, Reply, Request
from tutor.engine.worker.runtime import channel, watch
from tutor.engine.worker.runtime.lifetime import die_with
from tutor.errors import ErrorFields, TutorError, explained
from tutor.safe import printable


def answer(request: Request, manifest: Manifest | None) -> Reply:
    try:
        if isinstance(request, Describe):
            from tutor.engine.worker.plugins.describe import describe

            return Described(describe(request))
        from tutor.engine.worker.compute import compute

        assert manifest
        return compute(request, manifest)
    except TutorError as error:
        return Failed(error.fields())
    except OSError as error:
        return Failed(ErrorFields(printable(str(explained(error)))))
    except MemoryError:
        return Failed(ErrorFields(channel.OUT_OF_MEMORY))
    except Exception as error:
        return Failed(
            ErrorFields(f"The tutor itself failed, which is a bug: {channel.explain(error)}")
        )


def _load_while_waiting() -> None:
    """An early worker starts while the plugins are being listed. It uses that time on imports.

    It leaves out scikit-learn itself, which `head_start` loads while a child reads the data.
    """
    for name in ("scipy.sparse", "scipy.linalg", "scipy.special", "scipy.optimize"):
        if select([sys.stdin], [], [], 0)[0]:
            return
        import_module(name)


def main() -> None:
    die_with(int(sys.argv[1]))
    os.nice(10)
    # Millions of small objects are made and few are cyclic, so collecting waits for a pause.
    gc.disable()
    watch.start()
    import_module("tutor.engine.worker.compute")
    if "early" in sys.argv[2:]:
        _load_while_waiting()
    decode, manifest = msgspec.json.Decoder(Request).decode, None
    for request in map(decode, channel.connect()):
        if isinstance(request, Compute) and request.manifest:
            manifest = request.manifest
        channel.send(answer(request, manifest))
        gc.collect(0)
    os._exit(0)


main()
