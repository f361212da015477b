"""A choice such as "Did Leeds or York sell more?" opens as if for a yes, but asks for a name."""

import re
from collections.abc import Callable

from hushtable.analyst.linking.asked import COMPARATIVES
from hushtable.analyst.linking.brief import Brief

_OPENING = re.compile(r"(?i)\W*(?=(is|are|was|were|do|does|did|has|have|had)\b)")
_JOINING = re.compile(r"(?i),? or (?:(?:in|on|at|for|from|by|to|with) )?(?:the )?")
_EITHER_WILL_DO = re.compile(r"(?i)\b(any\w*|either|ever|than|if|whether)\b|\bor (more|less|not)\b")


def as_choice(whole: Brief, link: Callable[[str], Brief]) -> Brief | None:
    """The brief for the order that a small model knows: "Which Town did sell more, A or B?"."""
    question, opening = whole.question, _OPENING.match(whole.question)
    offer = next((o for o in whole.conditions if o.values[1:] and _JOINING.search(o.said)), None)
    if not (opening and offer) or whole.asked.numbers or _EITHER_WILL_DO.search(question):
        return None
    start, end = whole.words[min(offer.places)].start, whole.words[max(offer.places)].end
    before = re.sub(r"(?i)\bthe $", "", question[opening.end() : start])
    rest = " ".join(f"{before} {question[end:].rstrip('?.! ')}".split())
    if not any(words.search(rest) for words in COMPARATIVES.values()):
        return None
    column, options = offer.columns[0], _JOINING.sub(" or ", offer.said)
    choice = link(f"Which {column} {rest[0].lower()}{rest[1:]}, {options}?")
    return choice if choice.subject and choice.subject.name == column else None
