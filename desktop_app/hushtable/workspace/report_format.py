"""The report's part of the workspace file. Its answers are written as the conversation's are."""

from collections.abc import Callable

import msgspec
from msgspec import Raw, Struct

from hushtable.analyst.steps import Answer
from hushtable.reports.report import Item, Narrowed, Report, Result, RowFilter, Show, Words
from hushtable.reports.shape import Shape


class _Words(Struct, frozen=True, tag="words"):
    key: int
    text: str
    is_heading: bool = False
    drafted: bool = False


class _Narrowed(Struct, frozen=True):
    filters: tuple[RowFilter, ...]
    answer: Raw
    remarks: tuple[str, ...] = ()


class _Result(Struct, frozen=True, tag="result"):
    key: int
    title: str
    answer: Raw
    shape: Shape = msgspec.field(default_factory=Shape)
    show: Show = "all"
    narrowed: _Narrowed | None = None
    trouble: str = ""


class SavedReport(Struct, frozen=True):
    """A report as the file holds it, with each item as JSON of its own."""

    title: str = ""
    items: tuple[Raw, ...] = ()
    filters: tuple[RowFilter, ...] = ()
    next_key: int = 1


def saved_report(report: Report, write: Callable[[Answer], Raw]) -> SavedReport:
    def saved(item: Item) -> _Words | _Result:
        if isinstance(item, Words):
            return _Words(**vars(item))
        own = item.narrowed
        narrowed = _Narrowed(own.filters, write(own.answer), own.remarks) if own else None
        answer = write(item.answer)
        return _Result(item.key, item.title, answer, item.shape, item.show, narrowed, item.trouble)

    items = tuple(Raw(msgspec.json.encode(saved(item))) for item in report.items)
    return SavedReport(report.title, items, report.filters, report.next_key)


def read_item(raw: Raw, read: Callable[[Raw], Answer]) -> Item:
    saved: _Words | _Result = msgspec.json.Decoder(_Words | _Result).decode(raw)
    if isinstance(saved, _Words):
        return Words(**msgspec.structs.asdict(saved))
    own = saved.narrowed
    narrowed = Narrowed(own.filters, read(own.answer), own.remarks) if own else None
    answer = read(saved.answer)
    return Result(saved.key, saved.title, answer, saved.shape, saved.show, narrowed, saved.trouble)


def report_of(saved: SavedReport, items: tuple[Item, ...]) -> Report:
    by_key = {item.key: item for item in items}
    next_key = max([saved.next_key, *(key + 1 for key in by_key)])
    return Report(saved.title, tuple(by_key.values()), saved.filters, next_key)
