"""An answer in the person's words: its figure, its reading, its warnings and its doubts."""
