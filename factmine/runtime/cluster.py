"""Run tasks on a Dask cluster that shares no disk with this machine."""

import logging
import pickle
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TypeVar, cast

from factmine.errors import FactmineError
from factmine.runtime.cache import code_version
from factmine.runtime.worker_side import prepare_process, run_watched
from factmine.runtime.workers import Lost
from factmine_ingest.debug_log import emit
from factmine_ingest.gaps import RESAVE, Gap

T = TypeVar("T")

_ONE_AT_A_TIME = Lock()
"""PyMuPDF is not safe in threads, and a Dask worker may have several."""
_PACKAGES = ("factmine", "factmine_facts", "factmine_extract", "factmine_ingest")
_PATIENCE = 60
"""Seconds to wait for a cluster that has no worker."""


@dataclass(frozen=True, slots=True)
class _Shipped:
    name: str
    content: bytes


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise FactmineError("--scheduler needs Dask: install factmine[dask]") from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address = address
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise FactmineError(
                f"{address}: no Dask scheduler answers there; check --scheduler"
            ) from error
        try:
            self._await_worker()
            versions = self._client.run(_version, on_error="return")
            if any(version != _version() for version in versions.values()):
                raise FactmineError(f"{address}: install this same factmine on every worker")
        except FactmineError:
            self.close()
            raise
        self.size = 2 * len(versions)

    def run(self, task: Callable[..., T], *arguments: object) -> T | Lost:
        """Dask runs a task again elsewhere if its worker dies, and gives up after a few."""
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        sent = [_Shipped(a.name, a.read_bytes()) if isinstance(a, Path) else a for a in arguments]
        try:
            # Pickled here, so that Dask does not search the arguments for tasks of its own.
            future = self._client.submit(_run, pickle.dumps((task, sent)), pure=False)
            while True:
                try:
                    (result,), notes = pickle.loads(future.result(timeout=5))
                    emit(notes)
                    return cast(T, result)
                except TimeoutError:
                    self._await_worker()
        except KilledWorker:
            return Lost(Gap("ended every worker that tried to read it", RESAVE), 0)
        except (FutureCancelledError, OSError, RuntimeError) as error:
            raise FactmineError(
                f"{self._address}: the cluster was lost; run again, and finished files are kept"
            ) from error

    def close(self) -> None:
        self._client.close()

    def _await_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise FactmineError(f"{self._address}: the cluster has no worker; start one") from error


def _version() -> str:
    return " ".join(map(code_version, _PACKAGES))


def _run(pickled: bytes) -> bytes:
    task, sent = pickle.loads(pickled)
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory(prefix="factmine-") as folder:
        prepare_process()
        arguments = list(sent)
        for index, argument in enumerate(sent):
            if isinstance(argument, _Shipped):
                arguments[index] = path = Path(folder, str(index), argument.name)
                path.parent.mkdir()
                path.write_bytes(argument.content)
        return pickle.dumps(run_watched(Path(folder, "trail"), task, *arguments))
