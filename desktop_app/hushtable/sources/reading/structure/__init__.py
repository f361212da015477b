"""Where the tables are among the cells, and what each of their rows is."""
