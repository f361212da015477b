"""Charts as typed specs and their data: choosing, ranking and computing them. No Qt."""
