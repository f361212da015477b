"""What the program knows of the tables, with no question in sight."""
