"""What a lesson needs to have installed: its plugins, and the datasets and models of its parts."""

from itertools import groupby

from tutor.course.format.lesson import Block, Exercise, Lesson, LessonHeader, Part, Passage
from tutor.engine.locate import locate
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.records import Data
from tutor.engine.pretrained import commands_for
from tutor.errors import TutorError


def missing_plugins(header: LessonHeader, manifest: Manifest) -> str:
    """What to install or fix before the lesson can be played, or nothing."""
    installed = {entry.name for entry in manifest.registered}
    broken = {each.name: each.message for each in manifest.problems if each.kind != "prints"}
    return " ".join(
        f"This lesson needs the plugin '{name}'. "
        + broken.get(name, f"Install it with: {how}{manifest.load_failures()}")
        for name, how in header.requires.items()
        if name not in installed
    )


def is_available(part: Part | None, manifest: Manifest) -> bool:
    if part is None:
        return True
    if commands_for(part.downloads):
        return False
    try:
        return not part.needs or bool(locate(Data(part.needs), manifest))
    except TutorError:
        return False


def playable_blocks(lesson: Lesson, manifest: Manifest) -> list[Block]:
    """The blocks, with one passage in place of each part that cannot be played."""
    if problem := missing_plugins(lesson, manifest):
        error = TutorError(problem)
        error.problems = tuple(
            each.message
            for each in manifest.problems
            if each.kind == "broken" or (each.kind == "clash" and each.name in lesson.requires)
        )
        raise error
    blocks: list[Block] = []
    for part, group in groupby(lesson.blocks, lambda block: block.part):
        if part is None or is_available(part, manifest):
            blocks += group
        else:
            blocks.append(stand_in(next(group), part))
    return blocks


def with_exercises(lesson: Lesson, manifest: Manifest) -> list[Block | Exercise]:
    """The playable blocks, with each exercise in its place among them."""
    places = {block.id: place for place, block in enumerate(lesson.blocks)}

    def place(item: Block | Exercise) -> int:
        return item.after if isinstance(item, Exercise) else places[item.id]

    exercises = [each for each in lesson.exercises if is_available(each.part, manifest)]
    # The sort is stable, so an exercise stays ahead of the block that has its place.
    return sorted([*exercises, *playable_blocks(lesson, manifest)], key=place)


def stand_in(block: Block, part: Part) -> Passage:
    """What is shown in the block's place when its part cannot be played."""
    text = part.missing
    if commands := commands_for(part.downloads):
        lines = "\n".join(commands)
        text += f"\n\nRun this in a terminal, and then come back to this page:\n\n```\n{lines}\n```"
    return Passage(id=block.id, text=text, source=block.source)
