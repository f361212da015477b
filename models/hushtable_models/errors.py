"""What can go wrong with a model. Each message is a sentence for the person."""


class ModelError(Exception):
    """The model cannot be found, fetched, loaded or run."""


class HubRefusedError(ModelError):
    """The hub answered, but will not hand over this model."""


class BackendError(ModelError):
    """llama.cpp crashed or could not compute. It may in a safer way."""


class PromptTooLongError(ModelError):
    """The prompt and its reply do not fit the context."""


class CancelledError(Exception):
    """The person pressed Stop."""
