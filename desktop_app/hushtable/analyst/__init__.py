"""From a question to a checked answer: find its facts, prompt the model, run, check and tell."""
