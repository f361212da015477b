"""Analyses: a call of one, the code and the answer that come of it, and asking for it in words."""
