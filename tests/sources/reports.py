"""Dress a tidy table up as a report, the ways that people and their programs do."""

import csv
import datetime as dt
import io
from dataclasses import dataclass

import xlsxwriter
from msoffcrypto.format.ooxml import OOXMLFile

GROUPS = ["Harbour", "Old Town", "Airport", "Riverside", "Campus", "Hill Top"]
ITEMS = ["Rope", "Paint", "Nails", "Timber", "Glass", "Cable", "Sand", "Tiles", "Glue", "Hose"]
SUBTOTALS = ["Total {}", "{} Total", "Total for {}", "Subtotal", "{} together", "Carried", ""]


class Bold(list):
    """A row in bold type."""


@dataclass
class Tidy:
    """The first column names the groups, and the last `measures` hold figures."""

    header: list[str]
    rows: list[list]
    measures: int

    @property
    def groups(self):
        names = dict.fromkeys(row[0] for row in self.rows)
        return {name: [row[1:] for row in self.rows if row[0] == name] for name in names}

    def sums(self, rows):
        return [round(sum(column), 2) for column in list(zip(*rows, strict=True))[-self.measures :]]


def tidy_table(random, dated=None):
    measures, dated = random.randint(1, 3), random.random() < 0.4 if dated is None else dated
    header = ["Site", *["Day"] * dated, "Item", *["Spent", "Planned", "Ordered"][:measures]]
    cents = random.choice([1, 100])
    rows = [
        [
            group,
            *[dt.date(2025, 1, 13) + dt.timedelta(random.randrange(300))] * dated,
            item,
            *(random.randint(40 * cents, 9000 * cents) / cents for _ in range(measures)),
        ]
        for place, group in enumerate(random.sample(GROUPS, random.randint(2, 5)))
        for item in random.sample(ITEMS, random.randint(2 if place < 2 else 1, 5))
    ]
    return Tidy(header, rows, measures)


def _total(table, label, rows, width):
    return Bold([label, *[None] * (width - table.measures - 1), *table.sums(rows)])


def with_sections(table, random):
    """Each group is a heading over its rows: in a column of its own, or among the labels."""
    indent, label = [None] * random.randint(0, 1), random.choice(SUBTOTALS)
    lines = [indent + table.header[1:]]
    width, spaced = len(lines[0]), random.random() < 0.4
    subtotals = random.random() < 0.8 or not (indent or spaced or "Day" in table.header)
    for name, rows in table.groups.items():
        lines += [Bold([name]), *(indent + row for row in rows)]
        lines += [_total(table, label.format(name), rows, width)] * subtotals + [[]] * spaced
    return lines + [_total(table, "Total", table.rows, width)] * random.randint(0, 1)


def as_pivot(table, random):
    """Each group's name is written once, beside its first row."""
    lines, label = [table.header], random.choice([*SUBTOTALS, None])
    for name, rows in table.groups.items():
        lines += [[None if place else name, *row] for place, row in enumerate(rows)]
        if label is not None:
            lines.append(_total(table, label.format(name), rows, len(table.header)))
    return lines + [_total(table, "Grand Total", table.rows, len(table.header))] * random.randint(
        0, 1
    )


def as_outline(table, random):
    """Each group's total stands above its rows."""
    indent = [None] if random.random() < 0.5 or "Day" in table.header else []
    lines = [indent + table.header[1:]]
    for name, rows in table.groups.items():
        lines += [_total(table, name, rows, len(lines[0])), *(indent + row for row in rows)]
    return lines + [_total(table, "Grand Total", table.rows, len(lines[0]))] * random.randint(0, 1)


def as_statement(table, random):
    """The first group is what came in, and after each of the others a line says what is left."""
    lines, left = [table.header[1:]], None
    label = random.choice(SUBTOTALS[:-1])
    for place, (name, rows) in enumerate(table.groups.items()):
        lines += [Bold([name]), *rows, _total(table, label.format(name), rows, len(lines[0]))]
        sums = table.sums(rows)
        left = [round(a - b, 2) for a, b in zip(left, sums, strict=True)] if left else sums
        lines += [Bold([f"Stage {'ABCDE'[place]}", *left])] if place else []
    return lines


def with_surroundings(lines, random):
    above = random.choice([
        [],
        [["Fell & Fen"], ["Spring review"], []],
        [["Firm", "Lines", "Checked by"], ["Fell & Fen", 12, "Jo"], []],
        [["Opening balance:", 120.5], ["Lines:", 12], []],
    ])  # fmt: skip
    return above + lines + random.choice([[], [[], ["Printed by the works office"]]])


def saved(lines, random):
    """The content and the name of a CSV or xlsx file."""
    if random.random() < 0.5:
        return as_xlsx(lines, bold=random.random() < 0.5), "report.xlsx"
    return as_csv(lines, random.choice(",;")), "report.csv"


def as_csv(lines, separator=","):
    def written(cell):
        if not isinstance(cell, float):
            return cell
        return f"{cell:.2f}".replace(".", "," if separator == ";" else ".")

    text, width = io.StringIO(), max(map(len, lines))
    rows = ([*map(written, line), *[None] * (width - len(line))] for line in lines)
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(lines, bold=False, finish=lambda book, sheet: None):
    options = {"default_date_format": "dd/mm/yyyy", "in_memory": True}
    with xlsxwriter.Workbook(content := io.BytesIO(), options) as book:
        sheet, heavy = book.add_worksheet("Report"), book.add_format({"bold": bold})
        for number, line in enumerate(lines):
            sheet.write_row(number, 0, line, heavy if isinstance(line, Bold) else None)
        finish(book, sheet)
    return content.getvalue()


def locked(workbook, password):
    OOXMLFile(io.BytesIO(workbook)).encrypt(password, content := io.BytesIO())
    return content.getvalue()
