"""The one way in which every chat model is asked."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from pydantic_core import from_json

from search_core.errors import ModelError
from search_core.models import usage
from search_core.models.dialect import Dialect
from search_core.models.endpoint import Endpoint
from search_core.models.faults import explain
from search_core.models.prompt import Prompt, Reply, SchemaPrompt
from search_core.text.tokens import estimate_tokens

if TYPE_CHECKING:
    from langchain_openai.chat_models.base import BaseChatOpenAI

_ATTEMPTS = 3
# Reasoning models spend the same allowance on thinking, before the first word of the reply.
_HOSTED_REPLY_TOKENS = 4096

Messages = list[tuple[str, str]]


class CutOffError(ModelError):
    """The reply ended before the model had finished."""

    def __init__(self, endpoint: Endpoint, *, at_token_limit: bool) -> None:
        cause = "ran past its token limit" if at_token_limit else "was cut off"
        super().__init__(
            f"The reply of the model {endpoint.settings.model} at {endpoint.destination} {cause}. "
            "Try again, or choose another `languageModel`."
        )
        self.at_token_limit = at_token_limit


class ChatModel:
    def __init__(self, endpoint: Endpoint, instructions: Mapping[str, str]) -> None:
        """`instructions` replaces those of the prompts that it names."""
        self.endpoint = endpoint
        self._instructions = instructions
        self._dialect = Dialect()
        self._client: BaseChatOpenAI | None = None
        self._connecting = asyncio.Lock()

    @property
    def source_tokens(self) -> int:
        return self.endpoint.source_tokens

    async def ask(self, prompt: SchemaPrompt[Reply], **values: str) -> Reply:
        messages = self._messages(prompt, values)
        for _ in range(_ATTEMPTS):
            try:
                return prompt.reply.model_validate(await self._complete_json(prompt, messages))
            except (CutOffError, ValueError):
                # Also for servers that accept a schema and then ignore it.
                messages = _with_schema(self._messages(prompt, values), prompt.reply)
        raise ModelError(
            f"The model {self.endpoint.settings.model} at {self.endpoint.destination} returned malformed or "
            f"cut-off JSON {_ATTEMPTS} times (task: {prompt.name}). "
            "Try again, or choose another `languageModel`."
        )

    def stream(self, prompt: Prompt, **values: str) -> AsyncGenerator[str]:
        """Raises CutOffError after the last piece of a reply that did not finish."""
        return self._complete(prompt, self._messages(prompt, values), None)

    async def connect(self) -> "BaseChatOpenAI":
        async with self._connecting:
            self._client = self._client or await asyncio.to_thread(self.endpoint.connect)
        return self._client

    async def aclose(self) -> None:
        if self._client:
            await self._client.root_async_client.close()

    def _messages(self, prompt: Prompt, values: Mapping[str, str]) -> Messages:
        instructions = self._instructions.get(prompt.name, prompt.instructions)
        messages = [("system", f"{instructions}\n{prompt.context.format_map(values)}".strip())]
        for request, reply in prompt.examples:
            messages += [("user", request), ("assistant", reply)]
        return [*messages, ("user", prompt.request.format_map(values).strip())]

    async def _complete_json(self, prompt: SchemaPrompt[Reply], messages: Messages) -> Any:
        text = ""
        try:
            async for piece in self._complete(prompt, messages, prompt.reply):
                text += piece
        except CutOffError as error:
            if prompt.must_be_whole or not error.at_token_limit:
                raise
            # Small models repeat a list's items until the limit, and would do so again. Keep the whole items.
            return from_json(text, allow_partial=True)
        return from_json(_json_object_in(text))

    async def _complete(
        self, prompt: Prompt, messages: Messages, reply: type[BaseModel] | None
    ) -> AsyncGenerator[str]:
        client = await self.connect()
        max_tokens = self._reply_allowance(prompt, messages)
        while True:
            options = self._dialect.options(max_tokens, reply)
            sent = _with_schema(messages, reply) if reply and "json_schema" not in options else messages
            try:
                call = self._call(client, prompt.name, sent, options)
                async with self.endpoint.ready_for(sent[:-1]), aclosing(call) as pieces:
                    async for piece in pieces:
                        yield piece
                return
            except CutOffError:
                raise
            except Exception as error:  # the client, its HTTP library and a server's odd reply all raise
                if not self._dialect.learn(error, options):
                    raise explain(error, self.endpoint) from None

    async def _call(
        self, client: "BaseChatOpenAI", task: str, messages: Messages, options: dict[str, Any]
    ) -> AsyncGenerator[str]:
        arguments: dict[str, Any] = {"stream_usage": False} | {
            k: v for option in options.values() for k, v in option.items()
        }
        text, finish_reason, counted = "", None, None
        usage.count(llm_calls=1)
        # `nostream`: the graph decides which tokens reach the user, not the client.
        async for chunk in client.astream(messages, {"tags": ["nostream"], "run_name": task}, **arguments):
            finish_reason = chunk.response_metadata.get("finish_reason") or finish_reason
            counted = chunk.usage_metadata or counted
            if chunk.text:
                text += chunk.text
                yield str(chunk.text)
        usage.count(
            prompt_tokens=counted["input_tokens"] if counted else _size(messages),
            completion_tokens=counted["output_tokens"] if counted else estimate_tokens(text),
        )
        if finish_reason in (None, "length", "content_filter"):
            raise CutOffError(self.endpoint, at_token_limit=finish_reason == "length")

    def _reply_allowance(self, prompt: Prompt, messages: Messages) -> int:
        room = self.endpoint.context_tokens - _size(messages)
        if room < min(prompt.max_tokens, 200):
            # Some servers would drop the start of the prompt without a word.
            raise ModelError(
                f"The text is too long for the model {self.endpoint.settings.model}, which reads "
                f"{self.endpoint.context_tokens} tokens. Shorten it, or raise the model's `contextTokens`."
            )
        return min(room, prompt.max_tokens if self.endpoint.is_embedded else _HOSTED_REPLY_TOKENS)


def _size(messages: Messages) -> int:
    return sum(estimate_tokens(text) + 4 for _, text in messages)


def _with_schema(messages: Messages, reply: type[BaseModel]) -> Messages:
    demand = f"\n\nReply with one short JSON object of this schema: {json.dumps(reply.model_json_schema())}"
    return [*messages[:-1], ("user", messages[-1][1].removesuffix(demand) + demand)]


def _json_object_in(text: str) -> str:
    """Without a bound schema, models think aloud or put a code fence around the object."""
    found = re.search(r"\{.*\}", text.rpartition("</think>")[2], re.DOTALL)
    return found[0] if found else text
