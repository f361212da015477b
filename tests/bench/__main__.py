"""`python -m tests.bench [NAME...]`. docs/speed.md gives each method. Run nothing else meanwhile."""

import compileall
import subprocess
import sys

ALL = (
    "opening",
    "reports",
    "charts",
    "window",
    "turns",
    "answers",
    "engine",
    "large",
    "choosing",
    "documents",
    "joins",
    "editing",
    "correcting",
    "steps",
    "analyses",
    "texts",
    "soak",
    "bundle",
)

for folder in ("desktop_app", "kernel", "models"):
    compileall.compile_dir(folder, quiet=1)
for name in sys.argv[1:] or ALL:
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True)
