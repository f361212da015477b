"""How far a piece of code can be trusted to answer a question, and how to mend it."""
