"""Starting the UI on a port of our own, and opening it in Chromium."""

import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.assets.studies import POLAR


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        return reserved.getsockname()[1]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(1)
    return result


def graphql(address, query):
    return httpx.post(f"{address}/graphql", json={"query": query}, timeout=60).json()["data"]


@contextmanager
def serving(study, program=POLAR):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    server = subprocess.Popen([program, "ui", study, "--port", str(port)], cwd=study.parent)

    def shows_assets():
        assert server.poll() is None
        try:
            return graphql(address, "{ assetNodes { id } }")["assetNodes"]
        except httpx.TransportError:
            return False

    try:
        wait_until(shows_assets)
        yield address, server
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait(60)


@contextmanager
def browser_page(address):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(base_url=address, reduced_motion="reduce")
        page.set_default_timeout(90_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        yield page
        browser.close()
