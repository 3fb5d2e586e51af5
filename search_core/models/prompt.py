"""A task for a chat model, and what the rest of the library needs from such a model."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from pydantic import BaseModel

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """Instructions and examples never vary between calls, so that servers can cache them as a prefix."""

    name: str
    """The key under `prompts` in the configuration that replaces `instructions`."""
    instructions: str
    context: str = ""
    """A template for what follows the instructions and seldom changes, such as today's date."""
    request: str
    """A `str.format` template for the last message."""
    examples: tuple[tuple[str, str], ...] = ()
    """Pairs of a request and its ideal reply."""
    max_tokens: int


@dataclass(frozen=True, kw_only=True)
class SchemaPrompt(Prompt, Generic[Reply]):
    reply: type[Reply]
    must_be_whole: bool = False
    """Otherwise a reply that reaches the token limit keeps the items that it finished."""


class Model(Protocol):
    @property
    def source_tokens(self) -> int:
        """How many tokens of sources or schemas one prompt may hold."""

    async def ask(self, prompt: SchemaPrompt[Reply], **values: str) -> Reply:
        """Raises ModelError once its retries are spent."""
