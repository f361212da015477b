"""Small edits that need no model. Each is only a candidate: it is run and judged like any other."""

import re
from collections.abc import Iterator

from rapidfuzz import process, utils

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging.coverage import written_columns
from hushtable.analyst.judging.faults import Fault
from hushtable.analyst.judging.operations import as_mask
from hushtable.analyst.judging.regrouping import divided, regrained, tallied
from hushtable.analyst.judging.shape import is_mask, shown_columns
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.values import known_values
from hushtable.analyst.prompting.profile import quoted
from hushtable_kernel.wire import ResultTable

NEAR_MISS = 80
_REMOVED_IDIOMS = {
    r"df = pd\.read_\w+\(.*\)\n": "",
    r"\.applymap\(": ".map(",
    r"\.dt\.week\b": ".dt.isocalendar().week",
    r"np\.NaN": "np.nan",
    r"\.fillna\(method='([fb]fill)'\)": r".\1()",
    r"(resample\(')([MQY])'": r"\1\2E'",
    r"(to_period\('[MQY])E'": r"\1'",
    r"\.(mean|corr|std|median)\(\)": r".\1(numeric_only=True)",
    r"(?<=[\])])\[(-?\d)\]": r".iloc[\1]",
    r"\.tolist\(\)$": "",
    r", subset=[^)]*(?=\))": "",
    r"\) and \(": ") & (",
    r"\) or \(": ") | (",
    r"(?<=& )(df\['[^']+'\] [<>=!]=? [\w.']+)|(?<=\[)(df\['[^']+'\] [<>=!]=? [\w.']+)(?= &)": r"(\1\2)",
}
_OPPOSITES = {
    "idxmax": "idxmin", "nlargest": "nsmallest", ".max(": ".min(", ".head(": ".tail(",
    "ascending=False": "ascending=True",
}  # fmt: skip
_OPPOSITES |= {low: high for high, low in _OPPOSITES.items()}
_MEASURE = r"\.(?:sum|mean|median|std|var|count|nunique|max|min|any|all|tolist)\(\)"
_TEST = r"df\[{}\] [<>=!]=? (?:'[^']*'|[\w.-]+)"


def after_error(brief: Brief, attempt: Attempt) -> Iterator[str]:
    code, error = attempt.written, attempt.outcome.error or ""
    if missed := re.match(r"KeyError: .*?'(.+?)'", error):
        near = process.extractOne(
            missed[1], brief.column_names, processor=utils.default_process, score_cutoff=NEAR_MISS
        )
        if near:
            yield re.sub(rf"""(['"]){re.escape(missed[1])}\1""", lambda _: quoted(near[0]), code)
    if unknown := re.match(r"NameError: name '(\w+)'", error):
        name = unknown[1]
        for offer in brief.conditions:
            if offer not in attempt.offers:
                yield re.sub(rf"(?<![\w']){name}(?![\w'])", offer.name, code)
        if all(word.plain != name for word in brief.unlinked):
            yield re.sub(rf"(?<=df)\[{name}\]|{name} & | & {name}\b", "", code)
    for link in brief.named:
        yield re.sub(as_mask(link.name), r"\1", code)
    for old, new in _REMOVED_IDIOMS.items():
        yield re.sub(old, new, code)


