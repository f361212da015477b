"""What a person can send us when something goes wrong. None of it holds their data."""
