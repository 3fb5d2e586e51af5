"""The server's log: JSON lines that hold ids, counts and times, but no secret, question or document text.

Libraries put what they were working on into their messages and errors. So only listed fields are written, an
error appears as its type and place, and of other libraries' lines only the origin is kept.
"""

import json
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import structlog

from search_core.errors import AgenticSearchError, ConfigError

_SERVERS = ("agentic_search", "aegra_api", "app", "langgraph_api", "langgraph_runtime_inmem", "uvicorn")
_FIELDS = (
    *("run_id", "run_ids", "thread_id", "user_id", "request_id", "original_request_id"),
    *("status", "retry_count", "execution_seconds", "usage"),
)
_FILE_NAME = re.compile(r"(?s)(?<=/app/documents/).+|\?.*")
_FRAMES = 8


def log_as_json_lines(default_level: str = "ERROR") -> None:
    level = os.environ.get("LOG_LEVEL", default_level).upper()
    if level not in logging.getLevelNamesMapping():
        raise ConfigError("Set LOG_LEVEL to DEBUG, INFO, WARNING or ERROR.")
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(JsonLines())
    handler.setLevel(level)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(capture=True)
    for name in _SERVERS:
        logging.getLogger(name).setLevel(level)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # structlog, which both servers log with, hands over its fields as the message.
        given = record.msg if isinstance(record.msg, dict) else {**vars(record), "event": record.getMessage()}
        given = structlog.contextvars.get_contextvars() | given
        error = (record.exc_info and record.exc_info[1]) or sys.exception()
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            **_event(record, given, error),
            **{field: given[field] for field in _FIELDS if field in given},
        }
        if error and record.levelno >= logging.WARNING:
            frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
            line["error"] = [type(cause).__name__ for cause in _with_causes(error)]
            line["at"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        return json.dumps(line, default=str)


def _event(record: logging.LogRecord, given: dict[str, Any], error: BaseException | None) -> dict[str, Any]:
    if record.name.partition(".")[0] not in _SERVERS:
        return {"event": f"A library wrote a line at {record.filename}:{record.lineno}."}
    if request := given.get("http"):
        return {
            "event": f"{request['method']} {_FILE_NAME.sub('', request['url'])}",
            "status": request["status_code"],
            "milliseconds": round(given["duration"] / 1e6),
        }
    event = str(given.get("event"))
    for cause in _with_causes(error):
        if str(cause) and not isinstance(cause, AgenticSearchError):
            event = event.replace(str(cause), type(cause).__name__)
    return {"event": event}


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_FRAMES):  # a chain can be a circle
        if error:
            yield error
            error = error.__cause__ or error.__context__
