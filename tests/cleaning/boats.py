"""The tables that the methods' worked examples are about, and ways to do steps without a kernel."""

import threading

import pandas as pd

from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.frames import frame_of
from hushtable.cleaning.preview import preview
from hushtable.cleaning.replaying import replayed
from hushtable.cleaning.step import Step
from hushtable.sources.frames import table_of
from hushtable_kernel.client import Limits
from hushtable_methods.steps import STEPS
from tests.support import TODAY

CONTEXT = StepContext(Limits(), TODAY, threading.Event())
CHANGE, UNDO = "# Answer type: change to the table.\nchange(df)", "# Answer type: undo.\nundo()"


def days(*texts):
    return pd.to_datetime(list(texts))


def tables():
    rentals = pd.DataFrame({
        "Booking": ["#1", "#2", "#2", "#3", "#4", "#4", "#5"],
        "Booked": days("2022-12-01", "2023-01-02", "2023-01-02", "2023-02-01", None, "2023-03-01", "2023-03-05"),
        "Day": days("2022-12-30", "2023-01-09", "2023-01-09", None, "2023-03-04", "2023-03-11", "2023-04-01"),
        "Skipper": ["Ines Moor", " tom  vale", " tom  vale", "Tides Ltd", "Ines Moor", "Ines Moor", None],
        "Harbour": ["Oban", "Port Ellen", "Port Ellen", "Port Elen", "Wick", "wick", "Port Ellen"],
        "Hours": [2, 4, 4, 8, 3, 12, 7],
        "Crew": pd.array([1, 5, 5, None, 3, 6, 2], "Int64"),
        "Fare": [30.0, 80.5, 80.5, None, 45.0, 240.0, 99.0],
        "Insured": ["Yes", "No", "No", "Yes", "Yes", "No", "Yes"],
        "Extras": ["map, radio", None, None, "map", "radio,oars,", "oars", "map"],
        "Length": ["10 ft", "4.5", "4.5", "6", "20 ft", "3", "12"],
        "Paid": ["02.01.2023", "10.01.2023", "10.01.2023", None, "05.03.2023", "12.03.2023", "01.04.2023"],
        "boat_id": ["b1", "B2", "B2", " B3", "B1", "B9", None],
    })  # fmt: skip
    boats = pd.DataFrame({
        "Id": ["B1", "B2", "B3"], "Boat": ["Puffin", "Otter", "Tern"], "2022": [4, 0, 7], "2023": [5, 2, 1],
    })  # fmt: skip
    earlier = rentals[:2].rename(columns={"Harbour": "Port", "Fare": "FARE"})
    return {
        "rentals": table_of("rentals", rentals),
        "boats": table_of("boats", boats.assign(Type=["Kayak", "Dinghy", "Yacht"])),
        "trips": table_of("trips", boats),
        "rentals_2020": table_of("rentals_2020", earlier),
    }


TABLES = tables()
EXAMPLES = [
    (method.name, "trips" if method.name == "unpivot" else "rentals", arguments)
    for method in STEPS.values()
    for arguments in method.examples.values()
]
ONE_OF_EACH = list({example[0]: example for example in EXAMPLES}.values())


def tried(method, table="rentals", **arguments):
    start = TABLES[table] if isinstance(table, str) else table_of("data", pd.DataFrame(table))
    return start, preview(start.name, start, [Step(method, arguments)], [*TABLES.values()], CONTEXT)


def done(method, table="rentals", **arguments):
    """The table after one step. `table` is a name, or a dict of columns."""
    start, seen = tried(method, table, **arguments)
    others = [each for each in TABLES.values() if each is not start]
    after = replayed([start, *others], {start.name: seen.steps}, CONTEXT)[0]
    assert after.stuck is None
    return after


def cells(table, column):
    return table.rows.arrow[column].to_pylist()


def frame(table):
    return frame_of(table.rows.arrow)
