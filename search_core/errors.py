"""Faults that a user can act on. Each message is one line that names the cause and the fix."""


class AgenticSearchError(Exception):
    """Base of every fault that is reported as a message and not as a traceback."""


class ConfigError(AgenticSearchError):
    """The configuration or the environment is wrong."""


class InputError(AgenticSearchError):
    """A question, path or query cannot be accepted."""


class ModelError(AgenticSearchError):
    """A model could not be loaded or reached, or its reply cannot be used."""


class SearchError(AgenticSearchError):
    """A search failed, which is different from finding nothing."""


class StorageError(AgenticSearchError):
    """Stored data cannot be opened or written."""


class UnreadableFileError(AgenticSearchError):
    """One file cannot be read. The others go on."""


class PartialResultsWarning(UserWarning):
    """The results come from an index that is still being built."""
