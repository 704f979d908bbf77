from pathlib import Path

import pytest
import s3fs

import factmine
from documents import claims, docx_of, pdf_of, write
from support.processes import dask_cluster, free_port, running, wait_for

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.processes]


@pytest.fixture
def archive():
    for number in range(30):
        pdf_of(f"in/{number:02}.pdf", f"Pump {number} shall run.")
    docx_of("in/a.docx", "The fan shall stop.")
    write("in/broken.pdf", "%PDF-")
    return "in"


@pytest.mark.posix("a Dask scheduler, which hangs under Wine")
def test_cluster_gives_the_local_facts_even_if_a_worker_is_killed(archive):
    local = factmine.requirements(archive, settings=factmine.Settings(cache=False))
    assert claims(local) == [*(f"Pump {n} shall run." for n in range(30)), "The fan shall stop."]
    with dask_cluster(2) as (address, workers):

        def kill_one(stage, done, total):
            if done == 5:
                workers[0].kill()

        for progress in (None, kill_one):
            settings = factmine.Settings(scheduler=address, cache=False, progress=progress)
            assert factmine.requirements(archive, settings=settings) == local
        assert workers[0].wait() == -9


@pytest.mark.posix("a Dask scheduler, which hangs under Wine")
def test_log_comes_back_from_the_cluster(caplog):
    caplog.set_level("DEBUG", "factmine")
    with dask_cluster(1) as (address, _):
        settings = factmine.Settings(scheduler=address)
        factmine.convert(pdf_of("a.pdf", "It shall run."), settings=settings)

    assert "a.pdf#page=1: read in" in caplog.text


def test_scheduler_that_is_not_there_is_an_error(cli, archive):
    assert "no Dask scheduler" in cli("size", archive, "--scheduler", "nothing://", status=1).stderr


def test_s3_urls_are_read_like_files_and_only_changed_ones_are_fetched_again(
    archive, monkeypatch, cli
):
    port = free_port()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test")
    with running("moto.server", "-H", "127.0.0.1", "-p", port) as server:
        wait_for(f"http://127.0.0.1:{port}/moto-api/", server)
        store = s3fs.S3FileSystem(skip_instance_cache=True)
        store.mkdir("specs")
        Path("in/broken.pdf").unlink()
        store.put(archive, "specs/in", recursive=True)

        remote = factmine.requirements("s3://specs/in")

        local = factmine.requirements(archive)
        assert [f.evidence_path for f in remote.facts] == [
            f"s3://specs/{f.evidence_path}" for f in local.facts
        ]
        assert "The fan shall stop." in cli("show", remote.facts[-1].evidence_path).stdout
        assert "factmine: s3://nothing/here" in cli("size", "s3://nothing/here", status=1).stderr
        monkeypatch.setattr(
            "factmine.runtime.fetching.download", lambda *_: pytest.fail("fetched again")
        )
        assert factmine.requirements("s3://specs/in") == remote
