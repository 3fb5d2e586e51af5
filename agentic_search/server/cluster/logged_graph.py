"""The graph that aegra.json names. It logs each ending, since to Aegra a failed turn is a success."""

import logging
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler

from graph.factory import make_graph
from graph.turn import TurnGraph

# Aegra loads this file under a name of its own.
logger = logging.getLogger("agentic_search.turns")


class _LogEndings(BaseCallbackHandler):
    run_inline = True
    ignore_llm = ignore_chat_model = True

    def on_chain_end(self, outputs: Any, *, parent_run_id: UUID | None = None, **_: Any) -> None:
        if parent_run_id is None and isinstance(outputs, dict) and (result := outputs.get("result")):
            level = logging.WARNING if result["status"] == "failed" else logging.INFO
            logger.log(level, "Turn ended", extra={"status": result["status"], "usage": result["usage"]})


async def make_logged_graph() -> TurnGraph:
    return (await make_graph()).with_config(callbacks=[_LogEndings()])
