"""Build the self-contained app for this system, into `dist`. Run as `start.py --bundle`."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import licences
import portable_llama

HERE = Path(__file__).resolve().parent
WORK, DIST = HERE.parent / "build" / "bundle", HERE.parent / "dist"
ICON = HERE.parent / "desktop_app" / "hushtable" / "ui" / "icon.svg"
VERSION = version("hushtable")
NAME = f"hushtable-{VERSION}-{platform.system()}-{platform.machine()}".lower()
# Without it, llama.cpp would load only on a macOS as new as the one that built it.
OLDEST_MACOS = "14.0"


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, check=True, env=os.environ | variables)


def draw_icons() -> None:
    from PySide6.QtGui import QGuiApplication, QIcon

    _app = QGuiApplication(["icons", "-platform", "offscreen"])
    for suffix in ("ico", "icns"):
        QIcon(str(ICON)).pixmap(256, 256).save(str(WORK / f"icon.{suffix}"))


def freeze() -> Path:
    fresh(WORK / "llama")
    for library in portable_llama.libraries(WORK):
        shutil.copy(library, WORK / "llama")
    draw_icons()
    run(
        sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "--distpath", DIST,
        "--workpath", WORK / "freezing", HERE / "hushtable.spec",
    )  # fmt: skip
    folder = DIST / "hushtable"
    libraries = [Path(line) for line in (WORK / "binaries.txt").read_text().splitlines()]
    licences.gather(folder / "licences", portable_llama.source(WORK), libraries)
    return folder


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def pack_for_linux(folder: Path) -> None:
    run(
        "tar", "--owner=0", "--group=0", "-C", DIST, "-cJf", DIST / f"{NAME}.tar.xz", folder.name,
        XZ_OPT="-3 -T0",
    )  # fmt: skip
    root = fresh(WORK / "deb")
    shutil.copytree(folder, root / "opt" / "hushtable", symlinks=True, copy_function=os.link)
    for source, target in (
        (HERE / "linux" / "hushtable.desktop", "applications/hushtable.desktop"),
        (HERE / "linux" / "hushtable.xml", "mime/packages/hushtable.xml"),
        (ICON, "icons/hicolor/scalable/apps/hushtable.svg"),
        (HERE.parent / "LICENSE", "doc/hushtable/copyright"),
    ):
        (placed := root / "usr" / "share" / target).parent.mkdir(parents=True)
        shutil.copy(source, placed)
    (fresh(root / "usr" / "bin") / "hushtable").symlink_to("/opt/hushtable/hushtable")
    kind = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (HERE / "linux" / "control").read_text()
    control = control.format(version=VERSION, architecture=kind, glibc=platform.libc_ver()[1])
    (fresh(root / "DEBIAN") / "control").write_text(control)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", root, DIST / f"{NAME}.deb")


def pack_for_macos(folder: Path) -> None:
    disk = fresh(WORK / "disk")
    shutil.copytree(DIST / "Hushtable.app", disk / "Hushtable.app", symlinks=True)
    shutil.copytree(folder / "licences", disk / "Licences")
    (disk / "Applications").symlink_to("/Applications")
    options = ("-volname", "Hushtable", "-ov", "-format", "ULMO")
    run("hdiutil", "create", *options, "-srcfolder", disk, DIST / f"{NAME}.dmg")


def pack_for_windows(folder: Path) -> None:
    script = HERE / "windows" / "installer.iss"
    run(
        "iscc", f"/DVersion={VERSION}", f"/DFolder={folder}", f"/O{DIST}", f"/F{NAME}-setup", script
    )


if __name__ == "__main__":
    os.environ.setdefault("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS)
    pack = {"darwin": pack_for_macos, "win32": pack_for_windows}.get(sys.platform, pack_for_linux)
    pack(freeze())
