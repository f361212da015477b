"""Values, names, numbers and periods found in a question. They may matter; the model decides."""
