"""The threads of the command line and the Python API: each question with its result, on disk.

A turn reads the last few rows and adds one, so its cost does not grow with its thread.
"""

import json
from pathlib import Path

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from agentic_search.thread_file import transaction
from search_core.result import Result

_FORMAT = 1
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY, thread, status, question, result);
    CREATE INDEX IF NOT EXISTS turns_by_thread ON turns (thread, id)
"""
_RECENT = (
    "SELECT question, result FROM turns WHERE thread = ? AND status != 'failed' ORDER BY id DESC LIMIT ?"
)


class Transcripts:
    """Both methods block."""

    def __init__(self, home: Path) -> None:
        self._file = home / "threads.sqlite"

    def recent(self, thread: str, limit: int) -> list[AnyMessage]:
        """The last turns that did not fail, oldest first."""
        with transaction(self._file, _FORMAT, _SCHEMA) as database:
            rows = database.execute(_RECENT, (thread, limit)).fetchall()
        messages: list[AnyMessage] = []
        for question, result in reversed(rows):
            messages.append(HumanMessage(json.loads(question)))
            messages.append(AIMessage("", additional_kwargs={"result": json.loads(result)}))
        return messages

    def add(self, thread: str, question: str, result: Result) -> None:
        row = (thread, result.status, json.dumps(question), json.dumps(result.model_dump()))
        with transaction(self._file, _FORMAT, _SCHEMA) as database:
            database.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?)", row)
