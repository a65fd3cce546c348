"""A real Dask scheduler and two worker processes on loopback."""

import threading
import time

import numpy as np
import psutil
from distributed import Client, LocalCluster

from tests.assets.studies import change_settings, new_study, posts, query, run, write_table


def test_dask_gives_the_local_tables_even_when_a_worker_is_killed(tmp_path, finished):
    local, remote = new_study(tmp_path / "local"), new_study(tmp_path / "remote")
    for study in (local, remote):
        (study / "pseudonym.key").write_bytes((finished / "pseudonym.key").read_bytes())
        for path in (study / "in").iterdir():
            write_table(path, posts(path.stem)[:40])
        change_settings(study, stance={"source": "model", "model": "polar-stance-fast"})
    run(local, until="polarization_scores")

    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        killed = []

        def kill_the_first_busy_worker():
            while not killed:
                busy = [address for address, tasks in client.processing().items() if tasks]
                for nanny in cluster.workers.values():
                    if busy and nanny.worker_address == busy[0]:
                        psutil.Process(nanny.pid).kill()
                        killed.append(busy[0])
                time.sleep(0.05)

        threading.Thread(target=kill_the_first_busy_worker, daemon=True).start()
        change_settings(remote, compute={"scheduler": cluster.scheduler_address})
        run(remote, until="polarization_scores")
        ran = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.task_prefixes))

    assert killed
    assert any("score" in name for name in ran) and any("compute" in name for name in ran), ran
    scores = "n_edges, eigen_sign, frustration"
    for sql, tolerance in {
        "select weight from stance_edges order by month, reply_order": 0.03,
        f"select {scores} from polarization_scores order by month, weights": 1e-3,
    }.items():
        np.testing.assert_allclose(query(remote, sql), query(local, sql), atol=tolerance)


def test_a_worker_scores_on_the_cores_that_omp_num_threads_names(monkeypatch):
    def get_thread_count():
        import os

        import torch

        from polar_core.text.networks.hardware import detect_hardware

        detect_hardware()
        return os.environ["MKL_NUM_THREADS"], torch.get_num_threads()

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        assert client.submit(get_thread_count).result() == ("1", 2)
