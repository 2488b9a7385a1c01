"""On a real scheduler and two worker processes, on loopback."""

import csv
import fcntl
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import acuity
import pytest
from acuity.batch import Job, run
from acuity.batch.cluster import local_cluster
from acuity.batch.shares import own_share
from clips import bits_of, make_clip, write_pair, write_y4m
from distributed import WorkerPlugin

pytestmark = pytest.mark.filterwarnings("ignore::acuity.AcuityWarning")

OPTIONS = {"features": "psnr=enable_apsnr=true", "backend": "cpu"}
BATCH_COMMAND = Path(sys.executable).with_name("acuity-batch")


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as client:
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=120)
    return cluster


@pytest.fixture
def spy(client, tmp_path):
    """Notes each range that a worker scores. Also kills a worker within its Nth range, or over one file."""

    class Spy(WorkerPlugin):
        def __init__(self, kill_in_range, fatal_file):
            self.folder, self.kill_in_range, self.fatal_file = tmp_path, kill_in_range, fatal_file

        def setup(self, worker):
            from acuity.batch import tasks

            self.original = tasks.score_files
            tasks.score_files = self.score_files

        def teardown(self, worker):
            from acuity.batch import tasks

            tasks.score_files = self.original

        def score_files(self, files, flags, report):
            with open(self.folder / "scored", "a") as notes:
                print(os.getpid(), flags[-1], *(Path(file).stem for file in files[1:]), file=notes)
            started = len((self.folder / "scored").read_text().splitlines())
            fatal = str(self.fatal_file) in files
            if self.kill_in_range and started >= self.kill_in_range:
                try:
                    os.mkdir(self.folder / "killed")
                    fatal = True
                except FileExistsError:
                    pass

            def die(done, total):
                time.sleep(0.3)  # a nanny is slow to replace a worker that it has not yet seen start
                os.kill(os.getpid(), signal.SIGKILL)

            return self.original(files, flags, die if fatal else report)

    def start(kill_in_range=None, fatal_file=None):
        client.register_plugin(Spy(kill_in_range, fatal_file), name="spy")
        (tmp_path / "scored").write_text("")
        return lambda: [line.split() for line in (tmp_path / "scored").read_text().splitlines()]

    yield start
    client.wait_for_workers(2, timeout=120)
    client.unregister_worker_plugin("spy")


def write_ladder(folder, frames=30):
    reference = write_y4m(folder / "ref.y4m", make_clip(frames)[0])
    rungs = [write_y4m(folder / f"noise{n}.y4m", make_clip(frames, noise=n)[1]) for n in (5, 20)]
    return [Job(reference, rung, name=rung.stem) for rung in rungs]


def assert_single_run(job, outcome, **options):
    single, merged = (
        acuity.score(job.reference, job.distorted, **OPTIONS, **options),
        acuity.load(outcome.log),
    )
    assert outcome.status == "ok"
    assert bits_of(merged) == bits_of(single)
    assert merged.details["range"] == single.details["range"]
    assert outcome.warnings == single.warnings
    assert outcome.figures["vmaf_mean"] == single.mean()


def test_a_killed_worker_changes_no_score(client, spy, tmp_path):
    scored = spy(kill_in_range=3)
    jobs = write_ladder(tmp_path, frames=60)
    workers_before = set(client.run(os.getpid).values())
    summary = run(jobs, tmp_path / "out", scheduler=client.scheduler.address, range_frames=10, **OPTIONS)

    for job, outcome in zip(jobs, summary.outcomes, strict=True):
        assert_single_run(job, outcome)
    client.wait_for_workers(2, timeout=120)
    assert len(workers_before - set(client.run(os.getpid).values())) == 1
    ranges = [line[1] for line in scored()]
    assert len(ranges) > len(set(ranges)) == 6
    assert all(line[2:] == ["noise5", "noise20"] for line in scored())


