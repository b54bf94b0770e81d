"""What a notebook may reach: Python and the package to read, and one folder to write in.

nono enforces that, with Landlock on Linux and Seatbelt on macOS. Landlock does not govern a file's
permissions, a local socket or another process's limits, so on Linux libseccomp filters those calls.
"""

import errno
import os
import site
import sys
import sysconfig
from pathlib import Path

from gnntext_course._util import Unavailable

PACKAGE = Path(__file__).resolve().parents[2]
_SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share /System/Library
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/self /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu""".split()  # noqa: SIM905
# These report success and do nothing, because ordinary code such as shutil.copy calls them.
# With no new session or group, all that a notebook starts stays in the group that is killed.
_IGNORED = """chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid
    setpriority ioprio_set""".split()  # noqa: SIM905
_DENIED = """socket io_uring_setup tkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo
    shmget shmat shmctl msgget msgctl semget semctl keyctl""".split()  # noqa: SIM905


def check() -> None:
    """Refuse a machine on which ``confine`` could not keep its promise."""
    try:
        import nono_py

        if not nono_py.is_supported():
            raise RuntimeError(nono_py.support_info().details)
        if sys.platform == "linux":
            import pyseccomp  # noqa: F401

            if not nono_py.detect_abi().has_truncate:
                raise RuntimeError("the kernel is older than 6.2")
    except (ImportError, RuntimeError, OSError) as error:
        raise Unavailable(
            f"Grading runs the students' code, and there is no sandbox here ({error}). It needs "
            "macOS or Linux 6.2, and: pip install nono-py pyseccomp. On Windows, grade in WSL or "
            "in a Linux container. --no-sandbox is for a machine that holds nothing else."
        ) from error


def readable() -> list[Path]:
    """Never a whole prefix, which can be the folder that holds the class and the solutions."""
    prefixes = {sys.prefix, sys.base_prefix}
    python = [Path(prefix, part) for prefix in prefixes for part in ("bin", "lib", "pyvenv.cfg")]
    python += map(Path, [sysconfig.get_path("stdlib"), *site.getsitepackages()])
    python += [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return [path.resolve() for path in [PACKAGE, *python, *map(Path, _SYSTEM)] if path.exists()]


def _filter_calls() -> None:
    import pyseccomp as seccomp

    rules, denied = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for name in _IGNORED:
        rules.add_rule(seccomp.ERRNO(0), name)
    for name in _DENIED:
        rules.add_rule(denied, name)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), 452)  # fchmodat2, which libseccomp may not name
    for name, itself in {"kill": os.getpid(), "tgkill": os.getpid(), "prlimit64": 0}.items():
        rules.add_rule(denied, name, seccomp.Arg(0, seccomp.NE, itself))
    rules.load()


def confine(folder: Path) -> None:
    """From here on, and for good, this process and its children reach nothing else."""
    import nono_py as nono

    rights = nono.CapabilitySet()
    for path in readable():
        allow = rights.allow_path if path.is_dir() else rights.allow_file
        allow(str(path), nono.AccessMode.READ)
    rights.allow_path(str(folder), nono.AccessMode.READ_WRITE)
    rights.allow_file(os.devnull, nono.AccessMode.READ_WRITE)
    rights.block_network()
    if sys.platform == "linux":
        _filter_calls()
        nono.apply_seccomp(rights)
    else:
        nono.apply(rights)
