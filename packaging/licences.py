"""The licence of everything that the bundle holds."""

import contextlib
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

HERE = Path(__file__).resolve().parent
_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice")
_ABOUT = """Hushtable is under the MIT licence. It holds the software below, each with its licence here.
Qt, PySide6, psycopg and some system libraries are under the LGPL. They are unchanged, and their
libraries are separate files that you may replace. Their source is at each project's own site.

"""


def gather(folder: Path, llama: Path, libraries: list[Path]) -> None:
    """Fill `folder` with the licences of Python, the packages, llama.cpp and the `libraries`."""
    shutil.rmtree(folder, ignore_errors=True)
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    common = [*Path("/usr/share/common-licenses").glob("*"), *(HERE / "licence_texts").iterdir()]
    texts = {
        "hushtable": [HERE.parent / "LICENSE"],
        "llama.cpp": [llama / "LICENSE"],
        "python": [file for place in python for file in place.glob("LICENSE*")],
        # Qt's wheels come without the text of the LGPL, and Debian's packages only point to theirs.
        "common": list({file.name: file for file in common}.values()),
    }
    listed = []
    lines = (HERE / "requirements.lock").read_text().splitlines()
    for name in sorted({line.partition("==")[0] for line in lines}):
        with contextlib.suppress(PackageNotFoundError):  # It is for another system.
            package = distribution(name)
            about = package.metadata.json
            terms = str(
                about.get("license_expression")
                or about.get("license")
                or "see its folder, or `common`"
            )
            listed.append(f"{package.name} {package.version}: {terms.splitlines()[0][:100]}")
            files = (
                f
                for f in package.files or ()
                if _LICENCE.search(str(f)) and not f.suffix.startswith(".py")
            )
            texts[package.name] = [Path(file.locate()) for file in files]
    for name in _system_packages(libraries):
        listed.append(f"{name}: see its folder")
        texts[name] = list(Path("/usr/share/doc", name).glob("copyright"))
    for name, found in texts.items():
        if not found:
            continue
        (folder / name).mkdir(parents=True)
        for number, file in enumerate(found):
            target = folder / name / file.name
            shutil.copy(
                file, target.with_name(f"{number}-{file.name}") if target.exists() else target
            )
    (folder / "README.txt").write_text(_ABOUT + "\n".join(listed) + "\n")


def _system_packages(libraries: list[Path]) -> list[str]:
    if not shutil.which("dpkg"):
        return []
    names = [f"*/{file.name}" for file in libraries if file.parts[1] in ("lib", "usr")]
    owners = subprocess.run(["dpkg", "--search", *names], capture_output=True, text=True).stdout
    return sorted({line.partition(":")[0] for line in owners.splitlines()})
