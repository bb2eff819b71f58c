"""Sets up a site: its folders, their permissions, and the teacher's own setting."""

import json
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from tutor import files
from tutor.course.progress.inbox import FOLDER_MODE, account_name, inbox_of
from tutor.errors import TutorError
from tutor.settings import settings_files, site_dir

OPEN_MODE = 0o755


def set_up(site: Path) -> None:
    """Makes what is missing and repairs the folder of submissions. It removes nothing."""
    inbox = inbox_of(site)
    for folder in (site, inbox):
        if os.path.lexists(folder) and (owner := folder.lstat().st_uid) != os.geteuid():
            raise TutorError(
                f"{folder} belongs to {account_name(owner)}.",
                "Only the owner of a site can read its submissions, so run this as that account, "
                "or choose another folder.",
            )
    if inbox.is_symlink():
        raise TutorError(f"{inbox} is a link. Remove it, and run this again.")
    for folder in (*reversed(site.parents), site, site / "lessons", site / "datasets"):
        if folder.is_file():
            raise TutorError(f"{folder} is a file, and a site needs a folder there.")
        if not folder.is_dir():
            folder.mkdir()
            folder.chmod(OPEN_MODE)
    site.chmod(stat.S_IMODE(site.stat().st_mode) & ~stat.S_IWOTH)
    inbox.mkdir(mode=0o700, exist_ok=True)
    if inbox.stat().st_gid not in (os.getegid(), *os.getgroups()):
        os.chown(inbox, -1, os.getegid())
    inbox.chmod(FOLDER_MODE)


def write_playlist(site: Path, lessons: Sequence[str]) -> None:
    lines = [f"{lesson}\n".encode() for lesson in lessons]
    files.write(site / "playlist.txt", lines, replace=True, access="public")


def adopt(site: Path) -> Path | None:
    """Names the site in the user's own settings, unless one is named already. Gives that file."""
    if site_dir():
        return None
    path = settings_files()[-1]
    others = path.read_bytes() if path.exists() else b""
    if any(line.partition(b"=")[0].strip() == b"site" for line in others.splitlines()):
        return None
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, [setting_line(site).encode(), b"\n", others], replace=True)
    return path


def setting_line(site: Path) -> str:
    return f"site = {json.dumps(str(site), ensure_ascii=False)}"
