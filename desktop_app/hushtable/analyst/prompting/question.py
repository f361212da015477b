"""A question as the model reads it: linked words give way to the names that code must use."""

import re

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import Places
from hushtable.analyst.prompting.profile import quoted
from hushtable.sources.profile import Column

_JOINERS = {"and", "or", "of", "the", "to", "in"}
_COMPARING = re.compile(r"(?i)\w{3,}est|(old|young|cheap|heavi|tall|warm|cold|hott|dear)er")
_LEAD_IN = re.compile(r"(?i)\b(in|during|over)( the)? (?=\0`in_)")
_PLACES = re.compile(r"\b(from )?(\d+)(?:st|nd|rd|th) (?:to|through) (\d+)(?:st|nd|rd|th)\b")
_ANSWER_FORMAT = re.compile(r"(?i)\s*answer (with )?(true or false|yes or no)\W*$")


def linked_question(brief: Brief) -> str:
    names: dict[int, str] = {}

    def put(places: Places, name: str) -> None:
        """A name said twice is put in twice; one said in several words, once."""
        last = -9
        for place in sorted(places):
            between = brief.words[last + 1 : place]
            goes_on = place - last <= 3 and all(
                w.plain in _JOINERS and w.place not in names for w in between
            )
            names.update(
                {word.place: "" for word in between if goes_on} | {place: "" if goes_on else name}
            )
            last = place

    for link in brief.named:
        said = brief.said(link.places)
        if link.strength < 1 and _COMPARING.fullmatch(said):
            put(link.places, f"{_plain_end(said, link.column.profile)} {quoted(link.name)}")
        else:
            put(_in_full(brief, link.places), quoted(link.name))
    for offer in brief.conditions:
        put(offer.places, f"`{offer.name}`")
    # The marks \0 and \1 enclose what was put in, so that quotes round the old words can go.
    text = brief.question
    for word in reversed(brief.words):
        if (name := names.get(word.place)) is not None:
            start = word.start if name else brief.words[word.place - 1].end
            text = text[:start] + (name and f"\0{name}\1") + text[word.end :]
    text = re.sub(r"""["'‘“](\x00[^\x01]+\x01)[)%]?["'’”]""", r"\1", _LEAD_IN.sub("", text))
    text = re.sub(r"(?<=\x01)['’]s\b|[$£€](?=\x00)|[\x00\x01]", "", _ANSWER_FORMAT.sub("", text))
    text = _PLACES.sub(r"from \2 to \3", text)
    unplaced = [
        f"`{offer.name}`" for offer in brief.conditions if not offer.places and offer.required
    ]
    unplaced += [quoted(link.name) for link in brief.named if not link.places]
    return " ".join([*text.split(), *unplaced])


def _plain_end(said: str, column: Column) -> str:
    """The windiest has the highest Wind; the oldest may have the highest Age or the lowest Born."""
    cues = cues_in(said)
    if "extreme" not in cues or column.type == "date" or column.is_year:
        return said
    return "lowest" if "low" in cues else "highest"


def _in_full(brief: Brief, places: Places) -> Places:
    """Without the lone words that only echo a name of several."""
    joined = frozenset(p for p in places if places & {p - 2, p - 1, p + 1, p + 2})
    lone = [word for word in brief.words if word.place in places]
    telling = [word for word in lone if word.stem not in brief.view.things] or lone
    return joined or frozenset(word.place for word in telling if word.stem == telling[0].stem)


def column_kinds(brief: Brief) -> dict[str, str]:
    return {quoted(link.name)[1:-1]: kind_of(link.column.profile) for link in brief.named}


def kind_of(column: Column) -> str:
    if column.type == "text":
        return "label" if column.distinct > 0.9 * column.filled else "group"
    if column.type == "number":
        return (
            "group" if column.is_year else "label" if column.is_id and column.unique else "measure"
        )
    return "flag" if column.type == "boolean" else "date"
