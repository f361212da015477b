import os
import subprocess
import sys

STARTING = """
import locale
from hushtable.ui.qt_start import new_application
app = new_application(["hushtable", "-platform", "offscreen"])
print(locale.setlocale(locale.LC_TIME))
"""


def test_starting_qt_leaves_the_names_of_months_in_english():
    elsewhere = os.environ | {"LC_ALL": "C.UTF-8"}
    assert subprocess.check_output([sys.executable, "-c", STARTING], env=elsewhere).strip() == b"C"
