"""`serve`: the LangGraph server with the graph and the chat page."""

import logging
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from agentic_search.cli.starting import announce_when_up, checked_services, listen
from agentic_search.server import FOLDER, GRAPH
from agentic_search.server.durable import thread_records
from graph.factory import use_services
from search_core.errors import ConfigError, StorageError
from search_core.services import Services

_TURNS_AT_ONCE = 32
_RUNTIME_CACHE = ".langgraph_api"


def serve(options: Namespace) -> None:
    services = checked_services(options)
    _refuse_relative_models(services)
    with listen(options.host, options.port) as probe:  # the dev server would move to another without a word
        port = probe.getsockname()[1]
    with _working_folder(services.home):
        use_services(services)
        thread_records().oldest_first()  # a damaged file fails here, in one line
        announce_when_up(options.host, port, services)
        _run(options.host, port)


def _run(host: str, port: int) -> None:
    logging.basicConfig(level=os.environ.setdefault("LOG_LEVEL", "ERROR").upper())
    from langgraph_api.cli import run_server  # sets up logging as it is imported

    run_server(
        host,
        port,
        graphs={GRAPH: "graph.factory:make_graph"},
        auth={"path": "agentic_search.server.ownership:auth", "disable_studio_auth": True},
        http={"app": "agentic_search.server.durable:app"},
        checkpointer={"path": "agentic_search.server.durable.checkpointer"},
        disable_persistence=True,
        n_jobs_per_worker=_TURNS_AT_ONCE,
        allow_blocking=True,
        server_level="ERROR",
        timeout_graceful_shutdown=2,
    )


def _refuse_relative_models(services: Services) -> None:
    """They load on first use, when the server works in another folder."""
    endpoints = (model.endpoint for model in services.models.by_role().values())
    names = [endpoint.settings.model for endpoint in endpoints if endpoint.is_embedded]
    for path in map(Path, [*names, services.settings.index.embedding.model]):
        if not path.is_absolute() and path.exists():
            raise ConfigError(f"The server needs a model's full path. Write {path.resolve()} for {path}.")


@contextmanager
def _working_folder(home: Path) -> Iterator[None]:
    """The dev server keeps its scratch files in the current folder."""
    folder = home / FOLDER
    folder.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / "lock", blocking=False).acquire()
    except Timeout:
        raise StorageError(f"Another server uses {home}. Stop it, or choose another --home.") from None
    with lock, chdir(folder):
        # The runtime's own, stale copy would bring back deleted threads and run finished turns again.
        shutil.rmtree(_RUNTIME_CACHE, ignore_errors=True)
        yield
        shutil.rmtree(_RUNTIME_CACHE, ignore_errors=True)
