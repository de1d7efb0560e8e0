import weakref

import numpy as np
import psutil
import pytest
from gadcore.app.jobs import JobQueue

import gadcore
from gadcore import RunSpec
from tests.support import wait_until

ENDLESS = RunSpec(settings={"epochs": 100_000})


@pytest.fixture(scope="module")
def queue():
    queue = JobQueue()
    yield queue
    queue.workers[0].process.stdin.close()
    assert queue.workers[0].process.wait(30) == 0  # as when the server stops


def finished(job):
    wait_until(lambda: not job.is_active)
    return job


def test_a_job_gives_the_librarys_scores_and_only_equal_specs_share_it(queue):
    first, other = (RunSpec(data={"injection": {"seed": seed}}, preset="quick") for seed in (0, 1))
    job = finished(queue.submit(first, "ann"))
    np.testing.assert_array_equal(job.result.scores, gadcore.run(first).scores)
    assert len(job.trace) == 5 and job.losses == job.result.losses
    assert queue.submit(first, "bob") is job
    assert not np.array_equal(finished(queue.submit(other, "ann")).result.graph.y, job.result.graph.y)


def test_a_job_runs_until_its_last_owner_cancels_and_then_the_cpu_is_idle(queue):
    job, process = queue.submit(ENDLESS, "ann"), queue.workers[0].process
    queue.submit(ENDLESS, "bob")
    waiting = queue.submit(RunSpec(detector="shortcut"), "cat")
    wait_until(lambda: job.losses)
    queue.cancel(job, "ann")
    queue.cancel(job, "cat")
    epochs = len(job.losses)
    wait_until(lambda: len(job.losses) > epochs + 20)
    assert queue.jobs_ahead(waiting) == 1
    queue.cancel(job, "bob")
    assert finished(waiting).state == "done" and job.state == "cancelled"
    assert queue.workers[0].process is process and psutil.Process(process.pid).cpu_percent(0.3) < 20


def test_a_mistake_comes_back_as_its_message(queue):
    assert "Unknown dataset 'nowhere'" in finished(queue.submit(RunSpec(data={"source": "nowhere"}), "ann")).error


def test_a_worker_that_dies_gives_a_message_and_is_replaced(queue):
    job = queue.submit(ENDLESS, "ann")
    wait_until(lambda: job.losses)
    queue.workers[0].process.kill()
    assert "process stopped" in finished(job).error
    assert finished(queue.submit(RunSpec(detector="shortcut", seed=1), "bob")).state == "done"


def test_a_job_past_the_servers_time_limit_is_stopped_with_the_reason(queue, monkeypatch):
    monkeypatch.setattr(queue, "_most_minutes", 0.02)
    endless, next_one = queue.submit(ENDLESS, "ann"), queue.submit(RunSpec(detector="shortcut", seed=2), "bob")
    assert "stops a job after 0.02 minutes" in finished(endless).error and finished(next_one).state == "done"


def test_200_runs_leave_no_results_behind_and_the_worker_no_larger(queue):
    brief = dict.fromkeys(("iterations", "epochs", "refine_epochs", "edge_rounds", "rounds"), 1)
    worker, results, sizes = psutil.Process(queue.workers[0].process.pid), [], []
    for seed in range(200):
        job = queue.submit(RunSpec(data={"size": 2000}, settings=brief, seed=seed), "ann")
        assert job.ended.wait(60)
        results.append(weakref.ref(job.result))
        sizes.append(worker.memory_info().rss)
    assert sum(result() is not None for result in results) == 1 and sizes[-1] - sizes[20] < 30e6
