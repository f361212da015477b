"""Which columns the words of a question name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from hushtable.analyst.linking import words as lexicon
from hushtable.analyst.linking.links import STRONG, ColumnLink, ViewColumn
from hushtable.analyst.linking.words import Places, Word, is_typo, name_words, stem, stems

# Parts of a name that say what sort of column it is rather than what it is about.
_SORT_WORDS = frozenset(stems("id no number num nr code key count index name"))
_NO_HEADS = _SORT_WORDS | set(stems("type status level usd eur gbp min kg km cm yrs pct percent"))
_PREPOSITIONS = {"of", "in", "from", "per", "at", "with", "since", "for", "by", "to"}
# What a thing is sold for is not what it cost.
_ASKING_PRICE = {"selling", "sale", "sales", "retail", "list", "asking"}
_OPERATORS = {"times", "multiplied", "divided"}
_OURSELVES = {"company", "business", "firm", "organisation", "organization"}
_LABEL_WORDS = _SORT_WORDS - set(stems("name index"))
SAME, TYPO, START, SYNONYM, SKELETON = 1.0, 0.9, 0.85, 0.8, 0.75


@dataclass(frozen=True)
class _Match:
    """`weight` grows with the words matched, `cover` with the share of the name that they are."""

    column: ViewColumn
    places: Places
    weight: float
    cover: float
    likeness: float
    names_head: bool = True


def link_columns(
    words: Sequence[Word], columns: Sequence[ViewColumn], things: frozenset[str] = frozenset()
) -> list[ColumnLink]:
    """In the question's order. `things` are the stems of what the rows are, such as "order"."""
    shared = Counter(stem(part) for column in columns for part in set(name_words(column.name)))
    links: list[ColumnLink] = []
    free, waiting = list(words), list(columns)
    while matches := [m for column in waiting if (m := _match(free, column, shared, things))]:
        matches.sort(key=lambda match: (-round(match.weight + match.cover, 3), _doubtful(match)))
        best = matches[0]
        exact = best.likeness * best.cover == 1
        rivals = [
            m
            for m in matches[1:]
            if m.places == best.places
            and m.cover > best.cover - 0.2
            and (m.likeness == SAME or not exact)
        ]
        strength = best.likeness * min(1.0, 0.6 + 0.4 * best.cover)
        strength = max(strength, STRONG) if best.cover >= 0.25 else strength
        strength = strength if best.names_head else min(strength, STRONG - 0.1)
        if any(
            _doubtful(rival) == _doubtful(best) and rival.cover >= best.cover for rival in rivals
        ):
            strength = min(strength, STRONG - 0.1)
        if (
            all(w.stem in things or not w.is_content for w in free if w.place in best.places)
            and best.likeness * best.cover < 1
        ):
            strength = min(strength, STRONG - 0.2)
        links.append(
            ColumnLink(best.column, best.places, strength, tuple(m.column.name for m in rivals[:3]))
        )
        free = [word for word in free if word.place not in best.places]
        by_synonym = (
            best.likeness <= SYNONYM and best.cover < 0.5 and best.column.profile.is_measure
        )
        if (
            by_synonym
            and any(link.strength > 0.85 and link.column.profile.is_measure for link in links)
            and shared[stem(name_words(best.column.name)[-1])] > 1
        ):
            links.pop()
        waiting.remove(best.column)
    links = _with_repeats(links, words, [word for word in free if word.stem not in things])
    return sorted(links + _money(free, waiting, links), key=lambda link: min(link.places))


def _doubtful(match: _Match) -> bool:
    return match.column.profile.is_id or match.column.profile.distinct <= 1


def _with_repeats(
    links: list[ColumnLink], words: Sequence[Word], free: list[Word]
) -> list[ColumnLink]:
    """A column that is named twice accounts for its words both times."""
    said = {word.place: word.stem for word in words}
    return [
        replace(
            link,
            places=link.places
            | {
                w.place
                for w in free
                if w.is_content
                and w.stem in map(said.get, link.places)
                and (link.column.profile.is_measure or w.plain not in lexicon.MONEY)
            },
        )
        for link in links
    ]


