"""What `cluster` refuses before it starts, and what its own Postgres keeps."""

import stat
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from search_core.errors import AgenticSearchError
from tests.postgres import execute
from tests.server.test_starting import refusal  # noqa: F401

NOWHERE = "postgresql://search:hunter2@/search?host=/nowhere"


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        (["--host", "0.0.0.0"], {}, '"users" or "oidc"'),
        (["--workers", "0"], {}, "1 or more"),
        ([], {"PATH": ""}, "pg_config is not on PATH"),
        (["--data", "."], {}, "is not empty"),
        ([], {"AGENTIC_SEARCH_INDEX_URL": NOWHERE}, "AGENTIC_SEARCH_REDIS_URL"),
        ([], {"AGENTIC_SEARCH_INDEX_URL": NOWHERE, "AGENTIC_SEARCH_REDIS_URL": "-"}, "cannot be reached"),
    ],
)
def test_a_cluster_that_cannot_work_is_refused(refusal, monkeypatch, arguments, environment, cause):  # noqa: F811
    monkeypatch.setattr("agentic_search.cli.cluster.log_as_json_lines", lambda level: None)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    line = refusal(*arguments, command="cluster")
    assert cause in line and "hunter2" not in line


def test_its_own_postgres_needs_the_password_and_keeps_its_data(tmp_path):
    from psycopg import OperationalError

    from agentic_search.server.cluster.stores import own_postgres

    with TemporaryDirectory() as data:
        with own_postgres(tmp_path, Path(data), 1) as url:
            execute(url, "CREATE TABLE kept AS SELECT current_setting('listen_addresses')")
            with pytest.raises(OperationalError, match="password"):
                execute(url.replace("@", "x@"), "SELECT 1")
            with pytest.raises(AgenticSearchError, match="Another cluster"), own_postgres(tmp_path, None, 1):
                pass
        with own_postgres(tmp_path, None, 1):
            assert execute(url, "SELECT * FROM kept") == [("127.0.0.1",)]
    assert stat.S_IMODE((tmp_path / "postgres.json").stat().st_mode) == 0o600
