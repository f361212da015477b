"""With every table of three sets open at once, is a question's own table among those shown?

Only the embedding model is run.
"""

import contextlib
import json

from hushtable.analyst.facts import choosing
from hushtable.analyst.knowing.tables import Tables
from hushtable.cli.questions import NEVER
from hushtable_models.client import ModelProcess
from tests.bench.measuring import report
from tests.support import REFERENCE_MODEL, TEST_HOME, open_files, outside_data

SETS = ("everyday", "classic", "databench")


def main(process):
    folders = [outside_data() / "evals" / name for name in SETS]
    views = Tables(open_files(*(folder / "tables" for folder in folders))).views
    known = {}

    def embed(texts):
        new = [text for text in texts if text not in known]
        known.update(zip(new, process.embed(new, NEVER) if new else [], strict=True))
        return [known[text] for text in texts]

    found = []
    for folder in folders:
        for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
            question = (case.get("turns") or [case["question"]])[0]
            shown = choosing.shortlist(question, choosing.scores(question, views, ()), (), embed)
            paths = {source.path for view in shown for source in view.sources}
            if case["kind"] != "decline":
                found.append(any(folder / name in paths for name in case["files"]))
    detail = f"{sum(found)} of {len(found)}; {len(views)} tables"
    report("a table of the case is shown", sum(found) / len(found), 0.9, detail, at_least=True)


if outside_data():
    with contextlib.closing(ModelProcess(REFERENCE_MODEL, TEST_HOME / "cache")) as model:
        main(model)
