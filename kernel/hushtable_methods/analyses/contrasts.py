"""Groups, or two columns, set against each other by the test that fits them."""

from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import SIGNIFICANT, Drawing, Finding, percents, tabled
from hushtable_methods.analyses.grouping import (
    NO_LABEL,
    Grouping,
    grouping_of,
    outcome_of,
)
from hushtable_methods.analyses.guessing import (
    amount_columns,
    figures_in,
    sample_of,
    yes_or_no,
)
from hushtable_methods.analyses.saying import FRACTIONS, Saying, chance_in_words
from hushtable_methods.analyses.trials import (
    Moments,
    Trial,
    moments_of,
    trial_of_counts,
    trial_of_gap,
    trial_of_means,
    trial_of_shares,
)
from hushtable_methods.cells import MisfitError, kind_of

MAX_COMPARED_GROUPS = 50
SMALL_GROUP = 10


def are_paired(table: pd.DataFrame, first: str, second: str) -> bool:
    """Whether two columns measure one thing twice, as "Score before" and "Score after" do."""
    if any(kind_of(table[name]) != "number" for name in (first, second)):
        return False
    words = [set(name.lower().replace("_", " ").split()) for name in (first, second)]
    paired = bool(words[0] & words[1] or {"before", "after", "pre", "post"} & (words[0] | words[1]))
    sizes = sorted(abs(table[name].mean()) for name in (first, second))
    return paired and sizes[1] < 2 * sizes[0]


def between_groups(table: pd.DataFrame, outcome: str, groups: Grouping, out_of: str) -> Finding:
    cells = outcome_of(table, outcome)
    if kind_of(cells) != "number" and yes_or_no(cells) is None:
        values = grouping_of(cells)
        if len(kinds := np.flatnonzero(values.names != NO_LABEL)) != 2:
            return _between_mixes(values, groups)
        rarer = kinds[values.totals()[kinds].argmin()]
        figures = np.where(np.isin(values.codes, kinds), values.codes == rarer, np.nan)
        say, outcome = Saying(FRACTIONS), f"{outcome} “{values.names[rarer]}”"
    else:
        figures, say = figures_in(
            pd.DataFrame({outcome: cells}) if cells.dtype == bool else table, outcome
        )
    known = figures[~np.isnan(figures)]
    are_shares, moments = bool(((known == 0) | (known == 1)).all()), moments_of(groups, figures)
    if out_of := out_of or _counted_among(table, outcome, moments):
        sizes, hits = (
            groups.totals(np.nan_to_num(x)) for x in (figures_in(table, out_of)[0], figures)
        )
        if (hits > sizes).any() or (hits < 0).any():
            raise MisfitError(f"“{outcome}” is not a count out of “{out_of}”.")
        moments, are_shares = Moments(sizes, hits / np.maximum(sizes, 1), sizes), True
        say, outcome = Saying(FRACTIONS), f"{outcome} out of {out_of}"
    kept = _fit_to_compare(groups, moments.sizes)
    kept = kept[np.argsort(-moments.means[kept], kind="stable")]
    moments, names = moments.of(kept), groups.names[kept]
    trial = trial_of_shares(moments) if are_shares else trial_of_means(moments)
    subject = f"The share of {outcome}" if are_shares else f"Average {outcome}"
    high, low = (f"{say(moments.means[p])} for {groups.column} “{names[p]}”" for p in (0, -1))
    ranged = f"is {high} and {low}" if len(kept) == 2 else f"runs from {low} to {high}"
    scale, heading = (100, "Share %") if are_shares else (1, "Average")
    ends = [(scale * each).round(4) for each in (moments.means, *moments.intervals(are_shares))]
    shown = tabled(
        {groups.column: names},
        {out_of or "Rows": moments.sizes.astype(int)},
        dict(zip((heading, "95% from", "95% to"), ends, strict=True)),
    )
    small = not are_shares and moments.sizes.min() < SMALL_GROUP
    return Finding(
        [f"{subject} {ranged}. {_verdict(trial)}", _size_of_gap(trial, moments.means[0] - moments.means[-1], say)],
        shown,
        f"{outcome} by {groups.column}, by {trial.name}, over {int(moments.sizes.sum()):,} cases",
        Drawing("bar", f"{subject} by {groups.column}", shown.iloc[:, [0, 2]], heading, "%" if are_shares else say.unit),
        remarks=[f"A group has only {moments.sizes.min()} rows, so one odd figure can sway this." if small else None],
        figure=f"Yes, {names[0]} is really higher" if len(kept) == 2 else None,
        chance=trial.chance,
        units={} if are_shares else dict.fromkeys((heading, "95% from", "95% to"), say.unit),
    )  # fmt: skip