def after_fault(brief: Brief, attempt: Attempt, fault: Fault) -> Iterator[str]:
    code, about = attempt.written, fault.about
    match fault.kind:
        case "direction":
            yield re.sub(
                "|".join(map(re.escape, _OPPOSITES)), lambda found: _OPPOSITES[found[0]], code
            )
        case "measure" if about:
            yield re.sub(_MEASURE, f".{about}()", code, count=1)
            yield re.sub(r"\.(sum|mean)\(\)", f".{about}()", code)
            yield re.sub(
                r"\((df\S+\]) ([<>]=?) (df\S+\])\)\.any\(\)", r"\1.sum() \2 \3.sum()", code
            )
        case "operation" if about == "empty":
            yield _wrapped(code.removesuffix(".empty"), "len({}) > 0")
        case "comparison":
            wrong, right = about.split()
            yield re.sub(rf" {wrong} (?=-?\d)", f" {right} ", code)
            yield code.replace(f" {wrong} ", f" {right} ")
        case "percent":
            yield code.replace(" * 100", "") if about else _wrapped(code, "{} * 100")
        case "condition left out":
            yield from _with_condition(brief, attempt, about)
        case "swapped":
            one, other = about.split()
            yield re.sub(
                rf"\b({one}|{other})\b", lambda name: other if name[0] == one else one, code
            )
        # A name that was tied to nothing may be just what the condition stands for.
        case "condition not asked for" | "number not asked for" if about and not any(
            word.place and word.text.istitle() for word in brief.unlinked
        ):
            test = _TEST.format(re.escape(quoted(about)))
            yield re.sub(rf"(?<=df)\[{test}\]| & \({test}\)|\({test}\) & ", "", code)
        case "mask":
            yield re.sub(rf"df\['[^']+'\] == {re.escape(about)}\b", lambda _: about, code)
            yield re.sub(as_mask(about), r"\1", code)
            for offer in brief.conditions:
                if offer.name == about and len(offer.values) == 1:
                    yield code.replace(f"== {about}", f"== {quoted(offer.values[0])}")
        case "number left out" if brief.asked.place:
            yield _nth(code, brief.asked.place)
        case "no such value":
            yield from _respelled(brief, attempt, about)
        case "column left out" | "subject" if about:
            yield from _with_column(brief, attempt, about, fault.kind == "subject")
        case "empty" if about:
            yield re.sub(r"(\w+) & (\w+)\]", r"(\1 | \2)]", code)
        case "counted" | "level" | "averaged" | "totals" | "rate":
            yield from regrained(brief, code, fault)
        case "groups" if brief.earlier and len(brief.selections) == 1:
            again = re.sub(r"\bdf\b", "rows", brief.earlier[-1][1])
            yield f"rows = df[{brief.selections[0]}]\n{again}"
        case "ranked by" if about:
            if found := re.fullmatch(r"answer = (.+)\[('[^']+')\]\.(max|min)\(\)", code):
                yield f"answer = df.loc[{found[1]}[{quoted(about)}].idx{found[3]}(), {found[2]}]"
            yield re.sub(
                r"'[^']+'(?=\]\.idxm)|(?<=est\(\d, )'[^']+'", lambda _: quoted(about), code
            )
        case "figures left out":
            yield code.removesuffix(".index.tolist()")
            yield re.sub(
                r"(est\(\d+, ('[^']+')\))\[('[^']+')\]\.tolist\(\)$", r"\1[[\3, \2]]", code
            )
        case "repeats" if about:
            yield re.sub(
                r"\[('[^']+')\](?=(\.(sum|mean|median|tolist)\(\))?$)",
                lambda found: f"[[{quoted(about)}, {found[1]}]].drop_duplicates(){found[0]}",
                code,
            )
            yield re.sub(
                r"\[\[(.+)\]\]$",
                lambda found: f"[[{quoted(about)}, {found[1]}]].drop_duplicates(){found[0]}",
                code,
            )
        case "repeats":
            yield re.sub(r"(\.tolist\(\))?$", r".drop_duplicates()\1", code, count=1)
        case "letter case":
            yield re.sub(r"(\.contains\('[^']*')", r"\1, case=False", code)
        case "idle test":
            yield re.sub(
                r"= \((.+) ([<>=]=? [\d.]+)\)\.index", r"= \1.loc[lambda n: n \2].index", code
            )
        case "order":
            yield from _sorted(brief, code)
        case "ratio":
            yield from divided(brief)
        case "tally":
            yield from tallied(brief, code)
        case "listed":
            yield from _listing(brief, code)
        case "form" | "items":
            yield from _reshaped(brief, attempt)


