"""DuckDuckGo's HTML page, the engine that needs no key."""

import asyncio
from importlib import import_module
from math import ceil
from operator import attrgetter
from typing import TYPE_CHECKING

from search_core.web.engines.asking import RefusedError
from search_core.web.engines.base import Engine, EngineQuery, EngineResults, Hit
from search_core.web.proxies import proxy_for
from search_core.web.replies import UnreadError

if TYPE_CHECKING:
    from search_core.web.network import Network


class DuckDuckGo(Engine):
    label = "DuckDuckGo"
    default_url = "https://html.duckduckgo.com"
    max_characters = 499
    refusal_advice = "It blocks automated use at times. Configure tavily, brave or searxng."

    def prepare(self) -> None:
        import_module("ddgs.engines.duckduckgo")

    async def search(self, query: EngineQuery, network: "Network") -> EngineResults:
        return await asyncio.to_thread(self._search, query.text)

    def _search(self, text: str) -> EngineResults:
        # Not `DDGS.text`: it can fall back on other providers, and it reports a block as "no results".
        from ddgs.engines.duckduckgo import Duckduckgo
        from ddgs.exceptions import DDGSException, TimeoutException

        scraper = Duckduckgo(proxy_for(self.url, self.settings.proxy), ceil(self.settings.seconds_allowed))
        payload = scraper.build_payload(text, region="wt-wt", safesearch="moderate", timelimit=None)
        try:
            reply = scraper.http_client.request(
                scraper.search_method,
                f"{self.url}/html/",
                follow_redirects=False,
                **{"params" if scraper.search_method == "GET" else "data": payload},
            )
        except TimeoutException:
            raise TimeoutError from None
        except DDGSException:
            raise UnreadError("no connection could be made") from None
        # Its challenge page for automated clients comes with 202.
        if reply.status_code != 200:
            raise RefusedError(reply.status_code, bad_key=reply.status_code == 202)
        results = (
            [*filter(attrgetter("href"), scraper.extract_results(reply.text))] if reply.text.strip() else []
        )
        if not results and "no-result" not in reply.text:
            raise ValueError("neither results nor the notice that there are none")
        results = scraper.post_extract_results(results)
        return EngineResults([Hit(result.href, result.title, result.body) for result in results])
