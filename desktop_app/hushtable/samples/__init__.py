"""A made-up table to try the app on."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("coffee_orders.csv")
