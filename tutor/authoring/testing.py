"""The conformance kit, for a plugin's own tests."""

import os

from tutor.authoring.check import LessonChecker, Report
from tutor.authoring.targets import Targets, plugin_path
from tutor.course.judging.examiner import Examiner
from tutor.engine.client.scheduler import Engine


def check_plugin(target: str | os.PathLike[str]) -> list[Report]:
    """Does what `text-tutor check TARGET` does, and fails an assertion that lists every flaw.

    The target is an installed plugin's name, a Python file or a package's folder.
    """
    __tracebackhide__ = True
    name = os.fspath(target)
    with (
        Engine(plugins=[*filter(None, [plugin_path(name)])]) as engine,
        Examiner(engine) as examiner,
    ):
        targets = Targets(engine, LessonChecker(engine, examiner=examiner)).named(name)
        reports = [target.check(lambda _: None) for target in targets]
    if flaws := [str(flaw) for report in reports for flaw in report.flaws]:
        raise AssertionError("\n".join(flaws))
    return reports
