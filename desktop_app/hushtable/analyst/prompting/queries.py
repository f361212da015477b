"""The prompt for a model that writes SQL itself, for tables that stay in their database."""

import datetime as dt
import re

from hushtable.analyst.guidance import Guidance
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.keys import key_between
from hushtable.analyst.prompting.profile import describe_tables
from hushtable.analyst.prompting.script import END_OF_ACTION, SYSTEM, one_line
from hushtable_models.requests import Prompt, Request

OPENING = 'answer = sql("""SELECT'
_TASK = (
    "The tables are in a PostgreSQL database. Answer each question with one SELECT, given to sql(), "
    "which returns a pandas DataFrame. Let the database do the work, and select only what is asked. "
    "Never type a figure that a query can work out."
)
_EXAMPLES = '''```python
# Table rentals, with the columns:
# 'boat_id' number, 'Harbour' text, 'Day' date, 'Hours' number, 'Fare' number
# Table boats, with the columns:
# 'boat_id' number, 'Boat' text, 'Type' text

# Question: How many rentals lasted over 3 hours?
answer = sql("""SELECT COUNT(*) FROM rentals WHERE Hours > 3""")

# Question: What is the average fare in each harbour?
answer = sql("""SELECT Harbour, AVG(Fare) AS Fare FROM rentals GROUP BY Harbour""")

# Question: What did kayaks bring in during May 2024?
answer = sql("""SELECT SUM(Fare) FROM rentals JOIN boats ON rentals.boat_id = boats.boat_id WHERE Type = 'Kayak' AND Day >= '2024-05-01' AND Day < '2024-06-01'""")

# Question: Which boat was rented most often?
answer = sql("""SELECT Boat FROM rentals JOIN boats ON rentals.boat_id = boats.boat_id GROUP BY Boat ORDER BY COUNT(*) DESC LIMIT 1""")

# Question: List the name and type of the boats that were never rented.
answer = sql("""SELECT Boat, Type FROM boats WHERE boat_id NOT IN (SELECT boat_id FROM rentals)""")

'''


def query_prompt(brief: Brief, guidance: Guidance, today: dt.date) -> Prompt:
    tables = brief.view.sources
    keys = (key_between(a, b) for place, a in enumerate(tables) for b in tables[:place])
    hints = [f"{k.child}.{k.pointer} = {k.parent}.{k.label}" for k in keys if k]
    hints += (
        f"“{offer.said}” is {offer.columns[0]} {' or '.join(map(repr, offer.values[:5]))}"
        for offer in brief.conditions
        if offer.values
    )
    hints += [f"Today is {today}"] * any(offer.kind == "period" for offer in brief.offers)
    hints += ["Put double quotes round a name with spaces"] * any(
        not re.fullmatch(r"\w+", name) for name in brief.column_names
    )
    earlier = "".join(
        f"# Question: {one_line(b.question)}\n{code}\n\n" for b, code in brief.earlier
    )
    notes = "".join(f"# Note: {one_line(note)}\n" for note in (*hints, *brief.notes))
    profile = describe_tables(tables, guidance.profile_chars, lone_name=None)
    question = f"{earlier}{notes}# Question: {one_line(brief.question)}\n"
    return Prompt(SYSTEM, _TASK, _EXAMPLES, (profile, question), lane="queries")


def query_request(prompt: Prompt, guidance: Guidance) -> Request:
    if guidance.close:
        return Request(prompt, (OPENING,), 2 * guidance.max_tokens, r"\n(?=\n|#|```)")
    return Request(prompt, ("# Thought:",), guidance.max_tokens, END_OF_ACTION)
