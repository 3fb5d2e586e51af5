"""Says who receives the user's text besides the chat model, before any is sent."""

from langsmith.utils import tracing_is_enabled

from agentic_search.cli.terminal import print_note
from search_core.services import Services


def print_other_recipients(services: Services) -> None:
    if recipient := services.embedder.recipient:
        print_note(f"Embeddings: your text goes to {recipient}")
    if tracing_is_enabled():
        print_note("Tracing is on: questions, passages and answers go to LangSmith.", "yellow")
