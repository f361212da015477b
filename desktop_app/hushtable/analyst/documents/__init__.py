"""Questions about documents. The answer is the document's own words, so the model types no fact."""
