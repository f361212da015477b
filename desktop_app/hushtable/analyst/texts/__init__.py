"""From a request about free text to the step that does it."""
