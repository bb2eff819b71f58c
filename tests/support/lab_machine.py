"""A lab machine in small: an install for everyone, an unprivileged user, and a real sshd."""

import compileall
import os
import pwd
import shutil
import socket
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.processes import until
from tutor.cli.checkup.access import closed_to_others

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
OURS = ("tutor", "tutor_plugins", "tutor_lessons")


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, **options)


def install_for_everyone(folder):
    """This environment again, hard-linked as uv does it, on a Python that any user can run."""
    name = "python{}.{}".format(*sys.version_info)
    pythons = [Path(sys.executable).resolve(), Path("/usr/bin", name), Path("/usr/local/bin", name)]
    python = next((each for each in pythons if each.exists() and not closed_to_others(each)), None)
    if python is None:
        pytest.skip(f"there is no {name} that another user can run")
    run(python, "-m", "venv", "--without-pip", folder)
    packages = folder / "lib" / name / "site-packages"
    others = shutil.ignore_patterns("__editable__*", *OURS)
    shutil.copytree(
        sysconfig.get_path("purelib"),
        packages,
        ignore=others,
        copy_function=_link,
        dirs_exist_ok=True,
    )
    for package in OURS:
        source = Path(find_spec(package).origin).parent
        shutil.copytree(source, packages / package, ignore=shutil.ignore_patterns("__pycache__"))
        compileall.compile_dir(packages / package, quiet=1)
    return [folder / "bin" / "python", "-P", "-m", "tutor"]


def _link(source, target):
    try:
        os.link(source, target)
    except OSError:  # Another file system.
        shutil.copy2(source, target)


@contextmanager
def unprivileged_user(home, suffix=""):
    """A new account if we are root, and otherwise our own."""
    home.mkdir(mode=0o700)
    if os.geteuid():
        yield pwd.getpwuid(os.geteuid())
        return
    name = f"tutor-test-{os.getpid()}{suffix}"
    # The password * matches nothing, but unlike the default it does not lock the account.
    run("/usr/sbin/useradd", "-M", "-l", "-d", home, "-s", "/bin/sh", "-p", "*", name)
    try:
        user = pwd.getpwnam(name)
        os.chown(home, user.pw_uid, user.pw_gid)
        yield user
    finally:
        run("/usr/sbin/userdel", "--force", name)


@contextmanager
def sshd(folder, user):
    """Serves 127.0.0.1 alone, for this user and a new key. Gives the ssh command that logs in."""
    folder.mkdir()
    for key in ("host", "learner"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAllowUsers {user.pw_name}\n"
        f"AuthorizedKeysFile {folder}/learner.pub\nAuthenticationMethods publickey\n"
        "StrictModes no\nUsePAM no\nPidFile none\nDisableForwarding yes\n"
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    log = folder / "log"
    with subprocess.Popen([SSHD, "-D", "-f", folder / "config", "-E", log]) as server:
        try:
            until(lambda: server.poll() or (log.exists() and "listening" in log.read_text()))
            assert server.poll() is None, log.read_text()
            options = ["BatchMode=yes", "IdentityAgent=none", f"UserKnownHostsFile={folder}/known"]
            yield (
                server,
                [
                    *("ssh", "-F", "none", "-i", f"{folder}/learner", "-p", str(port)),
                    *(f"-o{option}" for option in options),
                    *("-tt", f"{user.pw_name}@127.0.0.1"),
                ],
            )
        finally:
            server.terminate()
