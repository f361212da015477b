"""The bundle in `dist`, against this source build, whose llama.cpp is made for this very CPU."""

import json
import os
import subprocess
import sys
from pathlib import Path

from hushtable.samples import SAMPLE
from tests.bench.engine import QUESTIONS
from tests.bench.measuring import report
from tests.support import REFERENCE_MODEL, TEST_HOME

DIST = Path(__file__).parents[2] / "dist"


def answering_seconds(*program):
    asked = (part for question in QUESTIONS for part in ("-q", question))
    command = [*program, "ask", SAMPLE, *asked, "--json", "--model", REFERENCE_MODEL]
    lines = subprocess.check_output(command, env=os.environ | {"HUSHTABLE_HOME": str(TEST_HOME)})
    return sum(json.loads(line)["seconds"] for line in lines.splitlines())


programs = ([DIST / "hushtable" / "hushtable"], [sys.executable, "-m", "hushtable"])
if programs[0][0].exists():
    rounds = [[answering_seconds(*program) for program in programs] for _ in range(3)]
    bundled, native = (sorted(times)[1] for times in zip(*rounds, strict=True))
    report(
        "six answers, bundled against native",
        bundled / native,
        1.15,
        f"{bundled:.1f} s, {native:.1f} s",
    )
    for file in DIST.glob("hushtable-*"):
        report(f"{file.name}, MB", file.stat().st_size / 1e6, 300, "")
