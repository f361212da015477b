"""Files become sources: named tables with a profile and notes on how they were read."""
