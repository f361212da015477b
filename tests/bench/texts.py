"""Labelling 10,000 texts beside asking the model about each; and anonymising planted tables.

The model is timed on a sample. On the long column it is played by the texts' true subjects, with
one reply in twenty wrong, since reading them all would take hours. The embedding model is real.
"""

import contextlib
import datetime as dt
import itertools
import random
import threading
import time

import pandas as pd

from hushtable.cleaning.frames import settled
from hushtable.cleaning.step import Step
from hushtable.texts.filling import Filler, finished
from hushtable.texts.labelling import AT_ONCE, Labeller
from hushtable.texts.reader import Reader, Sorting
from hushtable_methods.texts.anonymising import anonymise
from hushtable_methods.texts.labels import text_fingerprint
from hushtable_models.client import ModelProcess
from tests.bench.measuring import report, seconds
from tests.support import REFERENCE_MODEL, TEST_HOME
from tests.texts.people import KEPT, is_in, people

TEXTS, TIMED, SLIPS, PEOPLE = 10_000, 12, 0.05, 300
NEVER = threading.Event()
COMPLAINTS = {
    "Delivery": "has not arrived|was left in the rain|went to the wrong house|is stuck at the depot|came a week late|shows no tracking",
    "Billing": "was charged twice|cost more than the listed price|has the wrong VAT on its invoice|is on my statement three times|was billed without my discount",
    "Fault": "stopped working|came with a crack in it|makes a grinding noise|smells of burning|fell apart after a day|will not switch on",
    "Return": "is no longer wanted, how do I send it back|needs a returns label|should be swapped for another colour|was a gift that I would like to give back",
    "Advice": "needs cleaning, what do I use|has no manual, how do I set it up|might be used outdoors, is that safe|has a mode that I do not understand",
}  # fmt: skip
THINGS = "kettle|lamp|desk fan|toaster|printer|radio|heater|blender|drill|camera|speaker|iron"
OPENINGS = "|Hello, |Quick one: |Second time of asking: |I am afraid |Good morning. "
ENDINGS = "| Thanks.| Please reply today.| I paid by card.| The courier was polite.| Not happy."


def messages():
    said = [(words, subject) for subject, its in COMPLAINTS.items() for words in its.split("|")]
    parts = itertools.product(OPENINGS.split("|"), THINGS.split("|"), said, ENDINGS.split("|"))
    made = [(f"{a}the {thing} {words}.{z}", subject) for a, thing, (words, subject), z in parts]
    return dict(random.Random(0).sample(made, TEXTS))


def labelling(model):
    truth, chance, asked = messages(), random.Random(1), []
    texts, sorting = list(truth), Sorting(tuple(COMPLAINTS))
    said = {
        text: chance.choice(sorted(COMPLAINTS.keys() - {subject}))
        if chance.random() < SLIPS
        else subject
        for text, subject in truth.items()
    }

    class Played(Reader):
        def labels(self, sorting, texts):
            asked.extend(texts)
            return [(said[text], "model", 0.99) for text in texts]

    reader, sample, replies = Reader(model, NEVER), texts[-TIMED:], []
    reader.labels(sorting, texts[:1])
    batches = (sample[start : start + AT_ONCE] for start in range(0, TIMED, AT_ONCE))
    each = seconds(lambda: [replies.extend(reader.labels(sorting, b)) for b in batches]) / TIMED
    labels = {}
    labeller = Labeller(Played(model, NEVER), sorting, texts, labels)
    own = seconds(lambda: list(labeller.label_new(every=False)))
    detail = f"{len(asked)} read at {each:.2f} s each, and {own:.0f} s for the rest"
    report(
        "10,000 texts, over reading each", (own + len(asked) * each) / (TEXTS * each), 0.1, detail
    )
    ours = sum(labels[text_fingerprint(text)][0] == truth[text] for text in texts) / TEXTS
    theirs = sum(said[text] == truth[text] for text in texts) / TEXTS
    report(
        "Points lost, against reading each",
        100 * (theirs - ours),
        4,
        f"{ours:.1%} and {theirs:.1%} right",
    )


def anonymising(model, kind):
    table, meanings, planted = people(kind, PEOPLE)
    started, table = time.perf_counter(), settled(table)
    filler = Filler(model, NEVER, table, (), dt.date.today())
    after = anonymise(table, **finished(filler.filled(Step("anonymise")), lambda _: None).arguments)
    took, copy = time.perf_counter() - started, after.to_csv()
    others = [
        n for n, meaning in meanings.items() if meaning in (*KEPT[kind], "amount", "hours", "seen")
    ]
    cells = pd.concat(table[n].astype("str") for n in table.columns[:-1] if n not in others)
    gone = [
        not is_in(p, note)
        for note, its in zip(after.iloc[:, -1], planted, strict=True)
        for p in its
    ]
    same = [name in after and after[name].equals(table[name]) for name in others]
    for what, flags, target in (
        ("identifiers gone from columns", [cell not in copy for cell in cells], 1),
        ("identifiers gone from texts", gone, 0.95),
        ("other columns unchanged", same, 1),
    ):
        detail = f"{sum(flags)} of {len(flags)}, in {took:.0f} s"
        report(
            f"{kind.capitalize()}: {what}", sum(flags) / len(flags), target, detail, at_least=True
        )


if __name__ == "__main__":
    with contextlib.closing(ModelProcess(REFERENCE_MODEL, TEST_HOME / "cache")) as process:
        labelling(process)
        for each in KEPT:
            anonymising(process, each)
