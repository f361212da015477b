"""The tables that the analyses' examples are about."""

import datetime as dt

import numpy as np
import pandas as pd

TODAY = dt.date(2031, 1, 20)


def harbour_tables(rows=1_500):
    random = np.random.default_rng(0)

    def days(first, span, count):
        return np.datetime64(first) + np.sort(random.integers(0, span, count))

    skippers = [
        "Tom Vale",
        *(f"Skipper {a}{b}" for a in "abcdefg" for b in "abcdefg"),
    ]
    rentals = pd.DataFrame({
        "Booking": [f"#{n}" for n in range(1_000, 1_000 + rows)],
        "Day": days("2028-01-01", 1_112, rows),
        # Newcomers arrive all through it.
            "Skipper": np.take(skippers, (random.random(rows) * np.linspace(1, 50, rows)).astype(int)),
        "Harbour": random.choice(["Oban", "Wick"], rows),
        "Member": random.choice(["Yes", "No"], rows),
        "Cancelled": random.choice(["Yes", "No"], rows, p=[0.2, 0.8]),
        "Hours": random.integers(1, 13, rows),
        "Fare": random.gamma(4, 40, rows).round(2),
        "Quota": random.integers(150, 170, rows),
    })  # fmt: skip
    paid = rentals.sample(frac=0.95, random_state=0)
    lines = pd.DataFrame(
        {"Harbour": ["Oban", "Oban", "Wick", "Wick"], "Item": ["Fuel", "Paint"] * 2}
    )
    months = pd.period_range("2030-01", periods=12, freq="M").strftime("%b")
    return {
        "rentals": rentals,
        "deposits": pd.DataFrame({"Day": paid["Day"], "Text": "Hire " + paid["Booking"], "Sum": paid["Fare"]}),
        "bills": pd.DataFrame({
            "Skipper": random.choice(skippers[:5], 60), "Due": days("2030-09-01", 170, 60),
            "Sum": random.gamma(4, 40, 60).round(2),
        }),
        "costs": lines.sample(200, replace=True, random_state=0, ignore_index=True).assign(
            Day=days("2030-01-01", 273, 200), Sum=random.gamma(4, 10, 200).round(2)
        ),
        "allowances": lines.assign(**dict.fromkeys(months, (200, 210, 220, 230))),
    }  # fmt: skip