def _match(
    words: Sequence[Word], column: ViewColumn, shared: Counter[str], things: frozenset[str]
) -> _Match | None:
    parts = name_words(column.name)
    if whole := _whole_name(words, parts, column.name):
        # Said again, the name must not be left for a look-alike to claim.
        places = whole
        while again := _whole_name([w for w in words if w.place not in places], parts, column.name):
            places |= again
        return _Match(column, places, len(whole), 1.0, SAME)
    if column.profile.type != "number" and column.profile.distinct <= 2:
        # Income is a sum of money, and not the yes or no of Paid.
        words = [w for w in words if w.plain not in lexicon.MONEY or w.stem in map(stem, parts)]
    found = [
        [(like, w) for w in words if (like := _likeness(w, part, column.name))] for part in parts
    ]
    anchors = [
        word
        for part, hits in zip(parts, found, strict=True)
        for _, word in hits
        if word.is_content and (stem(part) not in _SORT_WORDS or len(parts) == 1)
    ]
    # A word that many names share says little about which of them is meant.
    worth = [
        0.3 if stem(p) in _SORT_WORDS or stem(p) in lexicon.FILLER else shared[stem(p)] ** -0.5
        for p in parts
    ]
    likeliest_first = sorted(
        zip(worth, found, strict=True),
        key=lambda part: -max((hit[0] for hit in part[1]), default=0),
    )
    linking = {word.place for word in words if word.plain in _PREPOSITIONS}
    best = None
    for anchor in sorted(anchors, key=lambda word: word.plain in lexicon.MONEY):
        taken: dict[int, tuple[float, float]] = {}
        for part_worth, hits in likeliest_first:
            near = [
                (like - abs(w.place - anchor.place) / 100, like, w.place)
                for like, w in hits
                if abs(w.place - anchor.place) <= min(len(parts), 3) + 2 * w.is_content - 1
                and w.place not in taken
                and (w == anchor or not _stands_apart(w, anchor, words))
            ]
            if near:
                taken[max(near)[2]] = (max(near)[1], part_worth)
        cover = sum(part_worth for _, part_worth in taken.values()) / sum(worth)
        likeness = sum(like for like, _ in taken.values()) / len(taken)
        # That "of" or "at" stands in a name too is little evidence.
        weight = sum(like * (0.2 if place in linking else 1) for place, (like, _) in taken.items())
        match = _Match(column, frozenset(taken), weight, cover, likeness)
        if best is None or weight + cover > best.weight + best.cover:
            best = match
    if best and best.cover < 1 and len(best.places) == 1:
        (word,) = (word for word in words if word.place in best.places)
        # "How many orders" counts rows; it does not ask for Order Date or Order Number.
        if word.stem in things or (best.likeness < TYPO and best.cover < 0.3):
            return None
        before = next((w.plain for w in words if w.place == word.place - 1), "")
        if column.profile.distinct <= 1 or (best.likeness < TYPO and before in _ASKING_PRICE):
            return None
        # To employ or to play is to ask for no Employee Number or Player ID.
        doer = any(
            part.startswith(word.stem)
            and len(part) > len(word.stem)
            and part.endswith(("er", "ee"))
            for part in parts
        )
        if column.profile.is_id and doer and word.plain.removesuffix("s") not in parts:
            return None
        if before in ("our", "this") and word.plain in _OURSELVES:
            return None
        if word.plain.endswith("ed") and parts[-1] == "type":
            return None
        if not any(_likeness(word, head, column.name) for head in _heads(column.name)):
            vague = best.likeness < START or word.plain in lexicon.MONEY or word.stem == "unit"
            # People join or leave on a date without naming it.
            vague = vague and not (column.profile.type == "date" and word.plain.endswith("ed"))
            return None if vague else replace(best, cover=min(best.cover, 0.24), names_head=False)
        if stem(parts[-1]) in _LABEL_WORDS:
            return replace(best, cover=0.2)
    return best


def _stands_apart(word: Word, anchor: Word, words: Sequence[Word]) -> bool:
    """An office's sales are no Sales Office, and the cheapest fuel is no Cost Plus Fuel."""
    first, last = sorted((word, anchor), key=lambda each: each.place)
    owned = any(w.plain == "s" and w.place == first.place + 1 for w in words)
    ranks = any(w.plain.endswith("est") and w.stem in lexicon.SYNONYMS for w in (word, anchor))
    combined = any(first.place < w.place < last.place and w.plain in _OPERATORS for w in words)
    return (owned and last.plain in lexicon.MONEY) or ranks or combined


def _heads(name: str) -> list[str]:
    """What a column is: Years In Role is years, and Length (Pages) is a length, and pages."""
    main, _, bracketed = name.partition("(")
    parts = name_words(main)
    parts = parts[:1] + list(takewhile(lambda part: part not in _PREPOSITIONS, parts[1:]))
    telling = [
        part
        for part in parts
        if part == "person"
        or (stem(part) not in _NO_HEADS and stem(part) not in lexicon.FILLER and not part.isdigit())
    ]
    return telling[-1:] + name_words(bracketed)


