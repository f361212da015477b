"""A long request for several named values, cut into what a small model can follow."""

import re

from hushtable.analyst.linking.asked import NAMED_VALUE

_PARAGRAPH = re.compile(r"\n\s*\n")
_SENTENCE = re.compile(r"(?<=[a-z)\"'][.?!])\s+")
_HEADING = re.compile(r"^(?:[\w ]{3,16}:|\d+\.|\W)\s*")
_LABELS = re.compile(r"""(["'])[\w -]+\1(?:, \1[\w -]+\1)*,? or \1[\w -]+\1""")


def condensed(request: str) -> tuple[str, tuple[str, ...]]:
    """The task, how to go about it and the names to give; then the rest, as notes.

    After a page of prose the model writes prose, or nothing.
    """
    names = dict.fromkeys(NAMED_VALUE.findall(request))
    task, *others = _PARAGRAPH.split(request)
    if not (names and others) or NAMED_VALUE.search(task):
        return request, ()
    detail = " ".join(_bare(each) for each in others if not NAMED_VALUE.search(each))
    method, *rest = _SENTENCE.split(detail)
    labels = [f"Say {found[0]}." for found in _LABELS.finditer(" ".join(others))]
    question = " ".join([_bare(task), method, *labels[:1], *(f"@{name}" for name in names)])
    return question, (" ".join(rest),) if rest else ()


def _bare(paragraph: str) -> str:
    text = " ".join(paragraph.split())
    while (shorter := _HEADING.sub("", text)) != text:
        text = shorter
    return text
