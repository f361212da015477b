"""Confinement on Windows: a job object, and low integrity.

An AppContainer would also stop reading and the network, but it blocks loopback, and with that the
only way to reach a Jupyter kernel here. So code on Windows is always screened as well.
"""

import contextlib
import os
from pathlib import Path
from typing import Any

import win32api
import win32con
import win32job
import win32security

_LOW_INTEGRITY = "S-1-16-4096"
# A job lasts as long as its handle.
_jobs: list[Any] = []


def tie_to_app(pid: int) -> Any:
    """Make a process end with the app. The app calls this, and keeps the handle that it gives."""
    rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
    process = win32api.OpenProcess(rights, False, pid)
    return _job(process, win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)


def die_with_app(lifeline: int) -> None:
    """Nothing: see `tie_to_app`."""


def limit_resources(memory_bytes: int) -> None:
    flags = win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY
    flags |= win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # No crash report is written.
    _jobs.append(_job(win32api.GetCurrentProcess(), flags, memory_bytes))


def before_threads(scratch: Path) -> None:
    """Nothing: the connection file has yet to be rewritten."""


def before_code(scratch: Path) -> None:
    process = win32api.GetCurrentProcess()
    job = _job(process, win32job.JOB_OBJECT_LIMIT_ACTIVE_PROCESS)
    everything = {"UIRestrictionsClass": win32job.JOB_OBJECT_UILIMIT_ALL}
    # This job is nested, and Windows promises nesting only without limits on the interface. If it
    # refuses them, low integrity and the screen still keep code from other programs' windows.
    with contextlib.suppress(win32api.error):
        win32job.SetInformationJobObject(job, win32job.JobObjectBasicUIRestrictions, everything)
    _jobs.append(job)
    os.chdir(scratch.anchor)  # Windows cannot delete a folder that a process stands in.
    token = win32security.OpenProcessToken(
        process, win32con.TOKEN_ADJUST_DEFAULT | win32con.TOKEN_QUERY
    )
    label = (win32security.ConvertStringSidToSid(_LOW_INTEGRITY), win32security.SE_GROUP_INTEGRITY)
    win32security.SetTokenInformation(token, win32security.TokenIntegrityLevel, label)


def _job(process: Any, flags: int, memory_bytes: int = 0) -> Any:
    job = win32job.CreateJobObject(None, "")
    limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"].update(LimitFlags=flags, ActiveProcessLimit=1)
    limits["ProcessMemoryLimit"] = memory_bytes
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
    win32job.AssignProcessToJobObject(job, process)
    return job
