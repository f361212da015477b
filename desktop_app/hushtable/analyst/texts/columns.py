"""Which of a table's columns a request about texts could mean."""

from statistics import fmean

from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.extras import list_separator
from hushtable.sources.source import Source

SAMPLED_TEXTS = 50
# Cells with fewer words, on average, are names and categories.
MIN_WORDS = 3
MAX_OFFERED_COLUMNS = 6


def readable_columns(table: Source, facts: Facts, also_short: bool) -> dict[str, str]:
    """The columns of text that a request could mean, likeliest first, each with a sample.

    One of short texts counts only if the request names it.
    """
    columns = {
        column.name: column
        for column in table.profile.columns
        if column.type == "text" and column.filled and not list_separator(column)
    }
    texts = {name: table.values(name, SAMPLED_TEXTS) for name in columns}
    words = {name: fmean(len(text.split()) for text in its) for name, its in texts.items()}
    long = [name for name in columns if words[name] >= MIN_WORDS]
    long.sort(key=lambda name: (facts.share_of(name), words[name]), reverse=True)

    def only_names_the_row(name: str) -> bool:
        """As Ticket does in "tag each ticket"."""
        is_code = all(any(map(str.isdigit, text)) for text in texts[name])
        return is_code or (bool(long) and columns[name].unique)

    named = (name for name in columns if also_short and facts.share_of(name) == 1)
    short = [name for name in named if name not in long and not only_names_the_row(name)]
    return {name: texts[name][0] for name in [*long, *short][:MAX_OFFERED_COLUMNS]}
