"""A plugin for text-tutor, which loads every public module of this package."""

from pathlib import Path

from tutor import LessonPack, hookimpl


@hookimpl
def register_lessons() -> list[LessonPack]:
    return [LessonPack("old_package_lessons", Path(__file__).parent / "lessons")]
