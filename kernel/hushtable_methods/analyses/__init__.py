"""Methods that answer a question about a table. `ANALYSES` has them all, in the order of menus.

Each gives a `Finding`. A notebook carries their source, so no two modules of the package define
the same name. SciPy and statsmodels are imported where they are used, since they load slowly.
"""

from hushtable_methods.analyses.ageing import age_balances
from hushtable_methods.analyses.budgets import compare_budget
from hushtable_methods.analyses.changes import explain_change
from hushtable_methods.analyses.cohorts import follow_cohorts
from hushtable_methods.analyses.differences import judge_difference
from hushtable_methods.analyses.drivers import rank_drivers
from hushtable_methods.analyses.forecasts import forecast_ahead
from hushtable_methods.analyses.overview import find_interesting
from hushtable_methods.analyses.reconciling import reconcile_tables
from hushtable_methods.analyses.summaries import measure_concentration, pivot_with_totals
from hushtable_methods.analyses.unusual import find_unusual
from hushtable_methods.declaring import Analysis

# Where code is screened, it may import only these.
__all__ = [  # noqa: RUF022
    "find_interesting",
    "explain_change",
    "rank_drivers",
    "judge_difference",
    "find_unusual",
    "forecast_ahead",
    "compare_budget",
    "reconcile_tables",
    "age_balances",
    "follow_cohorts",
    "measure_concentration",
    "pivot_with_totals",
]
ANALYSES: dict[str, Analysis] = {name: globals()[name].method for name in __all__}
