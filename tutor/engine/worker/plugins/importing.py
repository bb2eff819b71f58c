"""Prints how long a plugin takes to load in a new process, after any other modules named."""

import os
import sys
from importlib import import_module

from tutor.engine.worker.plugins import host
from tutor.engine.worker.plugins.origins import import_from
from tutor.engine.worker.runtime.stopwatch import own_seconds

if __name__ == "__main__":
    source, roots, *libraries = sys.argv[1:]
    import_from([*filter(None, roots.split(os.pathsep))])
    for library in libraries:
        import_module(library)
    start = own_seconds()
    host.registered(source)
    print(f"\n{own_seconds() - start}")
