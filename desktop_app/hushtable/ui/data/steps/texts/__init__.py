"""The dialogs of the steps over free text."""
