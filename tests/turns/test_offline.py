"""What a fresh process connects to, and what it tells the user about that."""

import json
import os
import subprocess
import sys

from evals.stand_ins.model import says
from tests.conftest import COMPANY

CUT_OFF = """
import runpy, sys

def loopback_only(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        print("Tried to reach", arguments[0], file=sys.stderr)
        raise OSError("offline")

sys.addaudithook(loopback_only)
runpy.run_module("agentic_search", run_name="__main__")
"""


def test_with_no_network_files_are_read_and_answered_from_and_tracing_is_announced(
    configure, indexed_home, model, web, tmp_path
):
    """`indexed_home` has fetched the embedding model, as a first run does."""
    model.script(answer=says("A hotel may cost at most EUR 180 per night"))
    (tmp_path / "config.json").write_text(json.dumps(configure()))
    options = ["--config", tmp_path / "config.json", "--home", tmp_path / "home", "--json"]
    question = ["ask", "How much may a hotel cost per night?", "--docs", COMPANY / "travel-policy-2026.docx"]
    # A proxy on loopback would hide a download.
    direct = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
    done = subprocess.run(
        [sys.executable, "-c", CUT_OFF, *question, *options],
        env=direct | {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": web.url},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert json.loads(done.stdout)["status"] == "answered"
    assert "Tried to reach" not in done.stderr
    assert "go to LangSmith" in done.stderr
