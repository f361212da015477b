"""The statistical promises, each as a share of seeded tables. The benchmark takes more seeds."""

from statistics import mean

from hushtable_methods import analyses
from tests.analyses import generated

CLAIMS = {
    "averages differ": lambda t: analyses.judge_difference(t, "Amount", "Harbour"),
    "two averages differ": lambda t: analyses.judge_difference(t, "Amount", "Cancelled"),
    "shares differ": lambda t: analyses.judge_difference(t, "Cancelled", "Boat"),
    "a column goes with it": lambda t: analyses.rank_drivers(t, "Cancelled"),
    "a group is out of step": analyses.explain_change,
    "something is unusual": analyses.find_unusual,
    "something is interesting": analyses.find_interesting,
}


def claimed_of_noise(claim, seeds):
    return mean(CLAIMS[claim](generated.noise(seed)).chance < 0.05 for seed in seeds)


def change_found_first(seeds):
    def is_found(seed):
        table, how, labels = generated.with_a_change(seed)
        first = analyses.explain_change(table, how).table.iloc[0]
        return all(first.get(column) == label for column, label in labels.items())

    return mean(map(is_found, seeds))


def driver_found_first(seeds):
    planted = map(generated.with_a_driver, seeds)
    return mean(
        analyses.rank_drivers(t, "Result").table.iloc[0, 0] == chief for t, chief in planted
    )


def held_by_intervals(seeds, ahead=6):
    held = []
    for table, coming in (generated.monthly(seed, ahead) for seed in seeds):
        forecast = analyses.forecast_ahead(table, period=f"next {ahead} months").table
        held += list((forecast["Low"] <= coming) & (coming <= forecast["High"]))
    return mean(held)
