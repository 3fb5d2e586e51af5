"""What a model gets to read, within its own budget and each tool's."""

import asyncio
from collections.abc import Sequence

from nodes.run import Run
from search_core.evidence.excerpts import Excerpt, Ranking, fit_excerpts
from search_core.models.chat import ChatModel


async def excerpts_for(rankings: Sequence[Ranking], model: ChatModel, run: Run) -> list[Excerpt]:
    excerpts, ranker = [], run.services.sentence_ranker if run.has_second_reader(model) else None
    for search_type in dict.fromkeys(ranking.search_type for ranking in rankings):
        own = [ranking for ranking in rankings if ranking.search_type == search_type]
        share = model.source_tokens * len(own) // len(rankings)
        budget = min(share, run.settings.tool(search_type).max_tokens_for_sources)
        excerpts += await asyncio.to_thread(fit_excerpts, own, budget, run.services.embedder, ranker)
    return excerpts
