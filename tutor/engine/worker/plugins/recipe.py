"""One point of an arm's grid: the steps that make the features, and the model."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from tutor.engine.digest import digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model, check_pipeline, grid_points, phase
from tutor.engine.model.syntax import format_pipeline, step_names
from tutor.engine.worker.plugins.steps import Bound, bind, keys
from tutor.errors import TutorError


@dataclass(frozen=True)
class Recipe:
    steps: tuple[Bound, ...]

    def __str__(self) -> str:
        return format_pipeline(bound.step for bound in self.steps)

    @property
    def key(self) -> str:
        return digest(keys(self.steps))

    @property
    def techniques(self) -> list[Bound]:
        return [step for step in self.steps if step.entry.kind == "technique"]

    @property
    def vectorizers(self) -> list[Bound]:
        """One, or the parts of a union."""
        found = [step for step in self.steps if phase(step.entry) == "vectorizer"]
        if not found:
            raise TutorError(
                f"The pipeline '{self}' has no vectorizer, so it makes no features. "
                "Add one after its text and word steps, as in: lowercase | count"
            )
        if self.techniques and all(step.shape == "columns" for step in found):
            raise TutorError(
                f"{found[0].name} reads numeric columns, so {self.techniques[0].name}, "
                "which works on text, has nothing to do. Remove it."
            )
        return found

    @property
    def vectorizer(self) -> Bound:
        """The only one. Code that can deal with a union asks each of the `parts` for its own."""
        if self.is_union:
            raise TutorError(
                f"This needs a pipeline with one vectorizer, and '{self}' joins several. "
                "Ask about one part at a time."
            )
        return self.vectorizers[0]

    @property
    def is_union(self) -> bool:
        return len(self.vectorizers) > 1

    @property
    def parts(self) -> dict[str, "Recipe"]:
        """Each vectorizer after the techniques that it reads, by the name that its columns get."""
        names = step_names([each.step for each in self.vectorizers])
        parts = {}
        for name, each in zip(names, self.vectorizers, strict=True):
            alone = replace(each, step=structs.replace(each.step, joined=False))
            before = [] if each.shape == "columns" else self.techniques
            parts[name] = Recipe((*before, alone))
        return parts

    @property
    def reads_text(self) -> bool:
        return any(step.shape != "columns" for step in self.vectorizers)

    @property
    def reads_columns(self) -> bool:
        return any(step.shape == "columns" for step in self.vectorizers)

    @property
    def matrix_steps(self) -> list[Bound]:
        return [step for step in self.steps if step.shape == "matrix"]


@dataclass(frozen=True)
class Point:
    params: dict[str, Any]
    recipe: Recipe
    model: Bound


def arm_points(pipeline_text: str, model_text: str, manifest: Manifest) -> list[Point]:
    pipeline = check_pipeline(pipeline_text, manifest)
    model = pipeline.model or check_model(model_text, manifest)
    points = []
    for params, steps in grid_points([*pipeline.steps, model]):
        *features, last = (bind(step, manifest) for step in steps)
        points.append(Point(params, Recipe(tuple(features)), last))
    return points
