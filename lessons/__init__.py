"""The built-in course."""

from pathlib import Path

from tutor import LessonPack, hookimpl


@hookimpl
def register_lessons() -> list[LessonPack]:
    return [LessonPack("course", Path(__file__).parent)]
