"""Two versions of one table, set side by side: what is new, missing or changed."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.links import Offer, ViewColumn
from hushtable.analyst.linking.view import View, own_columns
from hushtable.analyst.linking.words import Places, Word, identifier, name_words, places_in, stems
from hushtable.sources.display import plain_rows
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

SAMPLED_KEYS = 200_000
COMPARED_ROWS = 300
_CHANGES = {
    "changed": r"chang\w+|differ\w*|modified|updated|edited|amended",
    "same": r"unchanged|the same|identical",
    "new": r"new|added|appeared",
    "missing": r"missing|removed|deleted|dropped|gone|disappeared|no longer( there| listed)?|discontinued",
}
_ALL = re.compile(r"(?i)\b(reconcile|differences|compare|what(.s| has| is)? (changed|different))\b")
_FILES = re.compile(
    r"(?i)\b((the )?(two|both|old|new|first|second|latest|other) )?(tables?|files?|sheets?|versions?|lists?)\b"
)
_ONLY_IN = re.compile(r"(?i)\bin (.+?) (?:but|and) not in (.+)")
_EARLIER = stems("old before previous prior last original")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
# Part of the answer's code, so that it stands alone.
_RECONCILE = """def reconcile(before, after, key):
    rows = after.merge(before, on=key, how='outer', suffixes=('', ' before'), indicator='change')
    new, missing = rows['change'] == 'left_only', rows['change'] == 'right_only'
    rows['changed columns'] = ''
    for name in after.columns.intersection(before.columns).drop(key):
        now, then = rows[name], rows[name + ' before']
        differs = (now != then) & (now.notna() | then.notna()) & ~new & ~missing
        rows.loc[differs, 'changed columns'] += name + ', '
        rows[name] = now.where(~missing, then)
    rows['changed columns'] = rows['changed columns'].str.removesuffix(', ')
    rows['change'] = np.select([new, missing, rows['changed columns'] != ''], ['new', 'missing', 'changed'], 'same')
    return rows.set_index([key, 'change', 'changed columns']).reset_index()
"""


def reconciled(
    question: str, words: Sequence[Word], meant: Source, sources: Sequence[Source]
) -> View | None:
    """None unless the question asks after changes, and `meant` has another version."""
    spoken = frozenset(
        p for found in _FILES.finditer(question) for p in places_in(words, found.span())
    )
    if not (
        _ALL.search(question) or _ONLY_IN.search(question) or any(_said(question, words, spoken))
    ):
        return None
    pairs = ((a, b, _key(a, b)) for a, b in combinations(sources, 2) if meant in (a, b))
    if not (found := next((pair for pair in pairs if pair[2]), None)):
        return None
    before, after = sorted(found[:2], key=_age)
    named = {stem for table in (before, after) for stem in stems(table.name)} - {"new"}
    spoken |= {word.place for word in words if word.stem in named}
    own = own_columns(after)
    earlier = [
        ViewColumn(f"{c.name} before", c.profile, c.sources)
        for c in own_columns(before)
        if c.name != found[2] and after.profile.column(c.name)
    ]
    kinds = tuple((kind, 1) for kind in _CHANGES)
    change = ViewColumn(
        "change", Column("change", "text", after.profile.rows, 0, len(kinds), common=kinds)
    )
    if not (offers := list(_offers(question, words, spoken, own, after))):
        return None
    setup = f"{_RECONCILE}df = reconcile({before.name}, {after.name}, {found[2]!r})\n"
    return View((after, before), (*own, *earlier, change), setup, spoken, tuple(offers))


def _said(
    question: str, words: Sequence[Word], spoken: Places
) -> Iterator[tuple[str, re.Match[str], Places]]:
    for kind, pattern in _CHANGES.items():
        for found in re.finditer(rf"(?i)\b({pattern})\b", question):
            if (places := places_in(words, found.span())) - spoken:
                yield kind, found, places
                break


def _offers(
    question: str, words: Sequence[Word], spoken: Places, own: Sequence[ViewColumn], after: Source
) -> Iterator[Offer]:
    said = list(_said(question, words, spoken))
    if only := _ONLY_IN.search(question):
        inside, outside = (len(set(stems(part)) & set(stems(after.name))) for part in only.groups())
        later = inside > outside or re.search(r"(?i)\b(new|second|latest)\b", only[1])
        said = [("new" if later else "missing", only, places_in(words, only.span()))]
    everywhere = frozenset(place for *_, places in said for place in places)
    links = link_columns([w for w in words if w.place not in spoken | everywhere], own)
    if len(said) == 1 and (not (whole := _ALL.search(question)) or only):
        kind, found, places = said[0]
        if kind == "missing" and re.search(
            r"(?i)\bmissing (values?|data|cells?)|\b(have|has|with) (an? )?missing", question
        ):
            return
        name, code, columns = kind, f"df['change'] == {kind!r}", ("change",)
        beside = [
            n
            for n in links
            if n.strong
            and not n.column.profile.is_id
            and min(abs(p - q) for p in n.places for q in places) <= 2
            and (n.column.profile.is_measure or min(n.places) > 1)
        ]
        if kind == "changed" and beside:
            column = beside[0].name
            name, places = f"{identifier(column)}_changed", places | beside[0].places
            now, then = f"df[{column!r}]", f"df[{column + ' before'!r}]"
            code = f"({code}) & ({now} != {then})" + f" & ({now}.notna() | {then}.notna())" * bool(
                beside[0].column.profile.gaps
            )
        yield Offer("condition", name, code, found[0], columns, places)
    elif len(said) > 1 or (
        (whole := _ALL.search(question)) and not any(link.strong for link in links)
    ):
        places = everywhere | (
            places_in(words, whole.span()) if len(said) < 2 and whole else frozenset()
        )
        kinds = [kind for kind, *_ in said] if len(said) > 1 else ["new", "missing", "changed"]
        yield Offer(
            "condition",
            "different",
            f"df['change'].isin({kinds!r})",
            "what changed",
            ("change",),
            places,
        )


def _key(first: Source, second: Source) -> str | None:
    """Versions share most columns and many rows. Files for two months share only columns."""
    shared = [(a, b) for a in first.profile.columns if (b := second.profile.column(a.name))]
    if len(shared) < 0.7 * max(len(first.profile.columns), len(second.profile.columns)):
        return None
    for a, b in sorted(shared, key=lambda pair: not pair[0].is_id):
        if a.unique and b.unique and not (a.gaps or b.gaps or a.is_measure) and a.type == b.type:
            ours, theirs = (set(table.values(a.name, SAMPLED_KEYS)) for table in (first, second))
            if len(ours & theirs) >= 0.3 * min(len(ours), len(theirs)):
                return a.name
    return None


def are_copies(first: Source, second: Source) -> bool:
    """Whether most rows of one stand in the other, key and all."""
    if not _key(first, second):
        return False
    names = [column.name for column in first.profile.columns]
    ours, theirs = (
        {tuple(row) for row in plain_rows(table.page(0, COMPARED_ROWS).select(names))}
        for table in (first, second)
    )
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _age(table: Source) -> tuple[object, ...]:
    """By the name, where it tells. Otherwise the one opened first stays first."""
    parts = name_words(table.name)
    years = [int(part) for part in parts if re.fullmatch(r"(19|20)\d\d", part)]
    months = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
    numbers = [int(part) for part in parts if part.isdigit()]
    return (not set(stems(table.name)) & set(_EARLIER), "new" in parts, years, months, numbers)
