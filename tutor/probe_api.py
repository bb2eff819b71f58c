"""What a plugin registers to add a measurement or a picture."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tutor.probe_terms import ProbeNeeds, Unit


@dataclass(frozen=True)
class Probe:
    """A function that measures an experiment, or draws a picture of it.

    Its first parameter is `arm`, an `ArmView`, or else `run`, a `RunView`. The others are its
    arguments. Its return annotation is `Value` or one of the figures.

    `needs` is the most that it asks for. A lesson shows the model and the split only if they count.

    nothing: only the documents and their tokens.
    features: the matrix of the whole data.
    model: one model, fitted on all the data.
    splits: the splits, or a model for each of them.

    `seed=False` promises that, on the same documents, the answer is the same for every seed.
    `unit` tells a question how to read a typed number: a `count`, a `fraction` from 0 to 1, or a
    `percent`. `like` is an argument that names another probe, whose `needs` and `seed` then hold.

    `example_options` must hold every argument that has no default. The worked example and the
    conformance kit use them, with `example_pipeline` on `example_data`.

    `usual` is the code that gives the value, for the snippet of a question that asks for it: any
    statements, and then an expression, with each argument in braces. A string is tried first, and
    left out if it gives another answer or would be slow to try. A function is given an arm and the
    probe's arguments. It returns code that is right for them, or None, and is not tried.
    """

    function: Callable[..., Any]
    needs: ProbeNeeds
    seed: bool = True
    unit: Unit = ""
    like: str = ""
    example_options: Mapping[str, object] = field(default_factory=dict)
    example_pipeline: str = "lowercase | count"
    example_data: str = "pros_cons"
    usual: str | Callable[..., str | None] = ""