def _whole_name(words: Sequence[Word], parts: list[str], name: str) -> Places | None:
    """The name as written, run together, or spelled out from its initials."""
    joined, wanted = "".join(parts), tuple(map(stem, parts))
    for length in range(min(len(parts) + 2, 10), 0, -1):
        for first in range(len(words) - length + 1):
            run = words[first : first + length]
            if run[-1].place - run[0].place >= length:
                continue
            same = tuple(w.stem for w in run) == wanted or stem(
                "".join(w.plain for w in run)
            ) == stem(joined)
            # A name such as "To" or "A" is only meant when it is written as in the table.
            if same and (len(joined) > 3 or run[0].is_content or (run[0].text == name and first)):
                return frozenset(word.place for word in run)
            initials = "".join(word.plain[0] for word in run)
            if (
                length >= 3 - (name.isupper() and name != "ID")
                and initials == joined
                and all(word.is_content or word.plain == "per" for word in run)
            ):
                return frozenset(word.place for word in run)
            lettered = (
                length == 2
                and len(joined) > 4
                and joined == run[0].plain[0] + run[1].plain.removesuffix("s")
            )
            if len(parts) == 1 < length and (
                _runs_together(joined, run) or (lettered and run[0].stem not in lexicon.FILLER)
            ):
                return frozenset(word.place for word in run)
            content = [word for word in run if word.plain not in ("and", "or")]
            clipped = (
                len(content) == len(parts) > 1
                and len(joined) > 4
                and run[0] in content
                and run[-1] in content
            )
            if clipped and all(
                w.is_content and len(p) > 1 and w.plain.startswith(p)
                for w, p in zip(content, parts, strict=True)
            ):
                return frozenset(word.place for word in run)
    return None


def _runs_together(name: str, run: Sequence[Word]) -> bool:
    """As custaddr does: each word gives three letters or more."""
    if not run:
        return not name
    word = run[0].plain
    return any(
        name.startswith(word[:size]) and _runs_together(name[size:], run[1:])
        for size in range(3, len(word) + 1)
    )


def _likeness(word: Word, part: str, name: str) -> float:
    full = lexicon.ABBREVIATIONS.get(part, part)
    if stem(
        lexicon.ABBREVIATIONS.get(word.plain, word.plain)
        if word.is_content and not word.text.isupper()
        else word.plain
    ) == stem(full) or part in (word.plain, word.plain.removesuffix("s") * word.is_content):
        return SAME
    if not word.is_content:
        return 0
    if is_typo(word.plain, full) or is_typo(word.plain.removesuffix("s"), full):
        return TYPO
    # A technician is no technique, and an artist no art.
    clipped = (
        len(word.plain) >= 5 and part.startswith(word.plain) and not part.endswith(("ian", "ist"))
    )
    if len(part) >= 4 and (word.plain.startswith(part) or clipped):
        return START
    if len(word.plain) > 4 and part[1:] == word.plain:
        return SYNONYM
    if len(word.stem) > 3 and part in (f"{word.stem}r", f"{word.stem}er"):
        return START
    if stem(full) in lexicon.SYNONYMS.get(word.stem, ()):
        return SYNONYM
    # To be qualified is to have a Qualification.
    if word.plain.endswith("ed") and len(word.plain) > 7 and part.startswith(word.plain[:-3]):
        return SYNONYM
    letters = iter(word.plain)
    shortened = (
        3 <= len(part) <= 4 < len(word.plain) and name.isupper() and part[0] == word.plain[0]
    )
    return SKELETON if shortened and all(letter in letters for letter in part) else 0


def main_money_column(columns: Sequence[ViewColumn]) -> ViewColumn | None:
    measures = [column for column in columns if column.profile.is_measure]
    for wanted in lexicon.MONEY_COLUMNS:
        for column in measures:
            parts = [stem(lexicon.ABBREVIATIONS.get(p, p)) for p in name_words(column.name)]
            # Total Years is no money, but Order Total and Total Price are.
            if wanted in parts and (
                wanted != "total" or parts[-1] in ("total", "price", "cost", "paid", "spent")
            ):
                return column
    return next((column for column in measures if column.profile.unit not in (None, "%")), None)


def _money(
    free: list[Word], columns: list[ViewColumn], links: list[ColumnLink]
) -> list[ColumnLink]:
    """People say "revenue" or "spend" whatever the column of amounts is called."""
    places = frozenset(word.place for word in free if word.plain in lexicon.MONEY)
    column = main_money_column(columns)
    has_measure = any(link.strong and link.column.profile.is_measure for link in links)
    if places and column:
        return [ColumnLink(column, places, STRONG - 0.2 * has_measure)]
    return [] if has_measure else _what_we_pay(free, columns)


def _what_we_pay(free: list[Word], columns: list[ViewColumn]) -> list[ColumnLink]:
    """That is the table's cost, unless it is the cost of one unit."""
    places = frozenset(
        verb.place
        for who, verb in pairwise(free)
        if who.plain in ("we", "i") and verb.plain in ("pay", "paid")
    )
    costs = [c for c in columns if c.profile.is_measure and "cost" in name_words(c.name)]
    if not places or len(costs) != 1 or {"unit", "per"} & set(name_words(costs[0].name)):
        return []
    return [ColumnLink(costs[0], places, STRONG)]
