"""`anomalies` on the logs of nginx, PostgreSQL and Redis: in a calm run, and then with faults."""

import os
import re
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from product import Row, result
from support.processes import free_port

HOST = "127.0.0.1"
DISK = 8 << 20
"""The largest file that a server may write, which stands in for a full disk."""
FAULTS = {
    "dead upstream": ("nginx", r"Connection refused|\" 502 "),
    "full disk, PostgreSQL": ("postgres", "File too large"),
    "full disk, Redis": ("redis", "File too large|signal 25"),
    "slow query": ("postgres", "pg_sleep"),
    "restart, PostgreSQL": ("postgres", "shutdown request|starting PostgreSQL"),
    "restart, Redis": ("redis", "Redis is starting|Ready to accept"),
}
NGINX = """{user} daemon off; pid {data}/nginx.pid; error_log stderr notice; events {{}}
http {{
  access_log {logs}/nginx-access.log;
  client_body_temp_path {data}/tmp; proxy_temp_path {data}/tmp; fastcgi_temp_path {data}/tmp;
  uwsgi_temp_path {data}/tmp; scgi_temp_path {data}/tmp;
  server {{ listen {host}:{port}; location / {{ proxy_pass http://{host}:{upstream}; }} }}
}}"""
# PostgreSQL refuses to run as root, and the workers of nginx leave it.
OWNER = "postgres" if os.getuid() == 0 else None


def run(*command: object, user: str | None = None, check: bool = True) -> None:
    subprocess.run(list(map(str, command)), capture_output=True, user=user, check=check, cwd="/")


@contextmanager
def serving(
    log: Path, port: int, *command: object, user: str | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as file:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=file,
            stderr=file,
            user=user,
            cwd=log.parent,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (DISK, DISK)),
        )
    try:
        while process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex((HOST, port)):
                    break
            time.sleep(0.1)
        else:
            raise SystemExit(f"{command[0]} did not start: {log.read_text()[-300:]}")
        time.sleep(0.5)
        yield process
    finally:
        process.send_signal(2)
        process.wait()


def browse(port: int, requests: int) -> None:
    for number in range(requests):
        connection = HTTPConnection(HOST, port)
        connection.request("GET", f"/?page={number}")
        connection.getresponse().read()
        connection.close()


def write_logs(folder: Path) -> None:
    """Write the logs to the folders `calm` and `faulty`."""
    data, logs = folder / "data", folder / "faulty"
    for made in (data, logs, data / "site", data / "pg"):
        made.mkdir()
    folder.chmod(0o755)
    if OWNER:
        shutil.chown(data / "pg", OWNER)
    web, upstream, sql, cache = (free_port() for _ in range(4))
    user = f"user {OWNER};" if OWNER else ""
    config = NGINX.format(user=user, data=data, logs=logs, host=HOST, port=web, upstream=upstream)
    (data / "nginx.conf").write_text(config)
    run("initdb", "-N", "-U", "bench", "--wal-segsize=1", data / "pg", user=OWNER)
    postgres = ("postgres", "-D", data / "pg", "-h", HOST, "-p", sql, "-k", "", "-F")
    postgres += ("-c", "log_min_duration_statement=1000")
    redis = ("redis-server", "--bind", HOST, "--port", cache, "--dir", data)
    redis += ("--rdbcompression", "no")
    psql = ("psql", "-h", HOST, "-p", sql, "-U", "bench", "postgres", "-c")
    load = ("redis-benchmark", "-h", HOST, "-p", cache, "-t", "set", "-r", 9999, "-n")
    save = ("redis-cli", "-h", HOST, "-p", cache, "bgsave")
    site = (sys.executable, "-m", "http.server", "-b", HOST, "-d", data / "site", upstream)
    nginx = ("nginx", "-e", "stderr", "-p", data, "-c", data / "nginx.conf")
    with ExitStack() as proxy, ExitStack() as stores:
        proxy.enter_context(serving(logs / "nginx-error.log", web, *nginx))
        stores.enter_context(serving(logs / "postgres.log", sql, *postgres, user=OWNER))
        stored = stores.enter_context(serving(logs / "redis.log", cache, *redis))
        with serving(data / "site.log", upstream, *site):
            browse(web, 400)
            run(*psql, "create table item as select generate_series(1, 9999) n", "-c", "checkpoint")
            run(*load, 2000)
            run(*save)
            time.sleep(1)
            shutil.copytree(logs, folder / "calm")
        browse(web, 30)
        run(*psql, "select pg_sleep(1.2)")
        filling = (
            "create unlogged table big as select repeat('x', 999) from item, (values (1),(2)) v"
        )
        run(*psql, filling, check=False)
        run(*load, 300, "-d", 50_000)
        run(*save)
        time.sleep(1.5)
        stored.kill()
        stores.close()
        stores.enter_context(serving(logs / "postgres.log", sql, *postgres, user=OWNER))
        stores.enter_context(serving(logs / "redis.log", cache, *redis))
        shutil.copytree(logs, folder / "taken")
    # What the servers logged as they were stopped is no part of the run.
    shutil.rmtree(logs)
    (folder / "taken").rename(logs)


def score(folder: Path) -> Row:
    """Return the rank of each fault among the facts of all four logs together."""
    calm, faulty = (result("anomalies", folder / name)["facts"] for name in ("calm", "faulty"))
    ranks = {
        fault: next(
            (
                rank
                for rank, fact in enumerate(faulty, 1)
                if Path(fact["source"]).name.startswith(server) and re.search(sign, fact["claim"])
            ),
            None,
        )
        for fault, (server, sign) in FAULTS.items()
    }
    return {"calm_facts": len(calm), "faulty_facts": len(faulty), "ranks": ranks}


def faults() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        write_logs(Path(folder))
        return score(Path(folder))
