"""Answer with a quotation."""

from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.documents.index import entries_in, index_of
from hushtable.analyst.documents.passages import Hit, search
from hushtable.analyst.steps import Answer, Citation
from hushtable.analyst.words import Word, name_stems, split, stems
from hushtable.computation.words import listed
from hushtable.sources.source import Document, Source

SURE_COVER, LEAST_COVER = 0.6, 0.3
# A passage elsewhere that scores within this of the best may as well be the one.
RIVAL = 1.0
MAX_CITATIONS = 3


def passages_for(question: str, documents: Sequence[Document]) -> list[Hit]:
    return search(_topic(question, documents), documents) if documents else []


def hints_of(hits: Sequence[Hit]) -> list[str]:
    """The model chooses between tables and documents, so it is shown what those have to say."""
    fitting = (hit for hit in hits[:1] if hit.cover >= LEAST_COVER)
    return [f'Hint: a quotation that may answer this is "{hit.sentence[:200]}"' for hit in fitting]


def quote(question: str, hits: Sequence[Hit]) -> Answer:
    missing = [
        w
        for w in _topic(question, [hit.document for hit in hits[:1]])
        if w.is_content and not (hits and w in hits[0].found)
    ]
    absent = listed((f"“{word.text}”" for word in missing), "or")
    if not hits or hits[0].cover < LEAST_COVER:
        return Answer(
            question,
            "declined",
            f"The documents cannot answer that: no passage speaks of {absent or 'that'}.",
        )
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


def _topic(question: str, documents: Sequence[Document]) -> list[Word]:
    """A word of a document's name that is nowhere in its text only says where to look."""
    names = {
        part for d in documents for part in name_stems(d.name) if part not in index_of(d).counts
    }
    return [word for word in split(question) if word.stem not in names]


def glossary(documents: Sequence[Document], tables: Sequence[Source]) -> list[str]:
    """What a data dictionary, or a database's comments, say of the tables and their columns."""
    names = {stems(name) for t in tables for name in (t.name, *(c.name for c in t.profile.columns))}
    entries = [entry for document in documents for entry in index_of(document).entries]
    entries += (entry for table in tables for entry in entries_in(table.description))
    return [f"{name}: {meaning}" for name, meaning in entries if stems(name) in names]
