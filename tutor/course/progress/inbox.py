"""The site's folder of submissions, and the permissions that keep each one private.

Anyone may add a file to the folder, but only its owner, the teacher, may list it. Each file has a
long random name, so a classmate can neither find it nor take its name first. The folder is sticky,
so a classmate who did know the name could not replace or remove the file. It also gives each file
its own group, through which a teacher who is not root can read a file that is closed to others.
"""

import grp
import os
import pwd
import stat
from pathlib import Path

from tutor.errors import TutorError
from tutor.settings import site_dir

FOLDER_MODE = 0o3733
FILE_MODE = 0o640
LARGEST_MB = 10
"""The size limit of one submission. The whole course takes under 1 MB."""


def inbox_of(site: Path) -> Path:
    return site / "submissions"


def site_inbox() -> Path:
    site = site_dir()
    if site is None:
        raise TutorError(
            "No site is set, so there is no class.",
            "Ask your teacher for the site's folder, and put it in the variable TEXT_TUTOR_SITE.",
        )
    return inbox_of(site)


def takes_submissions() -> bool:
    site = site_dir()
    return site is not None and os.path.lexists(inbox_of(site))


def is_inbox(folder: str | Path) -> bool:
    """Whether the folder was made to take submissions. This holds for another site's too."""
    marks = stat.S_ISVTX | stat.S_ISGID | stat.S_IWOTH
    return os.stat(folder).st_mode & marks == marks  # noqa: PTH116


def inbox_fault(folder: Path) -> str:
    """Why a submission would not be private there, or would not reach the teacher. Or nothing."""
    try:
        status, above = folder.lstat(), folder.parent.stat()
    except FileNotFoundError:
        return f"There is no folder {folder}."
    except PermissionError:
        return f"A folder above {folder} is closed to you."
    if not stat.S_ISDIR(status.st_mode):
        return f"{folder} is not an ordinary folder."
    if above.st_mode & stat.S_IWOTH or above.st_uid not in (0, status.st_uid):
        return f"Someone other than its owner could replace {folder}."
    if (mode := stat.S_IMODE(status.st_mode)) != FOLDER_MODE:
        return f"{folder} has the mode {mode:o}, and needs {FOLDER_MODE:o}."
    if not _is_in_group(status.st_uid, status.st_gid):
        return f"The owner of {folder} is not in its group, and so could not read the files."
    return ""


def account_name(user: int) -> str:
    try:
        return pwd.getpwuid(user).pw_name
    except KeyError:
        return f"uid {user}"


def _is_in_group(user: int, group: int) -> bool:
    try:
        account = pwd.getpwuid(user)
        return user == 0 or group == account.pw_gid or account.pw_name in grp.getgrgid(group).gr_mem
    except KeyError:
        # Some network directories do not tell one user about another.
        return True
