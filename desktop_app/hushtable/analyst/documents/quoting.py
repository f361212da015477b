"""Choose between tables and documents, and answer with a quotation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.documents.index import entries_in, index_of
from hushtable.analyst.documents.passages import Hit, search
from hushtable.analyst.judging.declining import CANNOT
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.columns import SYNONYM
from hushtable.analyst.linking.words import Word, split, stems
from hushtable.analyst.steps import Answer, Citation
from hushtable.computation.words import listed
from hushtable.sources.source import Document, Source

SURE_COVER, LEAST_COVER = 0.6, 0.3
# A passage elsewhere that scores within this of the best may as well be the one.
RIVAL = 1.0
MAX_CITATIONS = 3
_POINTING = re.compile(
    r"(?i)\baccording to\b( the| our| this)? \w+|\b(in|does|do|did|from) (the|our|this|that) (\w+ )?"
    r"(reports?|documents?|pdf|articles?|dictionary|text|notes)\b( (say|state|mention)\w*( about)?)?"
)
_MEANING = re.compile(r"(?i)\b(mean|stand for)\W*$|\b(meaning|definition) of\b|^\W*(define|why)\b")


def passages_for(question: str, documents: Sequence[Document]) -> list[Hit]:
    return search(_topic(question), documents) if documents else []


def is_for_documents(question: str, brief: Brief, hits: Sequence[Hit]) -> bool:
    """Whichever accounts for more of the question. A tie goes to the tables, which hold every row."""
    if not hits or hits[0].cover < LEAST_COVER:
        return False
    if _POINTING.search(question) or _MEANING.search(question):
        return True
    unlinked = {word.stem for word in brief.unlinked}
    content = [word for word in split(question) if word.is_content]
    only_there = sum(w in hits[0].found and w.stem in unlinked for w in content)
    only_here = sum(w not in hits[0].found and w.stem not in unlinked for w in content)
    if not (brief.names_rows or brief.conditions or any(n.strength > SYNONYM for n in brief.named)):
        return only_there > 0 or (hits[0].cover > SURE_COVER and len(hits[0].found) > 2)
    needed = 1 if len(unlinked) * 2 >= len(content) else 2
    return hits[0].cover >= 0.5 and only_there - only_here >= needed


def quote(question: str, hits: Sequence[Hit]) -> Answer:
    missing = [w for w in _topic(question) if w.is_content and not (hits and w in hits[0].found)]
    absent = listed((f"“{word.text}”" for word in missing), "or")
    if not hits or hits[0].cover < LEAST_COVER:
        return Answer(question, "declined", f"{CANNOT}: no passage speaks of {absent or 'that'}.")
    best = hits[0]
    rivals = [h for h in hits[1:MAX_CITATIONS] if h.score > best.score - RIVAL]
    citations = tuple(
        Citation(
            hit.document.path.name if hit.document.path else hit.document.name,
            hit.passage.page,
            hit.sentence,
            hit.passage.text,
            "".join(hit.passage.headings[-1:]),
        )
        for hit in (best, *rivals)
    )
    place = citations[0].place
    answer = Answer(
        question, "answered", f"“{best.sentence}” ({place})", best.sentence,
        reading=f"Quoted from {place}.", sources=(best.document.name,),
        citations=citations, steps=1,
    )  # fmt: skip
    if best.cover < SURE_COVER or (missing and not best.told):
        return replace(
            answer,
            status="unsure",
            doubt=f"The passage says nothing of {absent or 'all that you ask'}.",
        )
    if rivals:
        nearby = citations[1].place == citations[0].place
        other = "Another sentence on that page" if nearby else citations[1].place
        return replace(answer, status="unsure", doubt=f"{other} fits as well.")
    return answer


def glossary(documents: Sequence[Document], tables: Sequence[Source]) -> list[str]:
    """What a data dictionary, or a database's comments, say of the tables and their columns."""
    names = {stems(name) for t in tables for name in (t.name, *(c.name for c in t.profile.columns))}
    entries = [entry for document in documents for entry in index_of(document).entries]
    entries += (entry for table in tables for entry in entries_in(table.description))
    return [f"{name}: {meaning}" for name, meaning in entries if stems(name) in names]


def _topic(question: str) -> list[Word]:
    """Without the words that only say where to look."""
    spans = [
        found.span() for pattern in (_POINTING, _MEANING) for found in pattern.finditer(question)
    ]
    return [w for w in split(question) if not any(start <= w.start < end for start, end in spans)]
