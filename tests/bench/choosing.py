"""With every table of three sets open at once, are a question's own tables chosen? Needs no model.

The tables needed are those chosen when only the case's own files are open. A question names its
subject if it holds a word of its file's name, or a column's whole name or a cell's whole text that
no table outside the case has.
"""

import json
import re
import sys

from hushtable.analyst.linking.tables import choose_view
from hushtable.analyst.linking.words import name_words, split, stems
from tests.bench.measuring import report
from tests.support import open_files, outside_data

SETS = ("everyday", "classic", "databench")


def names_of(table):
    columns = table.profile.columns
    values = (v for c in columns if c.type == "text" for v in table.values(c.name, 200))
    names = {stems(" ".join(name_words(text))) for text in (*(c.name for c in columns), *values)}
    return {name for name in names if len("".join(name)) > 3 and not "".join(name).isdigit()}


def chosen(question, tables):
    return set(choose_view(question, split(question), tables).sources)


def main():
    folders = [outside_data() / "evals" / name for name in SETS]
    tables = open_files(*(folder / "tables" for folder in folders))
    names = {table: names_of(table) for table in tables}
    results = []
    for folder in folders:
        for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
            question = (case.get("turns") or [case["question"]])[0]
            own = [t for t in tables if t.path in {folder / name for name in case["files"]}]
            telling = set().union(*(names[t] for t in own)).difference(*(names[t] for t in tables if t not in own))  # fmt: skip
            telling |= {
                (word,) for t in own for word in stems(t.name) if re.match("[a-z]{4}", word)
            }
            said = f" {' '.join(stems(' '.join(name_words(question))))} "
            named = any(f" {' '.join(name)} " in said for name in telling)
            got, needed = chosen(question, tables), chosen(question, own)
            if case["kind"] != "decline":
                results.append((named, got == needed))
                if named and got != needed and "-v" in sys.argv:
                    print(question[:150], [t.name for t in needed], [t.name for t in got])
    right = [is_right for named, is_right in results if named]
    detail = f"{sum(right)} of {len(right)}; of all questions {sum(r for _, r in results)} of {len(results)}; {len(tables)} tables"
    report("questions that name their subject", sum(right) / len(right), 0.9, detail, at_least=True)


if outside_data():
    main()
