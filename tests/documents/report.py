"""A generated annual report of 100 pages, and 30 model-written questions on it.

Each fact stands on one page, among routine paragraphs that use many of the same words. Half of
the questions keep the fact's wording; the rest put it another way.
"""

import random
import textwrap

# A fact, and a question that it answers.
FACTS = [
    ("The board recommends a final dividend of 14.2 pence per share, payable on 9 May.", "What final dividend does the board recommend?"),
    ("Marit Halvorsen was appointed chief financial officer in September.", "Who is the new CFO or chief financial officer?"),
    ("A fire at the Dundee warehouse in February destroyed stock worth £1.8 million.", "How much stock was lost in the warehouse fire?"),
    ("We acquired Brightwater Logistics for £42 million in cash.", "What did we pay for Brightwater Logistics?"),
    ("Greenhouse gas emissions fell by 17% after the fleet was converted to electric vans.", "By how much did emissions fall?"),
    ("Staff turnover rose to 11%, mostly among drivers in their first year.", "What was employee turnover?"),
    ("The external auditor, Fenwick and Lowe, has served for nine years and will be replaced.", "Who audits the accounts?"),
    ("The revolving credit facility of £60 million matures in June 2029.", "When does the credit facility mature?"),
    ("A ransomware attack in July halted online orders for three days.", "Was there a cyber attack?"),
    ("The pension scheme had a deficit of £7.4 million at its last valuation.", "How large is the pension deficit?"),
    ("The annual general meeting will be held in Harrogate on 28 April.", "Where will the annual general meeting take place?"),
    ("Women hold 44% of senior management roles, up from 38%.", "What share of senior managers are women?"),
    ("The Porto plant will close next spring, with the loss of 120 jobs.", "Which plant is closing?"),
    ("We were fined £310,000 by the regulator for late customs declarations.", "Why did the regulator fine us?"),
    ("Research and development spending doubled to £5.1 million, chiefly on cold-chain sensors.", "How much was spent on research?"),
    ("Our largest customer accounts for 13% of group revenue.", "How dependent are we on our biggest client?"),
    ("The effective tax rate was 23.6%, against 21.9% a year earlier.", "What tax rate did the group pay?"),
    ("Two million shares were bought back and cancelled during the year.", "How many shares were bought back?"),
    ("A lawsuit by a former supplier over unpaid invoices was settled out of court.", "How did the supplier's lawsuit end?"),
    ("Goodwill on the Irish business was impaired by £3.3 million.", "Was any goodwill written down?"),
    ("The apprenticeship programme took on 64 school leavers.", "How many apprentices joined?"),
    ("There were 19 workplace accidents that caused lost time, and no deaths.", "How many accidents happened at work?"),
    ("Currency exposure is hedged with forward contracts for twelve months ahead.", "How do we hedge currency risk?"),
    ("The chief executive received a bonus of £480,000, half of it deferred.", "What bonus did the chief executive get?"),
    ("Head office will move from Leeds to a leased building in Sheffield.", "Where is head office moving to?"),
    ("Charitable donations came to £92,000, most of it to food banks.", "How much did we donate to charity?"),
    ("Vehicles are depreciated over eight years on a straight-line basis.", "Over how many years are vehicles depreciated?"),
    ("Solar panels on six depots now supply a fifth of our electricity.", "How much of our power comes from solar?"),
    ("Net debt stood at £28 million at the year end, or 0.9 times earnings.", "How much do we owe in net debt?"),
    ("We expect to enter the Polish market in the second half of next year.", "When will we start trading in Poland?"),
]  # fmt: skip
_SUBJECTS = ["The board", "The group", "Senior management", "Head office", "The audit committee", "The chief executive", "Each plant", "The Irish business", "Our finance team", "The warehouse staff"]  # fmt: skip
_VERBS = ["reviewed", "continued to monitor", "reported on", "discussed", "paid close attention to", "set a policy for", "received an update on"]  # fmt: skip
_TOPICS = ["credit risk", "customer service", "stock levels", "tax planning", "supplier payments", "the share price", "pension contributions", "currency movements", "vehicle safety", "market trading conditions", "staff training", "electricity and power costs", "debt collection", "cyber security", "the dividend policy", "group revenue", "the annual accounts", "spending on facilities", "work with the regulator", "emissions reporting"]  # fmt: skip
_ENDS = ["during the year", "at each general meeting", "in the second half", "as in earlier years", "with {n} managers taking part", "against a budget of £{n} million", "and found a change of {n}%"]  # fmt: skip


def pages():
    """The text of each page, and the page of each fact."""
    chance = random.Random(8)
    places = chance.sample(range(1, 101), len(FACTS))
    texts = []
    for number in range(1, 101):
        sentences = [
            " ".join(map(chance.choice, (_SUBJECTS, _VERBS, _TOPICS, _ENDS))).format(n=chance.randint(2, 90)) + "."
            for _ in range(24)
        ]  # fmt: skip
        if number in places:
            sentences.insert(chance.randrange(24), FACTS[places.index(number)][0])
        texts.append([" ".join(sentences[start : start + 5]) for start in range(0, 25, 5)])
    return texts, places


def write_pdf(file, texts):
    """Each page is a list of paragraphs. One with none is as a scan: it holds no text."""
    from PySide6.QtGui import QFont, QPainter, QPdfWriter

    writer = QPdfWriter(str(file))
    writer.setResolution(72)
    with QPainter(writer) as painter:
        painter.setFont(QFont("DejaVu Sans", 9))
        for number, paragraphs in enumerate(texts):
            if number:
                writer.newPage()
            painter.drawRect(10, 10, 550, 790)
            lines = [line for text in paragraphs for line in (*textwrap.wrap(text, 100), "")]
            for place, line in enumerate(lines):
                painter.drawText(30, 40 + 14 * place, line)
    return file
