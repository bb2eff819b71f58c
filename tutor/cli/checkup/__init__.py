"""What `text-tutor doctor` looks at. Each examination yields findings, and changes nothing."""

from typing import Literal

from msgspec import Struct

Status = Literal["ok", "warning", "problem"]


class Finding(Struct, frozen=True):
    name: str
    detail: str
    status: Status = "ok"
    fix: str = ""
    """What to do, unless all is well."""
