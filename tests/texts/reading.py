"""Stand-ins for the two models, and texts whose right labels are known."""

import itertools
import json
import re
import zlib

import numpy as np

from hushtable_models.errors import CancelledError
from hushtable_models.requests import Completion, Fork
from tests.support import Scripted

SUBJECTS = {
    "Delivery": ("parcel courier late", "courier lost parcel", "delivery parcel delayed"),
    "Billing": ("invoice charged twice", "charged wrong invoice", "billing invoice overdue"),
    "Login": ("password reset locked", "locked out password", "login password expired"),
}


def tickets(count):
    """Different texts, each with its subject."""
    said = itertools.cycle((words, subject) for subject, its in SUBJECTS.items() for words in its)
    return {
        f"{words} again {n}": subject
        for n, (words, subject) in zip(range(count), said, strict=False)
    }


def subject_of(text):
    return next((s for s, its in SUBJECTS.items() if any(words in text for words in its)), None)


class Reading(Scripted):
    """It knows `SUBJECTS`, and says Yes to the first.

    Texts that share words, or a subject, have like vectors.
    It is `unsure` of some texts, and waits for Stop once it has read `stalls_after`.
    """

    def __init__(self, *replies, embeds=True, unsure=(), stalls_after=None):
        super().__init__(*replies)
        self.embeds, self.unsure, self.stalls_after, self.read_texts = (
            embeds,
            unsure,
            stalls_after,
            [],
        )

    def embed(self, texts, stop):
        vectors = np.full((len(texts), 256), 0.01)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall("[a-z]+", f"{text} {subject_of(text) or ''}".lower()):
                vector[zlib.crc32(word.encode()) % 256] += 1
        return (
            (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).tolist()
            if self.embeds
            else []
        )

    def write(self, request, stop):
        if request.prompt.lane != "texts":
            return super().write(request, stop)
        if self.stalls_after is not None and len(self.read_texts) >= self.stalls_after:
            stop.wait()
            raise CancelledError
        self.requests.append(request)
        return [self._reply(request, opening) for opening in request.openings]

    def _reply(self, request, opening):
        message = request.prompt.turns[-1]
        if message.startswith("Name the subject"):
            return Completion(subject_of(message))
        text = (opening or message).partition("\nCategory:")[0].rpartition("Text: ")[2].strip('"')
        self.read_texts.append(text)
        if message.startswith("Copy from"):
            amount = re.search(r"£[\d.]+", text)
            return Completion(f'"{amount[0]}"' if amount else "none")
        if not opening:
            return Completion("Yes" if subject_of(text) == "Delivery" else "No")
        offered = [json.loads(each).strip() for each in re.findall(r'" [^"]+"', request.grammar)]
        # It follows an example that shares its words.
        taught = re.findall(r'Text: "(.*) \d+"\nCategory: (.*)', message)
        label = next((given for words, given in taught if text.startswith(words)), subject_of(text))
        forks = (Fork(f"{opening} ?", 0.2),) if text in self.unsure else ()
        return Completion(f"{opening} {label if label in offered else offered[0]}", forks=forks)
