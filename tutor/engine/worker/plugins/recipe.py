"""One point of an arm's grid: the steps that make the features, and the model."""

from dataclasses import dataclass
from typing import Any

from tutor.engine.digest import digest
from tutor.engine.model.manifest import Manifest
from tutor.engine.model.pipeline import check_model, check_pipeline, grid_points, phase
from tutor.engine.model.syntax import format_pipeline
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
    def vectorizer(self) -> Bound:
        for step in self.steps:
            if phase(step.entry) == "vectorizer":
                if step.shape == "columns" and self.techniques:
                    raise TutorError(
                        f"{step.name} reads numeric columns, so {self.techniques[0].name}, "
                        "which works on text, has nothing to do. Remove it."
                    )
                return step
        raise TutorError(
            f"The pipeline '{self}' has no vectorizer, so it makes no features. "
            "Add one after its text and word steps, as in: lowercase | count"
        )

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
