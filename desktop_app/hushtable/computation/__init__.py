"""What a piece of code computes, as data, and that in plain words."""
