"""Steps on tables: what one would change, replaying them all, and the check-up that suggests some."""
