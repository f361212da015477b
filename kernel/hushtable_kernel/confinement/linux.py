"""Confinement on Linux, without root: Landlock for files, a seccomp allow list for the rest."""

import contextlib
import errno
import fcntl
import os
import resource
import signal
import socket
import termios
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Scope
from seccompy import ArgCmp, CmpOp

from hushtable_kernel.confinement import posix, program_files

_SYSTEM_FILES = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo", "/etc/ld.so.cache",
    "/etc/localtime", "/dev/urandom", "/proc/self", "/proc/cpuinfo", "/sys/devices/system/cpu",
)  # fmt: skip
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = (
    AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR
    | AccessFS.MAKE_SOCK | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
)  # fmt: skip
_FILE_RIGHTS = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE

# Sockets that exist by now keep working; none can be made, and no process either. Nor can a
# folder: they could be nested too deeply for the app to measure or clear.
_ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents64 getcwd rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync fadvise64 flock
    mmap munmap mremap mprotect madvise brk mbind membarrier
    futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    accept accept4 recvfrom recvmsg sendto getsockopt setsockopt getsockname getpeername shutdown
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_SAFE_FCNTL = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC)


def limit_resources(memory_bytes: int) -> None:
    posix.set_limits(memory_bytes, resource.RLIMIT_DATA, resource.RLIMIT_FSIZE)


def die_with_app(lifeline: int) -> None:
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)  # The usual SIGIO can be ignored.
    posix.signal_when_closed(lifeline)


def before_threads(scratch: Path) -> None:
    """Limit the files that can be reached. Before ABI 8, Landlock binds only its caller."""
    if not landlockpy.supported():
        return
    grants = dict.fromkeys([*_SYSTEM_FILES, *program_files()], _READ)
    grants |= {os.devnull: _FILE_RIGHTS, str(scratch): _READ | _WRITE}
    with landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for name, rights in grants.items():
            if (path := Path(name)).exists():
                usable = rights if path.is_dir() else rights & _FILE_RIGHTS
                rules.allow_path(path, usable & rules.handled_fs)
        rules.restrict()


def before_code(scratch: Path) -> None:
    if not seccompy.supported():
        return
    calls = seccompy.Filter(
        default=seccompy.Action.ERRNO | errno.EPERM, flags=seccompy.FilterFlag.TSYNC
    )
    for name in _ALLOWED_CALLS:
        with contextlib.suppress(ValueError):  # aarch64 lacks the older calls.
            calls.allow(name)
    # Before Linux 6.2, Landlock lets O_TRUNC empty any file that is not opened for writing.
    for name, flags in (("open", 1), ("openat", 2)):
        with contextlib.suppress(ValueError):
            calls.allow(name, args=[_masked(flags, os.O_TRUNC, 0)])
            for writing in (os.O_WRONLY, os.O_RDWR):
                calls.allow(name, args=[_masked(flags, os.O_ACCMODE, writing)])
    calls.allow("clone", args=[_masked(0, _CLONE_THREAD, _CLONE_THREAD)])
    # Its flags cannot be inspected; on ENOSYS the C library falls back to clone.
    calls.errno("clone3", errno.ENOSYS)
    # Event loops wake themselves through a stream pair, which cannot be aimed anywhere else.
    calls.allow("socketpair", args=[_masked(1, 0xF, socket.SOCK_STREAM)])
    calls.allow("tgkill", args={0: os.getpid()})
    calls.allow("prlimit64", args={0: 0, 2: 0})
    for command in _SAFE_FCNTL:
        calls.allow("fcntl", args={1: command})
    calls.allow("fcntl", args=[ArgCmp(1, CmpOp.EQ, fcntl.F_SETFL), _masked(2, os.O_ASYNC, 0)])
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.TCGETS):
        calls.allow("ioctl", args={1: request})
    calls.load()


def _masked(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask=mask)
