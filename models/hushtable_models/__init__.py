"""Local language models: the catalogue, getting one, and running it. Knows no tables."""

import logging

# Or Python would print warnings on the terminal of a program that keeps no log.
logging.getLogger(__name__).addHandler(logging.NullHandler())
