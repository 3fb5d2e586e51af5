"""Aegra's faults as the replies that the single server gives."""

import logging

import httpx
import psycopg
from asyncpg import InterfaceError, PostgresError
from redis import RedisError
from sqlalchemy.exc import IntegrityError, SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from agentic_search.server.cluster.records import ONE_RUN_A_THREAD
from agentic_search.server.cluster.thread_rules import BUSY, NOT_WAITING

# Aegra has two Postgres drivers, and a refused connection comes as a bare OSError.
OUTAGES = (OSError, RedisError, SQLAlchemyError, PostgresError, InterfaceError, psycopg.OperationalError)
EXPLAINED = (*OUTAGES, HTTPException, httpx.HTTPStatusError)

logger = logging.getLogger(__name__)


async def explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, IntegrityError) and ONE_RUN_A_THREAD in str(error.orig):
        return JSONResponse({"detail": BUSY}, 409)
    if isinstance(error, httpx.HTTPStatusError):  # from a call to the server's own API
        return JSONResponse(error.response.json(), error.response.status_code)
    if isinstance(error, HTTPException) and str(error.detail).startswith("Cannot resume"):
        return JSONResponse({"detail": NOT_WAITING}, 409)
    if isinstance(error, HTTPException) and not isinstance(error.__cause__, OUTAGES):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    logger.error("Postgres or Redis failed a request.")
    return JSONResponse({"detail": "The server cannot use Postgres or Redis now. Try again shortly."}, 503)
