"""A question as the model reads it: linked words give way to the names that code must use."""

import re

from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import Places
from hushtable.analyst.prompting.profile import quoted
from hushtable.sources.profile import Column

_EXTREME = re.compile(r"(?i)\w{3,}(est|er)$")


def linked_question(brief: Brief) -> str:
    names: dict[int, str] = {}
    unplaced = [f"`{offer.name}`" for offer in brief.conditions if not offer.places and offer.required]
    unplaced += [quoted(link.name) for link in brief.named if not link.places]

    def put(places: Places, name: str) -> None:
        for place in sorted(places):
            # A name said twice is put in twice; one said in several words, once.
            names[place] = "" if place - 1 in places or (place - 2 in places and place - 1 not in names) else name

    for link in brief.named:
        if len(link.places) == 1 and link.strength < 1 and _EXTREME.match(said := brief.said(link.places)):
            names[min(link.places)] = f"{said} {quoted(link.name)}"
        else:
            put(link.places, quoted(link.name))
    for offer in brief.conditions:
        put(offer.places, f"`{offer.name}`")
    text = brief.question
    for word in reversed(brief.words):
        if word.place in names:
            start = word.start if names[word.place] else brief.words[word.place - 1].end
            text = f"{text[:start]}\0{names[word.place]}\0{text[word.end :]}"
    # Marks that belonged to the replaced words go with them.
    text = re.sub(r"""(?<!\w)["'‘“]\0+([^\0]+)\0+[)%]?["'’”]""", r"\1", text)
    text = re.sub(r"\0['’]s\b", "", text).replace("\0", "")
    return " ".join([*text.split(), *unplaced])


def column_kinds(brief: Brief) -> dict[str, str]:
    return {quoted(link.name)[1:-1]: kind_of(link.column.profile) for link in brief.named}


def kind_of(column: Column) -> str:
    if column.type == "text":
        return "label" if column.distinct > 0.9 * column.filled else "group"
    if column.type == "number":
        return "group" if column.is_year else "label" if column.is_id and column.unique else "measure"
    return "flag" if column.type == "boolean" else "date"
