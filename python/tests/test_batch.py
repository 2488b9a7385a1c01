"""On a real scheduler and two worker processes, on loopback."""

import csv
import fcntl
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import acuity
import dask.config
import pytest
from acuity.batch import Job, run
from acuity.batch.cluster import local_cluster
from acuity.batch.shares import own_share
from clips import bits_of, make_clip, write_pair, write_y4m
from distributed import Client, Security, WorkerPlugin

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
    """Notes each range that a worker scores. Also kills a worker within its Nth range, or over one file.

    With `bad_gpu`, whatever is not asked of the CPU fails. With `endless`, a range never ends.
    """

    class Spy(WorkerPlugin):
        def __init__(self, kill_in_range, fatal_file, bad_gpu, endless):
            self.bad_gpu, self.endless = bad_gpu, endless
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
                print(
                    os.getpid(),
                    "--{}={}".format(*flags[-1]),
                    *(Path(file).stem for file in files[1:]),
                    file=notes,
                )
            started = len((self.folder / "scored").read_text().splitlines())
            if self.bad_gpu and ("backend", "cpu") not in flags:
                with open(self.folder / "gpu", "a") as notes:
                    print(os.getpid(), file=notes)
                raise acuity.DeviceError("the device was lost")
            while self.endless and not (self.folder / "enough").exists():
                self.original(files, flags, report)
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

    def start(kill_in_range=None, fatal_file=None, bad_gpu=False, endless=False):
        client.register_plugin(Spy(kill_in_range, fatal_file, bad_gpu, endless), name="spy")
        (tmp_path / "scored").write_text("")
        return lambda: [line.split() for line in (tmp_path / "scored").read_text().splitlines()]

    yield start
    (tmp_path / "enough").touch()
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
    keys = client.security.get_tls_config_for_role("client")
    with dask.config.set(
        {
            "distributed.comm.tls": {
                **dask.config.get("distributed.comm.tls"),
                "ca-file": keys["ca_file"],
                "client": keys,
            }
        }
    ):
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

    with pytest.raises(KeyboardInterrupt):
        run([job], tmp_path / "out", progress=interrupt_at(tmp_path / "out", 4), **settings)
    assert "unfinished" in (tmp_path / "out/summary.csv").read_text()
    wait_until_idle(client)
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


def test_the_local_cluster_is_private(client):
    # The worker that replaces a lost one must be as private as the first.
    client.cluster.scale(1)
    client.sync(client.cluster._correct_state)
    client.cluster.scale(2)
    client.wait_for_workers(2, timeout=120)
    assert all(address.startswith("tls://127.0.0.1:") for address in client.nthreads())
    address = client.scheduler.address
    for scheme, security in (("tcp", Security()), ("tls", Security.temporary())):
        with pytest.raises(OSError):
            Client(scheme + address[3:], security=security, timeout=1, set_as_default=False).close()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    scheduler_port = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.http_server.port)
    worker_ports = client.run(lambda dask_worker: dask_worker.http_server.port).values()
    for port in (scheduler_port, *worker_ports):
        for page in ("health", "json/identity.json", "info/main/workers.html", "metrics"):
            with pytest.raises(urllib.error.HTTPError, match="404"):
                direct.open(f"http://127.0.0.1:{port}/{page}", timeout=30)


def interrupt_at(folder, pieces):
    def interrupt(done, total):
        if len(list(folder.glob("state/*.pieces/*.jsonl"))) >= pieces:
            raise KeyboardInterrupt

    return interrupt


def wait_until_idle(client):
    deadline = time.monotonic() + 60
    while any(client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()):
        assert time.monotonic() < deadline, "a task is still running"
        time.sleep(0.02)


def test_a_worker_whose_gpu_fails_goes_on_with_its_cpu(client, spy, tmp_path):
    spy(bad_gpu=True)
    jobs = write_ladder(tmp_path)
    options = {**OPTIONS, "backend": "cuda", "device": 1}
    summary = run(jobs, tmp_path / "out", scheduler=client, range_frames=5, **options)
    for job, outcome in zip(jobs, summary.outcomes, strict=True):
        assert outcome.status == "ok"
        assert bits_of(acuity.load(outcome.log)) == bits_of(
            acuity.score(job.reference, job.distorted, **OPTIONS)
        )
        assert "scored on the CPU" in outcome.warnings[-1]
        assert "the device was lost" in outcome.warnings[-1]
    tries = (tmp_path / "gpu").read_text().split()
    assert len(tries) == len(set(tries))


def test_a_cancelled_task_stops(client, spy, tmp_path, monkeypatch):
    scored = spy(endless=True)
    submit = client.submit

    def note_and_submit(function, *arguments, **options):
        future = submit(function, *arguments, **options)
        started.append(function.__name__ == "score_range")
        return future

    def interrupt(done, total):
        while any(started):
            if scored():
                raise KeyboardInterrupt
            time.sleep(0.02)

    started = []
    monkeypatch.setattr(client, "submit", note_and_submit)
    with pytest.raises(KeyboardInterrupt):
        run(write_ladder(tmp_path, 4), tmp_path / "out", scheduler=client, progress=interrupt, **OPTIONS)
    wait_until_idle(client)


