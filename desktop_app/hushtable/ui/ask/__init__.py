"""The Ask tab: the conversation, and the box to type in."""
