"""``polar ui``: Dagster's web server and daemon for one study, on this machine only."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx

from polar_assets.ledger import Ledger
from polar_assets.orchestration.session import dagster_home
from polar_assets.study import Study
from polar_core.errors import PolarError

HOST = "127.0.0.1"
POLL_SECONDS = 5
WORKSPACE = """\
load_from:
  - python_module: {module_name: polar_assets.orchestration.workspace, location_name: polar}
"""


def serve(study: Study, port: int, tell: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise PolarError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    months = Ledger(study).months
    home = dagster_home(study)
    (home / "workspace.yaml").write_text(WORKSPACE, encoding="utf-8")
    dagster = str(Path(sys.executable).with_name("dagster"))
    command = [dagster, "dev", "--host", HOST, "--port", str(port)]
    environment = {**os.environ, "DAGSTER_HOME": str(home), "POLAR_STUDY": str(study.folder)}
    address, log = f"http://{HOST}:{port}", home.resolve() / "ui.log"
    tell(f"Starting the UI at {address}, which takes a few seconds. Stop it with Ctrl-C.")
    tell(f"Its log is {log}")
    # A shell starts a background job deaf to Ctrl-C, and Dagster would inherit that and never stop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output)
    try:
        while server.poll() is None:
            time.sleep(POLL_SECONDS)
            with suppress(PolarError, httpx.HTTPError):  # the next run reports a broken setting
                months = _follow_months(study, months, address)
    except KeyboardInterrupt:
        server.terminate()
        server.wait()
    else:
        raise PolarError(f"The UI has stopped. The end of {log} says why.")


def _follow_months(study: Study, shown: list[str], address: str) -> list[str]:
    """Reload the definitions when the study has gained or lost months, which are its partitions."""
    ledger = Ledger(Study.open(study.folder))
    if not all(file.is_surveyed for file in ledger.inputs) or ledger.months == shown:
        return shown
    reload = {"query": "mutation { reloadWorkspace { __typename } }"}
    httpx.post(f"{address}/graphql", json=reload, timeout=120, trust_env=False).raise_for_status()
    return ledger.months
