"""The record of each approval decision and each outgoing query."""

import json
import os
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from search_core.errors import StorageError

FORMAT_VERSION = 1


class Audit(ABC):
    """Its methods block."""

    place: str
    """Where an operator finds it."""

    def record(self, event: str, **fields: Any) -> None:
        """Raises StorageError if the entry cannot be written, so that nothing is sent unrecorded."""
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        own = {"version": FORMAT_VERSION, "time": time, "event": event}
        self._append(own | {name: value for name, value in fields.items() if name not in own})

    @abstractmethod
    def entries(self) -> list[dict[str, Any]]:
        """Oldest first."""

    @abstractmethod
    def _append(self, entry: dict[str, Any]) -> None: ...


class AuditLog(Audit):
    """One JSON object a line in `audit.jsonl`."""

    def __init__(self, home: Path | str) -> None:
        self.path = Path(home) / "audit.jsonl"
        self.place = str(self.path)

    def _append(self, entry: dict[str, Any]) -> None:
        from filelock import FileLock

        line = json.dumps(entry, default=str).encode() + b"\n"
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock", mode=0o600), open(self.path, "a+b", opener=_owner_only) as log:
                # A crash can leave half a line, which must not swallow the next entry.
                log.seek(max(log.tell() - 1, 0))
                log.write(line if log.read(1) in (b"", b"\n") else b"\n" + line)
        except OSError as error:
            raise StorageError(
                f"The audit log {self.path} cannot be written ({error.strerror}). Check its folder and disk."
            ) from error

    def entries(self) -> list[dict[str, Any]]:
        """A line that cannot be parsed appears as the event `damaged`."""
        try:
            lines = self.path.read_bytes().splitlines()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise StorageError(f"The audit log {self.path} cannot be read ({error.strerror}).") from error
        return [self._parse(line, number) for number, line in enumerate(lines, 1)]

    def _parse(self, line: bytes, number: int) -> dict[str, Any]:
        try:
            entry = dict(json.loads(line))
        except (ValueError, TypeError):
            return {"version": FORMAT_VERSION, "event": "damaged", "line": number}
        if entry.get("version") != FORMAT_VERSION:
            raise StorageError(f"Line {number} of {self.path} has an unknown format. Upgrade agentic-search.")
        return entry


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
