import os
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from threading import Thread
from unittest import mock

import pytest


@pytest.fixture(scope="module")
def beside():
    """Imports a module of this folder."""
    with mock.patch.object(sys, "path", [str(Path(__file__).parent), *sys.path]):
        yield import_module


@pytest.fixture(scope="module")
def hub(beside):
    with beside("stand_in_hub").StandInHub() as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def environment(beside, hub, tmp_path_factory):
    """Makes the environment of a new user, whose Hub is the stand-in."""

    def make():
        home = tmp_path_factory.mktemp("home")
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HF_", "HUGGING", "TOMDS_CACHE", "TOMDS_BASE"))
        }
        return kept | beside("stand_in_hub").client_environment(hub, home)

    return make


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def user(beside, hub, environment, temporary):
    """Calls a function of hub_calls.py by name, in the one process that uploads."""
    calls = beside("hub_calls")
    with ProcessPoolExecutor(1, get_context("spawn"), calls.start, (hub.url, str(temporary))) as process:
        with mock.patch.dict(os.environ, environment(), clear=True):
            process.submit(int).result()
        yield lambda name, *args, **kwargs: process.submit(getattr(calls, name), *args, **kwargs).result()