def test_bad_files_fail_alone_and_a_second_run_does_only_the_rest(client, spy, tmp_path):
    scored = spy()
    jobs = write_ladder(tmp_path)
    whole = jobs[1].distorted.read_bytes()
    (tmp_path / "cut.y4m").write_bytes(whole[: len(whole) * 3 // 4])
    (tmp_path / "junk.y4m").write_bytes(b"no video")
    jobs += [Job(jobs[0].reference, tmp_path / f"{name}.y4m", name) for name in ("cut", "junk", "missing")]
    jobs.append(Job(tmp_path / "lost.y4m", jobs[0].distorted, "lost"))

    def batch(**options):
        return run(jobs, tmp_path / "out", scheduler=client, range_frames=10, **OPTIONS, **options)

    first = batch()
    assert [outcome.name for outcome in first.failed] == ["cut", "junk", "missing", "lost"]
    assert all(f"{outcome.name}.y4m" in outcome.error for outcome in first.failed)
    assert_single_run(jobs[0], first.outcomes[0])
    with pytest.raises(acuity.BrokenInputError) as single:
        acuity.score(jobs[2].reference, jobs[2].distorted, **OPTIONS)
    partial = acuity.load(first.outcomes[2].log)
    assert bits_of(partial) == bits_of(single.value.partial)
    assert "truncated" in str(partial.error)

    (tmp_path / "cut.y4m").write_bytes(whole)
    write_y4m(jobs[1].distorted, make_clip(30, noise=30)[1])
    (tmp_path / "scored").write_text("")
    second = batch()
    assert [outcome.skipped for outcome in second.outcomes] == [True] + [False] * 5
    assert not any("noise5" in line for line in scored() if len(line) > 3)
    assert second.rows()[0] == first.rows()[0]
    for job, outcome in zip(jobs[:3], second.outcomes, strict=False):
        assert_single_run(job, outcome)
    assert_single_run(jobs[0], batch(subsample=4).outcomes[0], subsample=4)


def test_an_interrupted_run_keeps_its_ranges(client, spy, tmp_path):
    scored = spy()
    job = write_ladder(tmp_path)[0]
    settings = {"scheduler": client, "range_frames": 5, **OPTIONS}

    def interrupt(done, total):
        if len(list(tmp_path.glob("out/state/*/*.jsonl"))) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run([job], tmp_path / "out", progress=interrupt, **settings)
    assert "unfinished" in (tmp_path / "out/summary.csv").read_text()
    while any(client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()):
        time.sleep(0.01)
    before = len(scored())
    assert_single_run(job, run([job], tmp_path / "out", **settings).outcomes[0])
    assert len(scored()) - before == 2
    assert not list(tmp_path.glob("out/state/*/*.jsonl"))


def test_encodes_of_any_length_rate_and_kind(client, tmp_path):
    reference, distorted = make_clip(30)
    source = write_y4m(tmp_path / "ref.y4m", reference)
    files = [write_y4m(tmp_path / f"{n}.y4m", tuple(p[:n] for p in distorted)) for n in (1, 10, 11, 19, 30)]
    flags = ["-v", "error", "-i", files[-1], "-s", "64x48", "-c:v", "libx264", "-g", "7"]
    subprocess.run(["ffmpeg", *flags, tmp_path / "small.mp4"], check=True)
    jobs = [Job(source, file) for file in (*files, tmp_path / "small.mp4")]
    jobs.append(Job(source, files[-1], options={"frame_skip_ref": 3, "frame_skip_dist": 3, "frame_cnt": 20}))
    halved = write_y4m(tmp_path / "half.y4m", tuple(plane[::2] for plane in distorted), rate=25)
    jobs.append(Job(write_y4m(tmp_path / "fast.y4m", reference, rate=50), halved))
    summary = run(jobs, tmp_path / "out", scheduler=client, range_frames=10, **OPTIONS)
    for job, outcome in zip(jobs, summary.outcomes, strict=True):
        assert_single_run(job, outcome, **job.options)
    assert summary.to_pandas()["frames"].tolist() == [1, 10, 11, 19, 30, 30, 20, 15]


def test_a_file_that_kills_workers_fails_alone(client, spy, tmp_path):
    jobs = write_ladder(tmp_path, frames=4)
    spy(fatal_file=jobs[1].distorted)
    # Each death costs a restart.
    usual = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.allowed_failures)
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    try:
        good, fatal = run(jobs, tmp_path / "out", scheduler=client, **OPTIONS).outcomes
    finally:
        client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", usual))
    assert_single_run(jobs[0], good)
    assert "KilledWorker" in fatal.error


def test_workers_keep_to_their_own_cores(client):
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("there is one core")

    def cores_in_use():
        with own_share("cpu") as share:
            return os.sched_getaffinity(0), share.threads

    futures = [client.submit(cores_in_use, workers=[worker], pure=False) for worker in client.nthreads()]
    (one, threads), (other, _) = client.gather(futures)
    assert one.isdisjoint(other)
    assert one | other == cores
    assert 1 <= threads <= len(one)


def test_two_batches_do_not_share_a_folder(pair, tmp_path):
    (tmp_path / "out/state").mkdir(parents=True)
    with open(tmp_path / "out/state/.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(acuity.OutputError, match="another batch"):
            run([Job(*pair)], tmp_path / "out")


def test_the_command_starts_a_cluster_of_its_own(tmp_path):
    pair = write_pair(tmp_path)
    rows = [
        "Reference;Distorted;Name;Title",
        "clip_ref.y4m;clip_dis.y4m;../up;=1+1",
        ";;;",
        "clip_ref.y4m;no.y4m;no;",
    ]
    (tmp_path / "jobs.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    command = [BATCH_COMMAND, tmp_path / "jobs.csv", "--output", tmp_path / "out", "--feature", "psnr"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert done.stdout.startswith("1 scored, 0 finished before, 1 failed")
    assert "error: no: " in done.stderr
    with open(tmp_path / "out/summary.csv", newline="") as table:
        good, bad = csv.DictReader(table)
    assert float(good["psnr_y_mean"]) == acuity.score(*pair, features="psnr").mean("psnr_y")
    assert (good["log"], good["Title"], bad["status"]) == ("logs/_up.json", "'=1+1", "failed")

    mistake = subprocess.run([*command, "--feature", "psnrr"], capture_output=True, text=True)
    assert mistake.returncode == 1
    assert "psnrr" in mistake.stderr
