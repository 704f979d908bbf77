import os
import shutil
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

from factmine.runtime.worker_side import prepare_process
from servers import MockModel, llama_server
from support.command import attempt, attempt_apart, without_workers

prepare_process()
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    """A test whose program is missing is skipped on a developer's machine, and fails in CI."""
    if os.name != "posix" and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"uses {mark.args[0]}")
    for program in (name for mark in item.iter_markers("needs") for name in mark.args):
        if shutil.which(program) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("FACTMINE_CACHE", str(folder))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    return folder


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, so that evidence paths are short."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def has_processes(request):
    """Only a test that is marked so starts workers, or a process for the command."""
    is_marked = request.node.get_closest_marker("processes") is not None
    with nullcontext() if is_marked else without_workers():
        yield is_marked


@pytest.fixture
def cli(has_processes):
    def run(*arguments, status=0):
        done = (attempt_apart if has_processes else attempt)(*arguments)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr + done.stdout
        return done

    return run


@pytest.fixture
def mock_model(monkeypatch):
    monkeypatch.setattr("factmine_extract.llm.llm_engine.FIRST_WAIT", 0.01)
    with MockModel() as server:
        yield server


@pytest.fixture(scope="session")
def llama_url(pytestconfig):
    with llama_server(pytestconfig.cache.mkdir("models")) as url:
        yield url