def _sorted(brief: Brief, code: str) -> Iterator[str]:
    assert brief.sorting
    column, direction = brief.sorting.column, "ascending=False" * brief.sorting.descending
    bare = re.sub(r"\.sort_(values|index)\([^()]*\)", "", code)
    shown = r"\[('[^']+'|\['[^']+'(?:, '[^']+')*\])\](?=(\.(tolist|drop_duplicates|unique)\(\))*$)"
    yield re.sub(r"(\.index)?(\.tolist\(\))?$", rf".sort_values({direction})\1\2", bare, count=1)

    def before(found: re.Match[str]) -> str:
        by = quoted(column) if column else found[1]
        return f".sort_values({', '.join(filter(None, (by, direction)))}){found[0]}"

    yield re.sub(shown, before, bare)
    if column and re.fullmatch(r"answer = df(\[[^']+\])?", bare):
        yield f"{bare}.sort_values({', '.join(filter(None, (quoted(column), direction)))})"


def _listing(brief: Brief, code: str) -> Iterator[str]:
    """The same rows, with each of the columns that are asked for."""
    names = f"[{', '.join(quoted(link.name) for link in brief.listed)}]"
    column = r"(?:'[^']+'|\['[^']+'(?:, '[^']+')*\])"
    yield re.sub(rf"(?<=\(\), ){column}\]$", lambda _: f"{names}]", code)
    yield re.sub(rf"\[{column}\]\.value_counts\(\)", lambda _: f".groupby({names}).size()", code)
    yield re.sub(rf"groupby\({column}\)", lambda _: f"groupby({names})", code)
    ending = rf"(\[{column}\])?(\.(unique|tolist|drop_duplicates|to_list)\(\)|\.values|\.index)*$"
    yield re.sub(ending, lambda _: f"[{names}]", code, count=1)


def _wrapped(code: str, form: str) -> str:
    lead, _, value = code.rpartition("answer = ")
    outer = re.sub(r"'[^']*'", "", value)
    while (inner := re.sub(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "", outer)) != outer:
        outer = inner
    return f"{lead}answer = {form.format(f'({value})' if ' ' in outer else value)}"


def _nth(code: str, place: int) -> str:
    """The highest or lowest made into the second, third and so on."""

    def ranked(found: re.Match[str]) -> str:
        end = "largest" if found[2] == "max" else "smallest"
        return f".n{end}({place}).{'index' if found[1] else 'iloc'}[-1]"

    return re.sub(r"\.(idx)?(max|min)\(\)", ranked, code)


def _with_condition(brief: Brief, attempt: Attempt, name: str) -> Iterator[str]:
    code, left_out = attempt.written, next(o for o in brief.offers if o.name == name)
    for offer in attempt.offers if re.search(r"(?i)\bor\b", brief.question) else ():
        if (offer.kind, offer.columns) == (left_out.kind, left_out.columns):
            yield re.sub(rf"(?<!')\b{offer.name}\b", f"({offer.name} | {name})", code)
    masks = "|".join(offer.name for offer in attempt.offers if offer.kind != "column")
    if masks and "|" not in code:
        yield re.sub(rf"(?<=\w\[)(?=({masks})\b)", f"{name} & ", code)
    yield f"rows = df[{name}]\n" + re.sub(r"\bdf\b", "rows", code)


def _respelled(brief: Brief, attempt: Attempt, value: str) -> Iterator[str]:
    for column in filter(None, map(brief.view.column, written_columns(brief, attempt))):
        test = _TEST.format(re.escape(quoted(column.name)))
        if column.profile.type != "text" and column.profile.distinct == 2:
            truth = value.lower() not in ("no", "false", "0", "n")
            yield attempt.written.replace(quoted(value), str(truth))
        elif near := process.extractOne(
            value,
            known_values(column) or [],
            processor=utils.default_process,
            score_cutoff=NEAR_MISS + 11,
        ):
            yield attempt.written.replace(quoted(value), quoted(near[0]))
        for offer in brief.conditions:
            if offer not in attempt.offers:
                yield re.sub(test, offer.name, attempt.written, count=1)


