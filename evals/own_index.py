"""An assistant for a measurement. A configured `index.url` holds real documents, so it is never used."""

from pathlib import Path

from pydantic import SecretStr

from agentic_search import Assistant
from search_core.settings.loading import Config, load_settings


def own_assistant(config: Config, home: Path | str, url: str = "") -> Assistant:
    """Its index is in `home`, or at `url`."""
    settings = load_settings(config)
    index = settings.index.model_copy(update={"url": SecretStr(url)})
    return Assistant(settings.model_copy(update={"index": index}), home)
