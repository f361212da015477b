"""The forms of the steps over free text, and what a card shows of them."""