def _with_column(brief: Brief, attempt: Attempt, name: str, shown: bool) -> Iterator[str]:
    code, linked = attempt.written, {link.name for link in brief.named}
    wanted = brief.view.column(name)
    for other in written_columns(brief, attempt):
        column = brief.view.column(other)
        alike = not (wanted and column) or (wanted.profile.type == "number") == (
            column.profile.type == "number"
        )
        if other not in linked and alike:
            yield code.replace(quoted(other), quoted(name))
    if any(offer.name == name and offer.is_date_part for offer in brief.offers):
        grouped = rf".groupby({quoted(name)})\1.sum().\2()"
        yield re.sub(r"(\['[^']+'\])\.(max|min|mean)\(\)$", grouped, code)
    if not shown:
        return
    for other in shown_columns(attempt.computed) or ():
        head, _, tail = code.rpartition(quoted(other))
        if other in linked and (
            quoted(other) in head or (head.endswith(")[") and "groupby" not in code)
        ):
            yield head + quoted(name) + tail
        elif f"groupby({quoted(other)})" in code:
            yield code.replace(f"groupby({quoted(other)})", f"groupby({quoted(name)})")
    if isinstance(attempt.value, ResultTable) and name in attempt.value.rows.column_names:
        yield _wrapped(code, "{}") + f"[{quoted(name)}].tolist()"
    cells, rows = r"\[('[^']+')\]", r"answer = (df(?:\[[^']+\])?)"
    if found := re.fullmatch(rf"{rows}{cells}\.(nlargest|nsmallest)\((\d+)\).*", code):
        yield f"answer = {found[1]}.{found[3]}({found[4]}, {found[2]})[{quoted(name)}].tolist()"
    if found := re.fullmatch(rf"{rows}{cells}\.(?:idx)?(max|min)\(\)", code):
        yield f"answer = df.loc[{found[1]}[{found[2]}].idx{found[3]}(), {quoted(name)}]"


def _reshaped(brief: Brief, attempt: Attempt) -> Iterator[str]:
    code, asked, value = attempt.written, brief.asked, attempt.value
    bare = code.removesuffix(".tolist()")
    several = isinstance(value, list | ResultTable)
    if asked.place and several and not asked.items:
        yield f"{bare}[-1]" if bare.endswith(".index") else f"{bare}.iloc[-1]"
    elif asked.form == "yes or no" and several:
        yield _wrapped(
            bare,
            ("{}.all()" if asked.has("all") else "{}.any()") if is_mask(value) else "len({}) > 0",
        )
    elif asked.form == "number" and several:
        numeric = isinstance(value, list) and all(
            isinstance(item, int | float | None) for item in value
        )
        if asked.has("count") and not numeric:
            yield _wrapped(bare, "len({})")
        elif numeric and not asked.has("percent", "fraction", "median"):
            yield _wrapped(bare, "{}.mean()" if asked.has("mean") else "{}.sum()")
        if not any(
            quoted(link.name) in "".join(re.findall(r"groupby\(.*?\)", bare))
            for link in brief.named
        ):
            yield re.sub(r"\.groupby\('[^']+'\)", "", bare)
        if asked.items and (ranked := re.search(r"est\(\d+, ('[^']+')\)", bare)):
            yield f"{bare[: ranked.end()]}[{ranked[1]}].{'mean' if asked.has('mean') else 'sum'}()"
    elif asked.items and several:
        yield re.sub(r"(nlargest|nsmallest|head|tail)\(\d+", rf"\g<1>({asked.items}", code)
    elif asked.items:
        yield re.sub(
            r"\.(idx)?m(ax|in)\(\)$",
            lambda m: (
                f".n{'largest' if m[2] == 'ax' else 'smallest'}({asked.items}){'.index' * bool(m[1])}.tolist()"
            ),
            code,
        )
