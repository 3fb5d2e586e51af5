"""`cluster`: several Aegra workers on one address, with Postgres and Redis."""

import logging
import os
from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from socket import socket

import uvicorn
from pydantic import SecretStr
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from agentic_search.cli.starting import announce_when_up, checked_services, listen
from agentic_search.server.logs import log_as_json_lines
from search_core.errors import ConfigError
from search_core.services import Services

REDIS_VARIABLE = "AGENTIC_SEARCH_REDIS_URL"

logger = logging.getLogger(__name__)


class _Workers(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """uvicorn's own check would take a worker that is busy loading a model for hung, and kill it."""
        for place, worker in enumerate(self.processes):
            if worker.exitcode == STARTUP_FAILURE:
                self.should_exit.set()
            elif worker.exitcode is not None and not self.should_exit.is_set():
                logger.error("Worker %s has stopped, and is started again.", worker.pid)
                self.processes[place] = Process(self.config, self.sockets)
                self.processes[place].start()


def cluster(options: Namespace) -> None:
    if not find_spec("aegra_api"):
        raise ConfigError('Workers need Aegra. On Python 3.12 or later, run: pip install ".[cluster]"')
    if options.workers < 1:
        raise ConfigError("--workers must be 1 or more.")
    from agentic_search.server.cluster import reaching, stores

    services = checked_services(options)
    shared = services.settings.index.shared_url
    database, redis = shared and shared.get_secret_value(), os.environ.get(REDIS_VARIABLE)
    if database and not redis:
        # A Redis of its own on each machine would split the queue and the streams without a word.
        raise ConfigError(f"With a shared index, set {REDIS_VARIABLE} to the Redis that all workers share.")
    log_as_json_lines("INFO")
    with listen(options.host, options.port) as address, ExitStack() as started:
        if not database:
            data = options.data and Path(options.data).expanduser().resolve()
            database = started.enter_context(stores.own_postgres(services.home, data, options.workers))
        redis = redis or started.enter_context(stores.own_redis())
        reaching.reach_postgres(database)
        reaching.reach_redis(redis)
        services = _on_database(services, database)
        announce_when_up(options.host, address.getsockname()[1], services)
        _run(services, database, redis, options.workers, address)


def _on_database(services: Services, url: str) -> Services:
    index = services.settings.index.model_copy(update={"url": SecretStr(url)})
    services = Services(services.settings.model_copy(update={"index": index}), services.home)
    # Makes our schema before Aegra's tables. A role of its name would otherwise lose sight of them later.
    services.index.store.files([])
    return services


def _run(services: Services, database: str, redis: str, count: int, address: socket) -> None:
    from agentic_search.server.cluster.worker import make_worker

    config = uvicorn.Config(
        partial(make_worker, services.settings, services.home, database, redis),
        factory=True,
        workers=count,
        lifespan="on",
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=5,
    )
    workers = _Workers(config, [address])
    workers.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in workers.processes):
        raise ConfigError("A worker could not start. The log above names the cause.")