def _counted_among(table: pd.DataFrame, outcome: str, moments: Moments) -> str:
    """With one row for each group, a count can only be judged beside the larger one that it is of."""
    if moments.sizes.max() > 1 or outcome not in table or (table[outcome] % 1).any():
        return ""
    wholes = (n for n in amount_columns(table) if not (table[n] % 1).any())
    return next((name for name in wholes if (table[name] > table[outcome]).all()), "")


def _fit_to_compare(groups: Grouping, sizes: Any) -> Any:
    kept = np.flatnonzero((sizes > 1) & (groups.names != NO_LABEL))
    if not 2 <= len(kept) <= MAX_COMPARED_GROUPS:
        raise MisfitError(
            f"This takes 2 to {MAX_COMPARED_GROUPS} groups of two rows or more, and “{groups.column}” has {len(kept):,}."
        )
    return kept


def _between_mixes(values: Grouping, groups: Grouping) -> Finding:
    kept, kinds = _fit_to_compare(groups, groups.totals()), _fit_to_compare(values, values.totals())
    counts = np.bincount(
        groups.codes * len(values) + values.codes, minlength=len(groups) * len(values)
    )
    counts = counts.reshape(len(groups), -1)[kept][:, kinds]
    trial, shares = trial_of_counts(counts), percents(counts, counts.sum(axis=1, keepdims=True))
    names, headings = groups.names[kept], values.names[kinds]
    widest = np.ptp(np.nan_to_num(shares), axis=0).argmax()
    ends = (
        f"{shares[p, widest]:.1f}% for “{names[p]}”" for p in np.argsort(shares[:, widest])[[0, -1]]
    )
    drawn = tabled(
        {groups.column: names.repeat(len(kinds))},
        {values.column: np.tile(headings, len(kept))},
        {"Share": shares.ravel()},
    )
    return Finding(
        [f"The share of {values.column} “{headings[widest]}” varies most, from {' to '.join(ends)}. {_verdict(trial)}"],
        tabled({groups.column: names}, {"Rows": counts.sum(axis=1)}, {f"{h} %": s for h, s in zip(headings, shares.T, strict=True)}),
        f"The mix of {values.column} by {groups.column}, by {trial.name}, over {counts.sum():,} rows",
        Drawing("bar", f"{values.column} by {groups.column}", drawn, "Share", "%", split=True),
        chance=trial.chance,
    )  # fmt: skip


def between_columns(table: pd.DataFrame, first: str, second: str) -> Finding:
    from scipy import stats

    (ours, say), (theirs, _) = figures_in(table, first), figures_in(table, second)
    ours, theirs = (each[~np.isnan(ours + theirs)] for each in (ours, theirs))
    if len(ours) < 3 or not (np.ptp(ours) and np.ptp(theirs)):
        raise MisfitError(f"Too few rows have different figures for both “{first}” and “{second}”.")
    shown = tabled(
        {"Column": [first, second], "Rows": len(ours), "Average": [ours.mean(), theirs.mean()]}
    )
    if are_paired(table, first, second):
        gaps = (ours - theirs) * (1 if ours.mean() > theirs.mean() else -1)
        trial = trial_of_gap("the paired t test", gaps.mean(), stats.sem(gaps), len(gaps) - 1)
        told = f"{first} averages {say(ours.mean())} and {second} {say(theirs.mean())}."
        lines = [f"{told} {_verdict(trial)}", _size_of_gap(trial, gaps.mean(), say)]
        drawing = Drawing(
            "bar", f"{first} and {second}", shown[["Column", "Average"]], "Average", say.unit
        )
    else:
        link = stats.spearmanr(ours, theirs)
        trial = Trial("Spearman's rank correlation", float(link.pvalue))
        way = "higher" if link.statistic > 0 else "lower"
        lines = [
            f"Higher {second} goes with {way} {first} (correlation {link.statistic:.2f}). {_verdict(trial)}"
        ]
        points = sample_of(tabled({second: theirs}, {first: ours}))
        drawing = Drawing("scatter", f"{first} against {second}", points, first, say.unit)
    reading = f"{first} beside {second}, by {trial.name}, over {len(ours):,} rows"
    return Finding(lines, shown, reading, drawing, chance=trial.chance)


def _verdict(trial: Trial) -> str:
    said = chance_in_words(trial.chance)
    if trial.chance < SIGNIFICANT:
        return f"That is more than chance would explain ({said})."
    return f"Chance alone could explain that ({said}), which does not prove that there is nothing."


def _size_of_gap(trial: Trial, gap: float, say: Saying) -> str | None:
    if not trial.ends:
        return None
    low, high = (("-" if end < 0 else "") + say.gap(end) for end in trial.ends)
    return (
        f"The difference is {say.gap(gap)}, and lies between {low} and {high} with 95% confidence."
    )
