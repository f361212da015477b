"""Let the model choose among passages that fit a question's words about equally well."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.documents.passages import Hit
from hushtable.analyst.words import stems
from hushtable_models.requests import Model, Prompt, Request

MAX_READ = 6
# Only passages that score this share of the best are read.
CLOSE = 0.6
MAX_SENTENCE_CHARS = 300
_EXAMPLES = (
    "After each fact, write a question that it answers.",
    "The ferry leaves Bergen at seven each morning.",
    "When does the boat go?",
    "Maria Lund has captained the Seagull since 2019.",
    "Who is the skipper?",
)


def _varied(hits: Sequence[Hit]) -> list[Hit]:
    """Reports repeat themselves, so each next sentence is the one that adds most new words."""
    fresh = {hit: set(stems(hit.sentence)) for hit in hits}
    sizes, chosen = {hit: len(words) or 1 for hit, words in fresh.items()}, list[Hit]()
    while fresh and len(chosen) < MAX_READ:
        chosen.append(max(fresh, key=lambda hit: hit.score * (1 + len(fresh[hit]) / sizes[hit])))
        seen = fresh.pop(chosen[-1])
        fresh = {h: words - seen for h, words in fresh.items() if h.sentence != chosen[-1].sentence}
    return chosen


def reranked(model: Model, question: str, hits: Sequence[Hit], stop: threading.Event) -> list[Hit]:
    """Sort the best hits by how likely each sentence makes the question.

    A small model judges that better than it answers. The scores of those that it read are then
    log-probabilities, lifted by the words'.
    """
    read = _varied([hit for hit in hits if hit.score >= CLOSE * hits[0].score])
    if len(read) < 2:
        return read

    def scored(hit: Hit) -> Hit:
        above = "".join(f"{heading}: " for heading in hit.passage.headings[-1:])
        prompt = Prompt(_EXAMPLES, "", (above + hit.sentence[:MAX_SENTENCE_CHARS],), "documents")
        (asked,) = model.write(Request(prompt, (question,), max_tokens=0), stop)
        return replace(hit, score=asked.logprob + hit.score / 2)

    return sorted(map(scored, read), key=lambda hit: -hit.score)
