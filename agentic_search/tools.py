"""The AgenticSearch and WebSearch tools, for another program's model to call."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from agentic_search.assistant import Assistant
from agentic_search.consent import Approve
from search_core.errors import AgenticSearchError, InputError
from search_core.result import Result
from search_core.settings.root import Settings
from search_core.settings.tools import WEB

_AGENTIC_SEARCH_PURPOSE = (
    "Search for information on policies, procedures, benefits, groups, stocks or specific people. "
    "This should be your go-to tool if no other tools are applicable."
)


@dataclass(frozen=True)
class ToolDefinition:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema, whose first required argument is the question."""
    context: dict[str, Any] = field(default_factory=dict)

    def read(self, arguments: Mapping[str, Any]) -> tuple[str, str]:
        """The question and the language."""
        required = self.parameters["required"]
        if missing := [name for name in required if not isinstance(arguments.get(name), str)]:
            raise InputError(f"{self.name} needs {' and '.join(missing)} as text.")
        return arguments[required[0]], arguments["language"] if "language" in required else ""


AGENTIC_SEARCH = ToolDefinition(
    "AgenticSearch",
    _AGENTIC_SEARCH_PURPOSE,
    {
        "type": "object",
        "required": ["instruction", "language"],
        "properties": {
            "language": {
                "type": "string",
                "description": "The language used by the user in their prompt "
                "(e.g. English, French, German, etc.).",
            },
            "instruction": {
                "type": "string",
                "description": "The semantic query to search. "
                "Should be the form of a semantic query containing all relevant information.",
            },
        },
        "description": _AGENTIC_SEARCH_PURPOSE,
    },
)
WEB_SEARCH = ToolDefinition(
    "WebSearch",
    "Useful to answer user's query based on information from the web.",
    {
        "type": "object",
        "required": ["query"],
        "properties": {
            "query": {
                "type": "string",
                "description": "User's query that needs to be used to retrieve information from the web "
                "using a search engine.",
            }
        },
    },
    {"search_types": [WEB]},
)


def offered_tools(settings: Settings) -> list[ToolDefinition]:
    return [AGENTIC_SEARCH, *(WEB_SEARCH for tool in settings.tools if tool.name == WEB)]


def as_text(result: Result) -> str:
    """The answer with its sources. Follow-up questions are for people, and would mislead a model."""
    return result.model_copy(update={"follow_ups": []}).as_markdown()


def langchain_tools(assistant: Assistant, approve: Approve = None) -> list[BaseTool]:
    """`approve` is as for `Assistant.ask`. A tool message's `artifact` is the whole result."""
    return [_langchain_tool(tool, assistant, approve) for tool in offered_tools(assistant.settings)]


def _langchain_tool(tool: ToolDefinition, assistant: Assistant, approve: Approve) -> BaseTool:
    async def search(arguments: Mapping[str, Any]) -> Result:
        question, language = tool.read(arguments)
        return await assistant.aask(question, approve=approve, language=language, context=tool.context)

    async def acall(**arguments: Any) -> tuple[str, dict[str, Any]]:
        try:
            # In the caller's context, LangGraph would run the turn as a part of the caller's own graph.
            result = await asyncio.create_task(search(arguments), context=Context())
        except AgenticSearchError as error:
            raise ToolException(str(error)) from None
        if result.status == "failed":
            raise ToolException(result.answer)
        return as_text(result), result.model_dump(mode="json")

    def call(**arguments: Any) -> tuple[str, dict[str, Any]]:
        # A thread of its own, because the caller's may already run a loop, as in a notebook.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, acall(**arguments)).result()

    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.parameters,
        func=call,
        coroutine=acall,
        response_format="content_and_artifact",
        handle_tool_error=True,
    )