def test_stored_pieces_that_cannot_be_joined_are_scored_again(client, tmp_path):
    job, other = write_ladder(tmp_path)
    out = tmp_path / "out"
    settings = {"scheduler": client, "range_frames": 10, **OPTIONS}
    with pytest.raises(KeyboardInterrupt):
        run([job], out, progress=interrupt_at(out, 2), **settings)
    foreign, damaged = out.glob("state/*.pieces/*.jsonl")
    acuity.score(other.reference, other.distorted, frames=(0, 10), **OPTIONS).save(tmp_path / "other.jsonl")
    (tmp_path / "other.jsonl").replace(foreign)
    damaged.write_bytes(b"{")
    assert_single_run(job, run([job], out, **settings).outcomes[0])


@pytest.mark.parametrize(("pixels", "settings"), [("yuvj420p", {}), ("yuv420p", {"deinterlace": "bwdif"})])
def test_a_summary_has_the_conversions_of_one_ffmpeg(client, tmp_path, monkeypatch, pixels, settings):
    limited = write_ladder(tmp_path, frames=2)[0]
    full = [Job(limited.reference, tmp_path / f"full{n}.mkv", f"full{n}", settings) for n in range(2)]
    for job in full:
        flags = ["-i", limited.distorted, "-pix_fmt", pixels, "-c:v", "libx264", job.distorted]
        subprocess.run(["ffmpeg", "-v", "error", *flags], check=True)

    def batch(jobs, *versions):
        """The versions that the converted jobs seem to have met."""

        def details(result):
            real = json.loads(result._scores.details())
            version = versions[-1 if real["distorted"]["path"].endswith("full1.mkv") else 0]
            return {**real, "libraries": {"libswscale": version}}

        monkeypatch.setattr(acuity.Result, "details", property(details))
        outcomes = run(jobs, tmp_path / "out", scheduler=client, **OPTIONS).outcomes
        return ["skipped" if outcome.skipped else outcome.status for outcome in outcomes]

    assert batch([limited, full[0]], "6.7.100") == ["ok", "ok"]
    assert batch([limited, *full], "9.1.100") == ["skipped", "ok", "ok"]
    os.utime(full[1].distorted, (1, 1))
    assert batch([limited, *full], "9.5.100") == ["skipped", "skipped", "ok"]
    for job in full:
        os.utime(job.distorted, (2, 2))
    assert sorted(batch(full, "6.7.100", "9.1.100")) == ["failed", "ok"]


def test_secrets_of_addresses_stay_out_of_the_output(client, pair, tmp_path, request):
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    request.addfinalizer(closed.close)
    host = f"127.0.0.1:{closed.getsockname()[1]}"
    addresses = [f"https://ann:hunter2@{host}/up?id={n}&token=a b.s3cret" for n in (1, 2)]
    jobs = [Job(pair[0], address, notes={"from": address}) for address in addresses]
    summary = run([*jobs, Job(addresses[0], pair[1])], tmp_path / "out", scheduler=client, **OPTIONS)
    assert len(summary.failed) == 3
    assert summary.outcomes[0].distorted == f"https://{host}/up"
    with pytest.raises(acuity.UsageError) as mistake:
        run([Job(pair[0], addresses[0], name=addresses[0])] * 2, tmp_path / "out", scheduler=client)
    files = list((tmp_path / "out").rglob("*"))
    told = repr([summary, mistake.value, files, [file.read_bytes() for file in files if file.is_file()]])
    assert not [secret for secret in ("hunter2", "token", "s3cret") if secret in told]


@pytest.mark.parametrize("name", ["summary.csv", "logs/up.json", "state/up.json"])
@pytest.mark.parametrize(
    "content", [b"name,reference,distorted,status\r\n", b'{"frames": []}', b"YUV4MPEG2 W2"]
)
def test_a_foreign_file_is_not_replaced(client, pair, tmp_path, name, content):
    path = tmp_path / "out" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    with pytest.raises(acuity.OutputError, match=f"{name}' was not written by a batch"):
        run([Job(*pair, name="up")], tmp_path / "out", scheduler=client, **OPTIONS)
    assert path.read_bytes() == content


def test_a_log_that_only_the_summary_lists_is_replaced(client, pair, tmp_path):
    job = Job(*pair, name="up")
    run([job], tmp_path / "out", scheduler=client, **OPTIONS)
    (tmp_path / "out/state/up.json").unlink()
    assert_single_run(job, run([job], tmp_path / "out", scheduler=client, **OPTIONS).outcomes[0])


def test_the_next_run_clears_what_a_killed_one_left(client, pair, tmp_path):
    out = tmp_path / "out"
    program = """if __name__ == "__main__":
        import os, sys
        from acuity import batch
        os.fsync = lambda descriptor: os.killpg(0, 9)
        batch.run([batch.Job(*sys.argv[1:3], name="killed")], sys.argv[3], workers=1, backend="cpu")"""
    killed = subprocess.run([sys.executable, "-c", program, *pair, out], start_new_session=True)
    assert killed.returncode == -signal.SIGKILL
    assert any("tmp" in str(path.relative_to(out)) for path in out.rglob("*"))
    run([Job(*pair, name="up")], out, scheduler=client, **OPTIONS)
    left = {str(path.relative_to(out)) for path in out.rglob("*")}
    assert not [path for path in left if "tmp" in path]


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
