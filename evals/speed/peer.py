"""LangChain's `create_agent`, with short tool descriptions, shared connections and tools that run at once."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

import httpx
from bs4 import BeautifulSoup
from langchain.agents import create_agent
from langchain_core.messages import AIMessageChunk
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import create_retriever_tool, tool
from langchain_openai import ChatOpenAI
from trafilatura import extract

_INSTRUCTIONS = (
    "Answer the user's question from their documents or the web, and cite your sources like [1]. "
    "Snippets are incomplete, so read the pages where you can. Call tools in parallel."
)


def whole_text(html: str) -> str:
    """As LangChain's WebBaseLoader reads a page, less the runs of white space."""
    return " ".join(BeautifulSoup(html, "lxml").get_text(" ").split())


def main_text(html: str) -> str:
    return extract(html, fast=True) or ""


class Peer:
    def __init__(
        self, model_url: str, engine_url: str, documents: BaseRetriever, read: Callable[[str], str] | None
    ) -> None:
        """Without `read`, the agent sees only the engine's snippets."""
        self._client = client = httpx.AsyncClient(trust_env=False)

        @tool
        async def search_web(query: str) -> str:
            """Search the web. Returns the title, address and snippet of each result."""
            found = await client.get(f"{engine_url}/search", params={"q": query, "format": "json"})
            return "\n\n".join(
                f"{r['title']}\nURL: {r['url']}\n{r['content']}" for r in found.json()["results"]
            )

        @tool
        async def read_page(url: str) -> str:
            """Read the text of a web page."""
            return await asyncio.to_thread(read or str, (await client.get(url)).text)

        search_documents = create_retriever_tool(
            documents, "search_documents", "Search the user's documents."
        )
        model = ChatOpenAI(model="scripted", base_url=model_url, api_key="none", http_async_client=client)
        tools = [search_documents, search_web, *([read_page] if read else [])]
        self._agent: Any = create_agent(model, tools, system_prompt=_INSTRUCTIONS)

    async def tokens(self, question: str) -> AsyncIterator[str]:
        async for chunk, _ in self._agent.astream({"messages": [("user", question)]}, stream_mode="messages"):
            if isinstance(chunk, AIMessageChunk) and chunk.text:
                yield chunk.text

    async def aclose(self) -> None:
        await self._client.aclose()
