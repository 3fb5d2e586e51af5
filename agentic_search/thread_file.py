"""A small SQLite file of threads that records its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from search_core.errors import StorageError


@contextmanager
def transaction(file: Path, version: int, schema: str) -> Iterator[sqlite3.Connection]:
    """`schema` is run on a new file, and may be run twice."""
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.execute("PRAGMA secure_delete = ON")
            [found] = database.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise StorageError(f"{file} was written by a newer agentic-search. Upgrade this one.")
            if not found:
                database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
            yield database
    except sqlite3.Error as error:
        raise StorageError(
            f"The threads in {file} cannot be used ({error}). Check the file and its disk."
        ) from None
