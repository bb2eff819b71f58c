"""Builds an experiment from the terse fields of a header's defaults or of a block."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tutor.course.format.source import FieldError, convert, refuse_unknown
from tutor.engine.model.experiment import PLAIN_FIELDS
from tutor.engine.model.records import Arm, Data, Experiment

LETTERS = tuple("abcdefgh")
EXPERIMENT_FIELDS = ("data", "test_data", "texts", "labels", "sample", *LETTERS, *PLAIN_FIELDS)


class Scope(Struct, frozen=True):
    """What a name for data can mean in one lesson."""

    folder: Path
    corpora: dict[str, Data] = {}

    def data(self, value: object, field: str) -> Data:
        fields = {"name": value} if isinstance(value, str) else convert(value, dict, field)
        refuse_unknown(fields, Data.__struct_fields__, f"in {field}")
        data = convert(fields, Data, field)
        if data.name in self.corpora:
            own = {name: getattr(data, name) for name in fields if name != "name"}
            return replace(self.corpora[data.name], **own)
        if ("." in data.name or "/" in data.name) and "$" not in data.name:
            return replace(data, name=str((self.folder / data.name).absolute()))
        return data

    def changes(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Changes for `vary`, with the lesson's own names for data spelt out."""

        def resolve(key: str, value: Any) -> Any:
            if key in ("data", "test_data"):
                data = self.data(value, key)
                return data.name if data == Data(data.name) else msgspec.to_builtins(data)
            # TOML has no tuples, and a list as an option would be a grid.
            return tuple(value) if isinstance(value, list) else value

        return {key: resolve(key, value) for key, value in changes.items()}

    def experiment(self, base: Experiment, fields: Mapping[str, Any]) -> Experiment:
        """`base` with the experiment fields that are among `fields`."""
        data, test_data = base.data, base.test_data
        if "texts" in fields and "data" in fields:
            raise FieldError("Give either `data` or `texts`.", "texts")
        if "data" in fields:
            data = self.data(fields["data"], "data")
        written = {key: fields[key] for key in ("texts", "labels", "sample") if key in fields}
        kept = {} if "texts" in fields else msgspec.to_builtins(data)
        data = convert(kept | written, Data)
        if "test_data" in fields:
            value = fields["test_data"]
            test_data = None if value is False else self.data(value, "test_data")
        settings = {name: fields.get(name, getattr(base, name)) for name in PLAIN_FIELDS}
        experiment = convert({"data": {}, **settings}, Experiment)
        return replace(experiment, data=data, test_data=test_data, arms=self._arms(base, fields))

    def _arms(self, base: Experiment, fields: Mapping[str, Any]) -> tuple[Arm, ...]:
        arms = dict(zip(LETTERS, base.arms, strict=False))
        for letter in LETTERS:
            value = fields.get(letter)
            if value is False:
                arms.pop(letter, None)
            elif isinstance(value, str):
                arms[letter] = Arm(value)
            elif value is not None:
                refuse_unknown(convert(value, dict, letter), Arm.__struct_fields__, "in an arm")
                arm = convert(value, Arm, letter)
                arms[letter] = replace(arm, changes=self.changes(arm.changes))
        for letter in LETTERS[: len(arms)]:
            if letter not in arms:
                raise FieldError(f"There is an arm {max(arms)}, but no arm {letter}.", max(arms))
        return tuple(arms[letter] for letter in sorted(arms))
