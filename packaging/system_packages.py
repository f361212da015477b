"""What Qt and the build need from a Linux system: installed where we may, or else named."""

from __future__ import annotations

import ctypes.util
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# A library, and its package on Debian and Ubuntu.
LIBRARIES = {
    "EGL": "libegl1", "GL": "libgl1", "glib-2.0": "libglib2.0-0", "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1", "X11-xcb": "libx11-xcb1", "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0", "xcb-cursor": "libxcb-cursor0", "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1", "xcb-image": "libxcb-image0", "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0", "xcb-shape": "libxcb-shape0", "xcb-sync": "libxcb-sync1",
    "xcb-xfixes": "libxcb-xfixes0", "xcb-xkb": "libxcb-xkb1",
}  # fmt: skip
ELSEWHERE = {
    "dnf": "dnf install gcc-c++ mesa-libEGL libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms",
    "pacman": "pacman -S --needed gcc libglvnd libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms",
}


def missing(testing: bool = False) -> list[str]:
    if sys.platform != "linux":
        return []
    present = {
        package: ctypes.util.find_library(name) is not None for name, package in LIBRARIES.items()
    }
    present["g++"] = shutil.which("c++") is not None
    present["python3-venv"] = importlib.util.find_spec("ensurepip") is not None
    present["fonts-dejavu-core"] = any(Path("/usr/share/fonts").rglob("*.[ot]tf"))
    if testing:
        servers = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        present["postgresql"] = bool(shutil.which("initdb") or any(servers))
        present["strace"] = shutil.which("strace") is not None
        present["cmake"] = shutil.which("cmake") is not None
        present["make"] = shutil.which("make") is not None
        present["iproute2"] = shutil.which("ip") is not None
    return [package for package, there in present.items() if not there]


def provide(testing: bool = False) -> None:
    """Install the missing system packages, or else print the command that does.

    The command line works without Qt's libraries, so the set-up goes on either way.
    """
    if not (packages := missing(testing)):
        return
    command = f"apt-get update && apt-get install -y --no-install-recommends {' '.join(packages)}"
    if shutil.which("apt-get"):
        # With -n, sudo goes ahead only if it needs no password.
        rights = [] if os.geteuid() == 0 else ["sudo", "-n"]
        if (not rights or shutil.which("sudo")) and not subprocess.run(
            [*rights, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", command],
            stdout=sys.stderr,
        ).returncode:
            return
    command = next((line for tool, line in ELSEWHERE.items() if shutil.which(tool)), command)
    print(
        f"Some system packages are missing. Install them with:\n\n    sudo sh -c '{command}'\n",
        file=sys.stderr,
    )
