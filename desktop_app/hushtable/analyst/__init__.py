"""From a question to a checked answer: link, prompt, write, run, check."""
