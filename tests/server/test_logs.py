import json
import logging

import pytest

from agentic_search.server.logs import JsonLines


@pytest.fixture
def written(caplog):
    caplog.handler.setFormatter(JsonLines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_an_error_is_logged_by_type_and_place(written):
    try:
        raise ValueError("no row holds Zorvath")
    except ValueError as error:
        fields = {"event": f"Run failed: {error}", "run_id": "7", "exception": str(error), "url": "Zorvath"}
        logging.getLogger("aegra_api.runs").error(fields)
    [line] = written()
    assert (line["event"], line["run_id"], line["error"]) == ("Run failed: ValueError", "7", ["ValueError"])
    assert __file__ in line["at"][0] and "Zorvath" not in str(line)


def test_of_another_librarys_line_only_the_origin_is_kept(written):
    logging.getLogger("trafilatura").warning("discarding %s", "https://example.com/?q=Zorvath")
    [line] = written()
    assert "test_logs.py" in line["event"] and "Zorvath" not in str(line)
