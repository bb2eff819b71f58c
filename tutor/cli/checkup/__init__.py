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
    command: str = ""
    """A command to type, which follows `fix`."""

    def record(self) -> dict[str, str]:
        """As `doctor --json` gives it, with the command at the end of the fix."""
        fix = f"{self.fix} {self.command}" if self.command else self.fix
        return {"name": self.name, "detail": self.detail, "status": self.status, "fix": fix}
