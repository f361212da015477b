"""How much help a model gets. Its catalogue entry chooses; unmeasured models are left free."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guidance:
    """A model under `close` guidance writes one line, over real columns, without a thought.

    It is also overruled: its code is mended to fit the question, and other candidates are tried.
    Otherwise a failed check is only told to the model. An answer is unsure once its faults weigh
    `doubt`, or its code is less likely than `least_logprob`. For tables in a database, a model
    that `writes_sql` does so at once; any other only if its pandas cannot be turned into SQL.
    """

    close: bool
    examples: int
    candidates: int
    max_tokens: int
    max_actions: int
    profile_chars: int
    doubt: float
    least_logprob: float
    mends: bool
    writes_sql: bool = False
    max_seconds: float = 180


GUIDANCE = {
    "close": Guidance(True, 2, 4, 80, 3, 1100, doubt=2, least_logprob=-7, mends=True),
    "free": Guidance(
        False,
        0,
        0,
        600,
        5,
        3500,
        doubt=5,
        least_logprob=float("-inf"),
        mends=False,
        writes_sql=True,
    ),
}
