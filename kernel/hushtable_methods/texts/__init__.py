"""Steps over free text. What a model decided is among their arguments, so they replay without it."""
