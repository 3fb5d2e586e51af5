"""Which threads exist and whose they are, on disk."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentic_search.thread_file import transaction

_FORMAT = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS threads (id TEXT PRIMARY KEY, updated_at, metadata, groups)"


@dataclass(frozen=True, slots=True)
class ThreadRecord:
    thread_id: str
    updated_at: str
    metadata: dict[str, Any]
    groups: list[str]
    """Of the owner, at their latest request."""


class ThreadRecords:
    """Every method blocks until its change is on disk."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def put(self, record: ThreadRecord) -> None:
        row = (record.thread_id, record.updated_at, json.dumps(record.metadata), json.dumps(record.groups))
        with transaction(self._file, _FORMAT, _SCHEMA) as database:
            database.execute("REPLACE INTO threads VALUES (?, ?, ?, ?)", row)

    def remove(self, thread_id: str) -> None:
        with transaction(self._file, _FORMAT, _SCHEMA) as database:
            database.execute("DELETE FROM threads WHERE id = ?", (thread_id,))

    def oldest_first(self) -> list[ThreadRecord]:
        with transaction(self._file, _FORMAT, _SCHEMA) as database:
            rows = database.execute("SELECT * FROM threads ORDER BY updated_at").fetchall()
        return [ThreadRecord(row[0], row[1], json.loads(row[2]), json.loads(row[3])) for row in rows]
