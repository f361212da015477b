"""A document made ready for searching: its passages, the headings over them, and their words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from hushtable.analyst.words import stems
from hushtable.sources.source import Document

MAX_HEADING_WORDS = 10
MAX_MEANING_CHARS = 160
_NUMBERING = re.compile(
    r"(?i)^((section|chapter|part|note|appendix) )?\d+(\.\d+)*\W* |\b(19|20)\d\d\b"
)
# A sentence, an item of a list, a row of a table, or a name with its value.
_NO_HEADING = re.compile(r"[.!?,;]\W*$|^[-*•|]|\d|: ")
_POINTS_BACK = re.compile(r"(It|Its|They|Their|He|His|She|Her|This|That|These) ")
_ENTRY = re.compile(r"[-*•| ]*`?([\w ]{1,40}?)`?\s*(?::|\s[-–—=|]\s)\s*(.+?)[| ]*$")


@dataclass(frozen=True)
class Passage:
    """A piece of a document, with its page and the headings over it.

    Under a heading "Leeds", "the lease ends in May" speaks of Leeds.
    """

    page: int
    text: str
    headings: tuple[str, ...]

    @property
    def quotes(self) -> list[str]:
        """The passage's sentences. One that opens with "It" comes with the one before."""
        lines = self.text.splitlines()
        lines = [line for line in lines if line not in self.headings] or lines
        return [
            f"{before} {line}" if before and _POINTS_BACK.match(line) else line
            for before, line in zip(["", *lines], lines, strict=False)
        ]


class Index:
    """One document's passages, ready to be searched by their words.

    `counts` says how often a stem stands in each passage, by the passage's place. `entries` are the
    lines that explain a name, as in a data dictionary.
    """

    def __init__(self, document: Document) -> None:
        pages, texts = (column.to_pylist() for column in document.rows.arrow.columns)
        self.passages = list(_under_headings(pages, texts))
        self.entries = [entry for text in texts for entry in entries_in(text)]
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths = []
        for place, passage in enumerate(self.passages):
            above = (heading for heading in passage.headings if heading not in passage.text)
            self.lengths.append(len(words := stems(" ".join([*above, passage.text]))))
            for word, count in Counter(words).items():
                self.counts[word][place] = count


_indexes: WeakKeyDictionary[Document, Index] = WeakKeyDictionary()


def index_of(document: Document) -> Index:
    if document not in _indexes:
        _indexes[document] = Index(document)
    return _indexes[document]


def entries_in(text: str) -> list[tuple[str, str]]:
    found = filter(None, map(_ENTRY.match, text.splitlines()))
    return [(entry[1], entry[2][:MAX_MEANING_CHARS]) for entry in found]


def _under_headings(pages: Sequence[int], texts: Sequence[str]) -> Iterator[Passage]:
    """Type sizes are not known. A heading that occurs once is taken for a section's, and one that
    recurs, as "Staff" may under each town, for a part of that section."""
    found = [list(filter(_is_heading, text.splitlines())) for text in texts]
    times = Counter(heading for headings in found for heading in headings)
    section: list[str] = []
    part: list[str] = []
    section_page = 0
    for page, text, headings in zip(pages, texts, found, strict=True):
        # A heading that was missed must not leave the one before it in force for good.
        if page > section_page + 2:
            section = []
        if own := [heading for heading in headings if times[heading] == 1]:
            section, part, section_page = own[-2:], [], page
        part = [heading for heading in headings if times[heading] > 1][-1:] or part
        yield Passage(page, text, (*part, *section))


def _is_heading(line: str) -> bool:
    short = len(line.split()) <= MAX_HEADING_WORDS
    return short and not line[:1].islower() and not _NO_HEADING.search(_NUMBERING.sub("", line))
