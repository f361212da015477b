"""Give each text a category, while the model reads as few as it can.

The model reads a varied sample. A classifier learns from that over the texts' vectors, and the
model then reads those of which the classifier is least sure, round after round. Once the classifier
has foretold what the model says of even those, it labels the rest.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hushtable.texts.likeness import (
    SHARPNESS,
    Vectors,
    around,
    classifier,
    clustered,
    embedded,
    spread,
)
from hushtable.texts.progress import Pace, Progress
from hushtable.texts.reader import SUREST, Reader, Sorting
from hushtable_methods.texts.labels import TextLabel, text_fingerprint

# As many as the engine continues side by side.
AT_ONCE = 4
FIRST_TEXTS = 8
# Up to this many, the model reads them all.
FEW_TEXTS = 60
VARIED_TEXTS = 28
MAX_CLUSTERED = 2_000
ROUND_TEXTS = 12
# The model reads no more than the larger of these.
MOST_READ, MOST_READ_SHARE = 300, 0.06
# It ends when, of so many doubtful texts in a row, it has firmly contradicted no more than one.
WATCHED_TEXTS = 24
FIRM = 0.9
AGREEMENT = 0.75
MOST_FOLLOWING = 40
MAX_EXAMPLES = 6
# What a label counts for in training, against one that the model was sure of.
_WEIGHTS = {"person": 10, "model": 1, "group": 1}


class Labeller:
    """Gives texts their categories: some by the model, and the rest by likeness.

    `labels` grows as the work goes on, so what is done is kept if it is stopped.
    """

    def __init__(
        self, reader: Reader, sorting: Sorting, texts: Sequence[str], labels: dict[str, TextLabel]
    ) -> None:
        self._reader, self._texts, self._labels = reader, texts, labels
        self._keys = list(map(text_fingerprint, texts))
        given = ((texts[place], self._label(place)[0]) for place in self._given_by("person"))
        self._sorting = replace(sorting, examples=tuple(given)[-MAX_EXAMPLES:])
        self._pace = Pace(0)

    def label_new(self, every: bool) -> Iterator[Progress]:
        """Label the texts that have no label. With `every`, also those labelled by likeness."""
        new = [place for place, key in enumerate(self._keys) if key not in self._labels]
        new += self._given_by("likeness") if every else []
        self._pace = Pace(len(new))
        if every or len(new) <= FEW_TEXTS:
            yield from self._read(new)
            return
        most = max(MOST_READ, int(len(new) * MOST_READ_SHARE))
        self._pace = Pace(min(len(new), most), may_end_early=True)
        yield from self._read(new[:FIRST_TEXTS])
        if (vectors := (yield from self._vectors())) is None:
            self._pace.most, self._pace.may_end_early = len(new), False
            yield from self._read(new[FIRST_TEXTS:])
            return
        yield from self._read(self._varied(vectors, new[FIRST_TEXTS:]))
        yield from self._read_doubtful(vectors)
        outvoted = self._outvoted(vectors)
        self._labels |= {self._keys[n]: (self._label(n)[0], "likeness", 0) for n in outvoted}
        self._label_by_likeness(vectors, self._unread().tolist())
        # Two opinions differed, so a person should look.
        self._labels |= {self._keys[n]: (self._label(n)[0], "likeness", 0.5) for n in outvoted}

    def follow(self, corrected: Sequence[str]) -> Iterator[Progress]:
        """Label again the texts that are like those which the person corrected.

        Shown the corrections, the model reads again outwards from each, while it comes round.
        """
        if (vectors := (yield from self._vectors())) is None:
            return
        places = {text: place for place, text in enumerate(self._texts)}
        self._pace = Pace(len(corrected) * MOST_FOLLOWING, may_end_early=True)
        for place in (places[text] for text in dict.fromkeys(corrected)):
            right = self._label(place)[0]
            others = [
                n
                for n in self._given_by("model", "group", "likeness")
                if self._label(n)[0] != right
            ]
            order = np.argsort(-vectors[others] @ vectors[place])[:MOST_FOLLOWING]
            for start in range(0, len(order), AT_ONCE):
                batch = [others[each] for each in order[start : start + AT_ONCE]]
                yield from self._read(batch)
                if all(self._label(each)[0] != right for each in batch):
                    break
        if self._given_by("likeness"):
            self._label_by_likeness(vectors, self._given_by("likeness"))

    def _label(self, place: int) -> TextLabel:
        return self._labels[self._keys[place]]

    def _given_by(self, *givers: str) -> list[int]:
        found = map(self._labels.get, self._keys)
        return [place for place, label in enumerate(found) if label and label[1] in givers]

    def _unread(self) -> NDArray[np.intp]:
        return np.setdiff1d(np.arange(len(self._texts)), self._given_by(*_WEIGHTS))

    def _read(self, places: Sequence[int]) -> Iterator[Progress]:
        for start in range(0, len(places), AT_ONCE):
            batch = places[start : start + AT_ONCE]
            labels = self._reader.labels(self._sorting, [self._texts[place] for place in batch])
            self._labels.update(zip((self._keys[place] for place in batch), labels, strict=True))
            yield self._pace.after([(self._texts[n], self._label(n)[0]) for n in batch])

    def _vectors(self) -> Generator[Progress, None, Vectors | None]:
        """The texts', and then one that stands for each category."""
        sorting = self._sorting
        names = [sorting.question, sorting.question] if sorting.is_yes_or_no else sorting.categories
        vectors = yield from embedded(self._reader, [*self._texts, *names], self._pace.first)
        if vectors is not None and sorting.is_yes_or_no:
            # A No is like nothing in particular.
            vectors[-1] = vectors[:-2].mean(axis=0)
        return vectors

    def _varied(self, vectors: Vectors, places: Sequence[int]) -> list[int]:
        """One from each corner of the column, and the likeliest of each category, however rare."""
        own = vectors[places]
        _, centres = clustered(own[spread(len(own), MAX_CLUSTERED)], VARIED_TEXTS)
        typical = np.argmax(centres @ own.T, axis=1)
        likeliest = np.argsort(-vectors[len(self._texts) :] @ own.T, axis=1)[:, :2]
        return [places[each] for each in dict.fromkeys([*typical, *likeliest.flat])]

    def _read_doubtful(self, vectors: Vectors) -> Iterator[Progress]:
        contradicted: list[bool] = []
        while len(unread := self._unread()) and (room := self._pace.most - self._pace.done) > 0:
            chances = self._chances(vectors)[unread]
            second, best = np.sort(chances, axis=1)[:, -2:].T
            chosen = np.argsort(best - second)[: min(ROUND_TEXTS, room)]
            yield from self._read(unread[chosen].tolist())
            for each in chosen:
                category, _, sureness = self._label(unread[each])
                foretold = self._sorting.categories[int(chances[each].argmax())]
                contradicted.append(category != foretold and sureness >= FIRM)
            if len(contradicted) >= WATCHED_TEXTS and sum(contradicted[-WATCHED_TEXTS:]) <= 1:
                return

    def _chances(self, vectors: Vectors) -> NDArray[np.float64]:
        """Of each category, for each text."""
        categories, count = self._sorting.categories, len(self._texts)
        known = {place: self._label(place) for place in self._given_by(*_WEIGHTS)}
        fitted = classifier(
            vectors[[*known, *range(count, len(vectors))]],
            [*(categories.index(label[0]) for label in known.values()), *range(len(categories))],
            [*(_WEIGHTS[by] * sure**2 for _, by, sure in known.values()), *(1 for _ in categories)],
        )
        return np.asarray(fitted.predict_proba(vectors[:count]))

    def _outvoted(self, vectors: Vectors) -> list[int]:
        """Texts that are far nearer to another category's name than the model was sure of its own.

        That counts only for categories which are subjects, as is seen from how often the two agree,
        and not once the person has shown what they mean by them.
        """
        read, categories = self._given_by("model"), self._sorting.categories
        if self._sorting.is_yes_or_no or self._sorting.examples:
            return []
        likeness = around(vectors[: len(self._texts)], vectors[len(self._texts) :])[read]
        own = likeness[range(len(read)), [categories.index(self._label(n)[0]) for n in read]]
        against = (likeness.max(axis=1) - own) * SHARPNESS
        if np.mean(against == 0) < AGREEMENT:
            return []
        sureness = np.array([self._label(place)[2] for place in read])
        loses = (against > np.log(sureness / (1 - sureness))) & (sureness < SUREST)
        return [read[n] for n in np.flatnonzero(loses)]

    def _label_by_likeness(self, vectors: Vectors, places: Sequence[int]) -> None:
        chances = self._chances(vectors)
        for place in places:
            best = int(chances[place].argmax())
            sureness = round(float(chances[place, best]), 3)
            self._labels[self._keys[place]] = (self._sorting.categories[best], "likeness", sureness)
